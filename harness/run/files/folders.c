#include "run/files/folders.h"

#include "base/file.h"
#include "base/git/ignore.h"
#include "base/walk.h"
#include "run/files/paths.h"
#include "run/files/sources.h"

#include <unistd.h>

/* Each moves a place where libraries keep what they have compiled. */
static const char *const cache_variables[] = {
	"XDG_CACHE_HOME",   "TMPDIR",          "TORCH_EXTENSIONS_DIR", "TORCHINDUCTOR_CACHE_DIR",
	"TRITON_CACHE_DIR", "NUMBA_CACHE_DIR", "CUPY_CACHE_DIR",       "JAX_COMPILATION_CACHE_DIR",
};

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

/* "/" is left out, since it can be neither covered by an overlay nor searched for changes. */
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

/* The system's folders are left out, since an overlay hides their sockets. */
static void add_elsewhere(Folders *folders, const char *path, gboolean is_cache)
{
	g_autofree char *real = path ? realpath(path, NULL) : NULL;

	if (!real || closest(folders->own, real) || closest(folders->shared, real) ||
	    !g_file_test(real, G_FILE_TEST_IS_DIR) || access(real, W_OK) != 0 ||
	    g_regex_match_simple("^/(tmp|var/tmp|(dev|proc|run|sys)(/.*)?)?$", real, G_REGEX_RAW,
				 0))
		return;
	if (is_cache)
		g_ptr_array_add(folders->caches, real);
	g_ptr_array_add(folders->own, g_steal_pointer(&real));
}

typedef struct {
	Folders *folders;
	const char *folder;
} Links;

static gboolean add_link(const char *name, const struct stat *status, void *data)
{
	const Links *links = data;
	g_autofree char *path = g_build_filename(links->folder, name, NULL);

	if (S_ISLNK(status->st_mode) && folders_is_private(links->folders, path))
		add_elsewhere(links->folders, path, !folders_want_back(links->folders, path));
	return FALSE;
}

/* Where the home folder is small, ~/.cache and ./build are often links to a larger disk. */
static void add_links(Folders *folders, const char *folder)
{
	g_autofree char *real = folder ? realpath(folder, NULL) : NULL;

	if (real)
		walk_tree(real, add_link, &(Links){ folders, real });
}

static void add_surroundings(Folders *folders)
{
	g_autofree char *top = folders->directory ? git_find_top(folders->directory) : NULL;

	add_elsewhere(folders, top, FALSE);
	for (size_t i = 0; i < G_N_ELEMENTS(cache_variables); i++) {
		const char *path = g_getenv(cache_variables[i]);

		if (!path || !g_path_is_absolute(path))
			continue;
		file_make_folder(path, NULL);
		add_elsewhere(folders, path, TRUE);
	}
	add_links(folders, folders->directory);
	add_links(folders, folders->home);
	add_links(folders, g_get_user_cache_dir());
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

/* A case folder runs in an empty folder, so it reaches the project only by a path or a variable. */
static gboolean reaches_project(const Job *job)
{
	return job->place.directory || sources_mention(job, "__file__") ||
	       sources_mention(job, job->place.project) || variable_leads_into(job->place.project);
}

Folders *folders_new(const Context *context, const Job *job)
{
	Folders *folders = g_new0(Folders, 1);

	folders->project = job->place.project;
	folders->mirror = job->place.mirror;
	folders->directory = job->place.directory ? realpath(job->place.directory, NULL) : NULL;
	folders->home = realpath(g_get_home_dir(), NULL);
	folders->own = g_ptr_array_new_with_free_func(g_free);
	folders->caches = g_ptr_array_new();
	folders->shared = g_ptr_array_new_with_free_func(g_free);
	add_own(folders, reaches_project(job) ? folders->project : NULL);
	add_own(folders, job->place.directory ? job->place.directory : job->place.folder);
	add_own(folders, folders->home);
	add_shared(folders, context->cache_dir);
	/* A confined run shares nothing, and may write only where it has a view. */
	for (char **path = job->place.shared; path && *path; path++)
		(job->confined ? add_own : add_shared)(folders, *path);
	if (job->confined)
		add_own(folders, "/tmp");
	add_surroundings(folders);
	return folders;
}

void folders_free(Folders *folders)
{
	g_free(folders->directory);
	g_free(folders->home);
	g_ptr_array_unref(folders->own);
	g_ptr_array_unref(folders->caches);
	g_ptr_array_unref(folders->shared);
	g_free(folders);
}

gboolean folders_is_private(const Folders *folders, const char *path)
{
	return closest(folders->own, path) > closest(folders->shared, path);
}

/* Hidden files of the home folder are caches, settings and credentials, and not outputs. */
gboolean folders_want_back(const Folders *folders, const char *path)
{
	const char *home = folders->home;
	const char *in_home = home ? path_below(path, home) : NULL;
	const char *in_project = path_below(folders->project, home ? home : "/");

	if (folders->mirror)
		return path_below(path, folders->mirror) || path_below(folders->mirror, path);
	if (closest(folders->caches, path) == closest(folders->own, path))
		return FALSE;
	return !in_home || *in_home != '.' ||
	       (in_project && *in_project && path_below(path, folders->project));
}

gboolean folders_leave_to_tool(const Folders *folders, const char *path)
{
	g_autofree char *above = g_path_get_dirname(path);

	return strlen(above) > MAX(closest(folders->own, path), 1) &&
	       (folder_belongs_to_tool(above) || folders_leave_to_tool(folders, above));
}

char *folders_show(const Folders *folders, const char *path)
{
	const char *in_project = path_below(path, folders->project);
	const char *in_home = folders->home ? path_below(path, folders->home) : NULL;

	if (!in_project && in_home)
		return g_strconcat("~/", in_home, NULL);
	return g_strdup(in_project ? in_project : path);
}

gboolean folder_belongs_to_tool(const char *path)
{
	static const char *const names[] = { STORE_FOLDER, ".git", ".hg", "__pycache__", NULL };

	return g_strv_contains(names, strrchr(path, '/') + 1) || path_is_environment(path);
}
