#include "pool/cache_items.h"

#include "base/walk.h"
#include "pool/guard.h"
#include "pool/unpacked.h"
#include "tools/mamba.h"

#define BLOCK_BYTES 512
#define HEX_4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
#define HEX_16 HEX_4 HEX_4 HEX_4 HEX_4

/* Narrow patterns, in case the cache is a folder that also holds the user's files. */
static const struct {
	const char *pattern;
	ItemKind kind;
	const char *path, *lock; /* formats for what matched */
} layout[] = {
	{ GUARD_SLOTS "/lock", ITEM_PLACE, "%s/..", "%s" },
	{ "runs/\?\?\?\?\?\?/_lastgood_record", ITEM_HELD, "%s/..", "%s/.." },
	{ "bundles/" HEX_16, ITEM_HELD, "%s", "%s.lock" },
	{ "pythons/python-3*", ITEM_PYTHON, NULL, "%s" },
	{ "wheels/" HEX_16 HEX_16, ITEM_DOWNLOAD, "%s", "%s/../../" DOWNLOADS_LOCK },
	{ "uv/archive-v*/*", ITEM_INSTALLER, "%s", "%s/../../.lock" },
	{ "uv/builds-v*/.tmp*", ITEM_INSTALLER, "%s", "%s/../../.lock" },
	{ "uv/sdists-v*/*/*", ITEM_INSTALLER, "%s", "%s/../../../.lock" },
	{ "uv/git-v*", ITEM_INSTALLER, "%s", "%s/../.lock" },
	{ "uv/simple-v*", ITEM_INSTALLER, "%s", "%s/../.lock" },
	{ "uv/.tmp*", ITEM_INSTALLER, "%s", "%s/../.lock" },
};

static gboolean add_use(G_GNUC_UNUSED const char *path, const struct stat *status, void *data)
{
	DiskUse *use = data;
	guint64 bytes = (guint64)status->st_blocks * BLOCK_BYTES;
	guint64 names = S_ISDIR(status->st_mode) ? 1 : MAX(status->st_nlink, 1);

	use->shared += bytes / names;
	use->own += names == 1 ? bytes : 0;
	return TRUE;
}

DiskUse disk_use(const char *path)
{
	DiskUse use = { 0 };
	struct stat status;

	if (stat(path, &status) == 0)
		add_use(path, &status, &use);
	walk_tree(path, add_use, &use);
	return use;
}

static gint64 microseconds(struct timespec time)
{
	return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

/* Installing or removing a file changes its count of links, and so its time of status. */
static gboolean note_file(const char *path, const struct stat *status, void *data)
{
	CacheItem *item = data;

	if (!S_ISREG(status->st_mode))
		return TRUE;
	item->last_use = MAX(item->last_use, microseconds(status->st_ctim));
	item->last_use = MAX(item->last_use, microseconds(status->st_atim));
	if (item->kind == ITEM_INSTALLER && !item->linked_file && status->st_nlink > 1)
		item->linked_file = g_build_filename(item->path, path, NULL);
	return TRUE;
}

static void add_item(GPtrArray *items, ItemKind kind, const char *path, const char *lock)
{
	g_autofree char *canonical = g_canonicalize_filename(path, NULL);
	struct stat status;

	if (lstat(canonical, &status) != 0 || S_ISLNK(status.st_mode))
		return;

	CacheItem *item = g_new(CacheItem, 1);
	*item = (CacheItem){
		.kind = kind,
		.path = g_steal_pointer(&canonical),
		.lock = g_canonicalize_filename(lock, NULL),
		.last_use = microseconds(status.st_mtim),
	};
	/* A place is written to by each run, and its files by other environments. */
	if (kind != ITEM_PLACE)
		walk_tree(item->path, note_file, item);
	g_ptr_array_add(items, item);
}

/* pythons/python-V is a link into this folder, and is made again if it dangles. */
static char *python_folder(const char *link)
{
	return g_strdup_printf("%s/../.prefixes/%s", link, strrchr(link, '-') + 1);
}

static void add_conda_packages(GPtrArray *items, const char *cache)
{
	static const char *const endings[] = { "", ".conda", ".tar.bz2" };
	g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *root = g_build_filename(cache, "mamba", "pkgs", NULL);
	g_autofree char *lock = g_build_filename(cache, MAMBA_LOCK, NULL);

	unpacked_list_conda(root, folders);
	for (guint i = 0; i < folders->len; i++) {
		for (size_t j = 0; j < G_N_ELEMENTS(endings); j++) {
			g_autofree char *path = g_strconcat(folders->pdata[i], endings[j], NULL);

			add_item(items, ITEM_INSTALLER, path, lock);
		}
	}
}

static void item_free(void *data)
{
	CacheItem *item = data;

	g_free(item->path);
	g_free(item->lock);
	g_free(item->linked_file);
	g_free(item);
}

static int compare_uses(const void *a, const void *b)
{
	gint64 first = (*(const CacheItem *const *)a)->last_use;
	gint64 second = (*(const CacheItem *const *)b)->last_use;

	return (first > second) - (first < second);
}

GPtrArray *cache_list_items(const Context *context)
{
	GPtrArray *items = g_ptr_array_new_with_free_func(item_free);

	for (size_t i = 0; i < G_N_ELEMENTS(layout); i++) {
		g_auto(GStrv) matches = walk_matches(context->cache_dir, layout[i].pattern);

		for (char **match = matches; *match; match++) {
			g_autofree char *lock = g_strdup_printf(layout[i].lock, *match);
			g_autofree char *path = layout[i].path
							? g_strdup_printf(layout[i].path, *match)
							: python_folder(*match);

			add_item(items, layout[i].kind, path, lock);
		}
	}
	add_conda_packages(items, context->cache_dir);
	g_ptr_array_sort(items, compare_uses);
	return items;
}
