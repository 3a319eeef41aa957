#include "run/opened.h"

#include "base/file.h"
#include "run/files/copy.h"

enum {
	MOST_OPENED = 5000
};

static gboolean is_users(const Job *job, const char *path, const char *cache)
{
	struct stat status;

	/* On another machine a missing file counts too, since it may exist on the user's. */
	if (job->place.mirror)
		return path_below(path, job->place.mirror) != NULL;
	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
	    (cache && path_below(path, cache)))
		return FALSE;
	if (path_below(path, job->place.project) || path_below(path, job->place.folder))
		return TRUE;
	/* Elsewhere, hidden folders hold caches and settings, and runs made whatever is new. */
	return !strstr(path, "/.") && nanoseconds(status.st_ctim) < job->place.since;
}

GStrv opened_list(const Context *context, const Job *job, const Record *record)
{
	g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
	g_autofree char *cache = realpath(context->cache_dir, NULL);
	guint count = 0;

	for (char **path = record->opened; job->place.project && *path && count < MOST_OPENED;
	     path++) {
		if (!is_users(job, *path, cache))
			continue;
		g_strv_builder_add(paths, *path);
		count++;
	}
	return count > 0 ? g_strv_builder_end(paths) : NULL;
}
