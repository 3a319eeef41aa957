#include "base/deferred.h"

#include "base/error.h"

#include <dlfcn.h>
#include <git2.h>

static const struct {
	const char *file;
	const char *const *functions;
	const char *package;
} libraries[] = {
	[LIBRARY_ARCHIVE] = { "libarchive.so.13", deferred_archive_functions, "libarchive13" },
	[LIBRARY_CURL] = { "libcurl.so.4", deferred_curl_functions, "libcurl4" },
	[LIBRARY_GIT] = { "libgit2.so." LIBGIT2_SOVERSION, deferred_git2_functions,
			  "libgit2-" LIBGIT2_SOVERSION },
};

static const char *find_missing(const char *const *functions)
{
	while (*functions && dlsym(RTLD_DEFAULT, *functions))
		functions++;
	return *functions;
}

static gboolean fail(Library library, const char *reason, GError **error)
{
	return error_infrastructure(
		error, "cannot load a library (%s); on Debian or Ubuntu, `apt-get install %s`",
		reason, libraries[library].package);
}

gboolean deferred_load(Library library, GError **error)
{
	const char *file = libraries[library].file;

	/* It may be loaded already, and `make dist` links some of them in. */
	if (!find_missing(libraries[library].functions))
		return TRUE;
	if (!dlopen(file, RTLD_NOW | RTLD_GLOBAL))
		return fail(library, dlerror(), error);

	const char *missing = find_missing(libraries[library].functions);
	if (!missing)
		return TRUE;

	g_autofree char *reason = g_strdup_printf("%s has no function %s", file, missing);
	return fail(library, reason, error);
}

void *deferred_function(const char *name)
{
	void *function = dlsym(RTLD_DEFAULT, name);

	/* deferred_load() has found it, unless the caller forgot to call that. */
	g_assert(function);
	return function;
}
