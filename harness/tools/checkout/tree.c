#include "tools/checkout/tree.h"

#include "base/error.h"
#include "base/file.h"
#include "base/git/ignore.h"
#include "base/text_order.h"
#include "base/walk.h"
#include "capture/disk.h"

#include <errno.h>
#include <fcntl.h>

/* A larger file is data: it is known by its size and time, and is linked instead of copied. */
#define LARGEST_SOURCE (8 << 20)

/* Left by earlier builds, which a new one would take for up to date. */
#define BUILT \
	"(^|/)(__pycache__|node_modules|[^/]*\\.egg-info)$|\\.(o|pyc|(cpython-[^/]*|abi3)\\.so)$"
#define BUILD_FOLDER "^(build|dist|target)$"
/* Runs read these from the checkout, unless the name says that a build does. */
#define READ_AT_RUN_TIME                                                                      \
	"\\.(pyi?|ipynb|md|rst|html|css|jsonl?|xml|ya?ml|[ct]sv|np[yz]|pkl|pth?|ckpt|h5|png|" \
	"jpe?g|svg|pdf|log|out|err|lock|swp|gz|zip)$|(^|/)\\.[^/]*$|~$"
#define READ_BY_BUILD "(setup|build|version|about)[^/]*\\.py$|(^|/)_?build[^/]*/"

typedef struct {
	SourceTree *tree;
	GitIgnore *ignore; /* or NULL */
	char *cache;       /* ours; or NULL */
	GRegex *built;
} Lister;

static gboolean may_hold_sources(const Lister *lister, const char *path)
{
	g_autofree char *whole = g_build_filename(lister->tree->top, path, NULL);
	g_autofree char *name = g_path_get_basename(path);

	if (path_below(lister->tree->project, path) || git_ignore_tracks(lister->ignore, path))
		return TRUE;
	return *name != '.' && !g_regex_match_simple(BUILD_FOLDER, name, G_REGEX_RAW, 0) &&
	       g_strcmp0(whole, lister->cache) != 0 && !disk_has(whole, "pyvenv.cfg") &&
	       !disk_has(whole, "conda-meta") && !git_ignore_matches(lister->ignore, path);
}

static gboolean take_entry(const char *path, const struct stat *status, void *data)
{
	const Lister *lister = data;

	if (g_str_equal(path, ".git") || g_str_has_suffix(path, "/.git") ||
	    (g_regex_match(lister->built, path, 0, NULL) &&
	     !git_ignore_tracks(lister->ignore, path)))
		return FALSE;
	if (S_ISREG(status->st_mode) || S_ISLNK(status->st_mode))
		g_ptr_array_add(lister->tree->paths, g_strdup(path));
	return S_ISDIR(status->st_mode) && may_hold_sources(lister, path);
}

/* A project may take its README, its version or a library from elsewhere in its repository. */
static char *find_top(const char *folder)
{
	g_autoptr(GitIgnore) ignore = git_ignore_open(folder);
	g_autofree char *top = git_find_top(folder);

	return ignore && git_ignore_tracks(ignore, "") && !g_str_equal(top, g_get_home_dir())
		       ? g_steal_pointer(&top)
		       : g_strdup(folder);
}

SourceTree *source_tree_list(const Context *context, const char *folder)
{
	SourceTree *tree = g_new(SourceTree, 1);

	tree->top = find_top(folder);
	tree->project = g_strdup(path_below(folder, tree->top));
	tree->paths = g_ptr_array_new_with_free_func(g_free);

	g_autoptr(GitIgnore) ignore = git_ignore_open(tree->top);
	g_autoptr(GRegex) built = g_regex_new(BUILT, G_REGEX_RAW, 0, NULL);
	g_autofree char *cache = realpath(context->cache_dir, NULL);

	walk_tree(tree->top, take_entry, &(Lister){ tree, ignore, cache, built });
	text_sort(tree->paths);
	return tree;
}

void source_tree_free(SourceTree *tree)
{
	g_free(tree->top);
	g_free(tree->project);
	g_ptr_array_unref(tree->paths);
	g_free(tree);
}

static char *identify(const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return NULL;
	if (status.st_size <= LARGEST_SOURCE)
		return file_sha256(path, NULL);
	return g_strdup_printf("%lld %lld", (long long)status.st_size, (long long)status.st_mtime);
}

void source_tree_hash(const SourceTree *tree, gboolean every_file, GChecksum *checksum)
{
	g_autoptr(GRegex) by_run = g_regex_new(READ_AT_RUN_TIME, G_REGEX_RAW, 0, NULL);
	g_autoptr(GRegex) by_build = g_regex_new(READ_BY_BUILD, G_REGEX_RAW, 0, NULL);

	for (guint i = 0; i < tree->paths->len; i++) {
		const char *path = tree->paths->pdata[i];

		if (!every_file && g_regex_match(by_run, path, 0, NULL) &&
		    !g_regex_match(by_build, path, 0, NULL))
			continue;

		g_autofree char *whole = g_build_filename(tree->top, path, NULL);
		g_autofree char *identity = identify(whole);
		g_autofree char *line = g_strjoin(" ", "\n", path, identity, NULL);

		g_checksum_update(checksum, (const guchar *)line, -1);
	}
}

/* With its time, by which a build tells whether generated code is stale. */
static gboolean copy_content(const char *from, const struct stat *status, const char *to)
{
	g_autofree char *bytes = NULL;
	gsize size;

	if (!g_file_get_contents(from, &bytes, &size, NULL))
		return TRUE;

	g_auto(Descriptor) copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
				       (status->st_mode & ACCESSPERMS) | S_IWUSR);

	return copy >= 0 && file_write_all(copy, bytes, size) &&
	       futimens(copy, (struct timespec[]){ status->st_atim, status->st_mtim }) == 0;
}

/* A file that has gone, or cannot be read, is left for the build to miss. */
static gboolean copy_entry(const char *from_top, const char *path, const char *to_top,
			   GError **error)
{
	g_autofree char *from = g_build_filename(from_top, path, NULL);
	g_autofree char *to = g_build_filename(to_top, path, NULL);
	g_autofree char *folder = g_path_get_dirname(to);
	g_autofree char *real = realpath(from, NULL);
	struct stat status;

	if (!real || lstat(from, &status) != 0)
		return TRUE;
	if (!file_make_folder(folder, error))
		return FALSE;

	const char *inside = S_ISLNK(status.st_mode) ? path_below(real, from_top) : NULL;
	g_autofree char *target = inside ? g_build_filename(to_top, inside, NULL) : g_strdup(real);

	if (S_ISLNK(status.st_mode) || status.st_size > LARGEST_SOURCE
		    ? symlink(target, to) == 0
		    : copy_content(from, &status, to))
		return TRUE;
	return error_infrastructure(error, "cannot copy %s to build it: %s", from,
				    g_strerror(errno));
}

/* Of a file that names a folder, as ".git" and "commondir" may; else `fallback`. */
static char *follow_pointer(const char *folder, const char *name, const char *prefix,
			    const char *fallback)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *text = file_read_text(path, NULL);

	if (!text || !g_str_has_prefix(text, prefix))
		return g_canonicalize_filename(fallback, folder);
	return g_canonicalize_filename(g_strstrip(text + strlen(prefix)), folder);
}

/* The copy is a work tree with an index of its own, since even `git describe` writes to that. */
static gboolean share_history(const char *top, const char *to, GError **error)
{
	g_autofree char *own = follow_pointer(top, ".git", "gitdir:", ".git");
	g_autofree char *common = follow_pointer(own, "commondir", "", ".");
	g_autofree char *copy = g_build_filename(to, ".git", NULL);
	g_autofree char *pointer = g_build_filename(copy, "commondir", NULL);

	return !disk_has(own, "HEAD") ||
	       (file_write(pointer, common, -1, error) && copy_entry(own, "HEAD", copy, error) &&
		copy_entry(own, "index", copy, error));
}

gboolean source_tree_copy(const SourceTree *tree, const char *to, GError **error)
{
	for (guint i = 0; i < tree->paths->len; i++) {
		if (!copy_entry(tree->top, tree->paths->pdata[i], to, error))
			return FALSE;
	}
	return share_history(tree->top, to, error);
}
