#include "run/files/folders.h"

#include "base/file.h"
#include "run/files/sources.h"

/* The whole system can be neither laid over nor searched, so "/" is left out. */
static void add_own(Folders *folders, const char *path)
{
	char *real = path ? realpath(path, NULL) : NULL;

	if (real && !g_str_equal(real, "/") &&
	    !g_ptr_array_find_with_equal_func(folders->own, real, g_str_equal, NULL))
		g_ptr_array_add(folders->own, real);
	else
		g_free(real);
}

static void add_shared(Folders *folders, const char *path)
{
	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		file_make_folder(path, NULL);

	char *real = realpath(path, NULL);

	if (real)
		g_ptr_array_add(folders->shared, real);
}

/* Such as HF_HOME, where CI keeps its caches in the checkout. */
static gboolean variable_leads_into(const char *project)
{
	g_auto(GStrv) names = g_listenv();

	for (char **name = names; *name; name++) {
		const char *below = path_below(g_getenv(*name), project);

		if (below && *below && g_regex_match_simple("CACHE|HOME|DIR", *name, 0, 0))
			return TRUE;
	}
	return FALSE;
}

/* A case's folder stands alone and runs in an empty one, so something must show it the way. */
static gboolean reaches_project(const Job *job)
{
	return job->place.directory || sources_mention(job, "__file__") ||
	       sources_mention(job, job->place.project) || variable_leads_into(job->place.project);
}

Folders *folders_new(const Context *context, const Job *job)
{
	Folders *folders = g_new0(Folders, 1);

	folders->project = job->place.project;
	folders->directory = job->place.directory ? realpath(job->place.directory, NULL) : NULL;
	folders->home = realpath(g_get_home_dir(), NULL);
	folders->own = g_ptr_array_new_with_free_func(g_free);
	folders->shared = g_ptr_array_new_with_free_func(g_free);
	add_own(folders, reaches_project(job) ? folders->project : NULL);
	add_own(folders, job->place.directory ? job->place.directory : job->place.folder);
	add_own(folders, folders->home);
	add_shared(folders, context->cache_dir);
	for (char **path = job->place.shared; path && *path; path++)
		add_shared(folders, *path);
	return folders;
}

void folders_free(Folders *folders)
{
	g_free(folders->directory);
	g_free(folders->home);
	g_ptr_array_unref(folders->own);
	g_ptr_array_unref(folders->shared);
	g_free(folders);
}

/* The length of the longest of them that holds `path`, or 0. */
static size_t closest(const GPtrArray *folders, const char *path)
{
	size_t length = 0;

	for (guint i = 0; i < folders->len; i++) {
		if (path_below(path, folders->pdata[i]))
			length = MAX(length, strlen(folders->pdata[i]));
	}
	return length;
}

gboolean folders_is_private(const Folders *folders, const char *path)
{
	return closest(folders->own, path) > closest(folders->shared, path);
}

char *folders_show(const Folders *folders, const char *path)
{
	const char *in_project = path_below(path, folders->project);
	const char *in_home = folders->home ? path_below(path, folders->home) : NULL;

	if (!in_project && in_home)
		return g_strconcat("~/", in_home, NULL);
	return g_strdup(in_project ? in_project : path);
}

static gboolean has(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

gboolean folder_belongs_to_tool(const char *path)
{
	static const char *const names[] = { STORE_FOLDER, ".git", ".hg", "__pycache__", NULL };

	return g_strv_contains(names, strrchr(path, '/') + 1) || has(path, "pyvenv.cfg") ||
	       has(path, "conda-meta");
}
