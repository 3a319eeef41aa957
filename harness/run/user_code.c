#include "run/user_code.h"

#include "base/file.h"

#define NOTEBOOK_CELL ".ipynb, cell "

/* What follows the folder in the path, whether or not links were resolved in that; or NULL. */
static const char *below(const char *path, const char *folder)
{
	g_autofree char *real = folder ? realpath(folder, NULL) : NULL;
	const char *rest = real ? path_below(path, folder) : NULL;

	return rest || !real ? rest : path_below(path, real);
}

static const char *below_job(const Job *job, const char *path)
{
	const char *rest = below(path, job->place.folder);

	return rest ? rest : below(path, job->place.directory);
}

gboolean user_code_folder_holds(const Job *job, const char *path)
{
	return below_job(job, path) != NULL;
}

char *user_code_name(const Job *job, const char *file)
{
	if (!g_path_is_absolute(file))
		return g_strdup(file);

	g_autofree char *path = g_canonicalize_filename(file, NULL);
	const char *rest = below(path, job->place.directory);

	rest = rest ? rest : below_job(job, path);
	return rest ? g_strdup(rest) : g_path_get_basename(path);
}

gboolean user_code_includes(const Job *job, const char *file)
{
	if (strstr(file, "-packages/") || strstr(file, "/lib/python3"))
		return FALSE;
	if (strstr(file, NOTEBOOK_CELL))
		return TRUE;
	/* pytest shortens paths so, and Cython names sources that were never installed. */
	if (!g_path_is_absolute(file))
		return g_str_has_suffix(file, ".py") && !g_str_has_prefix(file, "../");

	g_autofree char *path = g_canonicalize_filename(file, NULL);
	const char *rest = below_job(job, path);

	/* Generated code lies in a hidden cache, or is gone by now, and its name may be random. */
	return rest && *rest != '.' && !strstr(rest, "/.") && g_file_test(path, G_FILE_TEST_EXISTS);
}
