#include "workflow/environment/colab_history.h"

#include "base/error.h"
#include "base/file.h"
#include "base/redact.h"

#include <sys/stat.h>

#define UPSTREAM "https://github.com/googlecolab/backend-info"
#define FRESH_SECONDS 600

static char *cached_folder(const Context *context, const char *url)
{
	g_autofree char *public = redact_urls(url);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, public, -1);

	return g_strdup_printf("%s/colab/%.16s", context->cache_dir, hash);
}

/* The past does not change, so only a day that had not ended at the last fetch needs another. */
static gboolean refresh(const Context *context, const char *url, const char *folder, gint64 wanted,
			GError **error)
{
	g_autofree char *stamp = g_build_filename(folder, "fetched", NULL);
	struct stat status;

	if (stat(stamp, &status) == 0 && status.st_mtime > MIN(wanted, time(NULL) - FRESH_SECONDS))
		return TRUE;
	context_report(context, PROGRESS_ACTIVITY, "fetching Colab's history");
	return git_clone_update(context, url, folder, error) && file_write(stamp, "\n", -1, error);
}

PastFiles *colab_history_read(const Context *context, gint64 time, const char *const *names,
			      gboolean *stale, GError **error)
{
	const char *named = g_getenv(COLAB_VARIABLE);
	const char *place = named && *named ? named : UPSTREAM;
	gboolean is_url = strstr(place, "://") != NULL;
	g_autofree char *folder = is_url ? cached_folder(context, place) : g_strdup(place);
	g_autoptr(GError) failure = NULL;
	gboolean fresh = is_url && refresh(context, place, folder, time, &failure);

	if (!context_check(context, error))
		return NULL;

	g_autoptr(PastFiles) files = git_clone_read(folder, time, names, failure ? NULL : error);
	/* Without the fetch, only a later commit shows that this one is the day's last. */
	if (failure && (!files || files->is_last)) {
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE,
			    "%s; try again, or name a clone in $" COLAB_VARIABLE, failure->message);
		return NULL;
	}
	*stale = files && files->is_last && !fresh;
	return g_steal_pointer(&files);
}
