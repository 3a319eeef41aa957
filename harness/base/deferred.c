#include "base/deferred.h"

#include "base/error.h"

#include <dlfcn.h>
#include <git2/version.h>

static const struct {
	const char *file;
	const char *function; /* any one, to tell whether it is there */
	const char *package;
} libraries[] = {
	[LIBRARY_ARCHIVE] = { "libarchive.so.13", "archive_read_new", "libarchive13" },
	[LIBRARY_CURL] = { "libcurl.so.4", "curl_multi_poll", "libcurl4" },
	[LIBRARY_GIT] = { "libgit2.so." LIBGIT2_SOVERSION, "git_libgit2_init",
			  "libgit2-" LIBGIT2_SOVERSION },
};

gboolean deferred_load(Library library, GError **error)
{
	const char *function = libraries[library].function;

	/* `make dist` links some of them in. */
	if (deferred_function(function))
		return TRUE;
	if (dlopen(libraries[library].file, RTLD_LAZY | RTLD_GLOBAL) && deferred_function(function))
		return TRUE;
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE,
		    "cannot load a library (%s); on Debian or Ubuntu, `apt-get install %s`",
		    dlerror(), libraries[library].package);
	return FALSE;
}

void *deferred_function(const char *name)
{
	return dlsym(RTLD_DEFAULT, name);
}
