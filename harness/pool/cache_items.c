#include "pool/cache_items.h"

#include "base/walk.h"
#include "pool/cache.h"
#include "pool/guard.h"
#include "pool/unpacked.h"
#include "tools/checkout/wheel.h"
#include "tools/mamba.h"
#include "tools/uv.h"

#define BLOCK_BYTES 512
#define HEX_4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
#define HEX_16 HEX_4 HEX_4 HEX_4 HEX_4

/* The patterns are strict, in case the cache is a folder that also holds the user's files. */
static const struct {
	const char *pattern;
	ItemKind kind;
	const char *path, *lock; /* formats for what matched */
} layout[] = {
	{ GUARD_SLOTS "/lock", ITEM_SLOT, "%s/..", "%s" },
	{ "runs/\?\?\?\?\?\?/_lastgood_record", ITEM_HELD, "%s/..", "%s/.." },
	{ "bundles/" HEX_16, ITEM_HELD, "%s", "%s.lock" },
	{ "repositories/" HEX_16, ITEM_HELD, "%s", "%s.lock" },
	{ CACHE_CONTENTS "/[0-9a-f][0-9a-f]", ITEM_HELD, "%s", "%s" },
	{ "bytecode/[0-9a-f][0-9a-f]", ITEM_HELD, "%s", "%s" },
	{ CACHE_MIRRORS "/" HEX_16, ITEM_HELD, "%s", "%s.lock" },
	{ CACHE_PROGRAMS "/" HEX_16, ITEM_HELD, "%s", "%s.lock" },
	{ CHECKOUT_BUILDS "/" HEX_16 HEX_16, ITEM_HELD, "%s", "%s" },
	{ "pythons/python-3*", ITEM_PYTHON, NULL, "%s" },
	{ "wheels/" HEX_16 HEX_16, ITEM_DOWNLOAD, "%s", "%s/../../" DOWNLOADS_LOCK },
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
	gboolean is_package = item->kind == ITEM_WHEEL || item->kind == ITEM_CONDA;

	if (!S_ISREG(status->st_mode))
		return TRUE;
	item->bytes += (guint64)status->st_blocks * BLOCK_BYTES;
	item->last_use = MAX(item->last_use, microseconds(status->st_ctim));
	item->last_use = MAX(item->last_use, microseconds(status->st_atim));
	if (is_package && !item->linked_file && status->st_nlink > 1)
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
		.package = kind == ITEM_WHEEL ? unpacked_wheel_name(path) : NULL,
		.last_use = microseconds(status.st_mtim),
	};
	/*
	 * A slot's last use is the time of its folder, in which each run writes. The times of its
	 * files also change when other slots link to them.
	 */
	if (kind != ITEM_SLOT)
		walk_tree(item->path, note_file, item);
	g_ptr_array_add(items, item);
}

/* pythons/python-V is a link into this folder, and is made again if it dangles. */
static char *python_folder(const char *link)
{
	return g_strdup_printf("%s/../.prefixes/%s", link, strrchr(link, '-') + 1);
}

/* The releases of a package go together, so each counts as used when the latest of them was. */
static void share_last_uses(const GPtrArray *wheels)
{
	for (guint i = 0; i < wheels->len; i++) {
		CacheItem *item = wheels->pdata[i];

		for (guint j = 0; j < wheels->len; j++) {
			const CacheItem *other = wheels->pdata[j];

			if (g_strcmp0(item->package, other->package) == 0)
				item->last_use = MAX(item->last_use, other->last_use);
		}
	}
}

static GPtrArray *list_wheels(const char *cache)
{
	g_autofree char *root = g_build_filename(cache, UV_CACHE, NULL);
	g_autofree char *lock = g_build_filename(cache, UV_CACHE_LOCK, NULL);
	g_autoptr(GPtrArray) folders = unpacked_list_wheels(root);
	GPtrArray *wheels = g_ptr_array_new();

	for (guint i = 0; i < folders->len; i++)
		add_item(wheels, ITEM_WHEEL, folders->pdata[i], lock);
	share_last_uses(wheels);
	return wheels;
}

/* An older lastgood gave uv this folder. In a cache of another name it may be the user's own. */
static void add_old_uv_cache(GPtrArray *items, const char *cache)
{
	g_autofree char *folder = g_build_filename(cache, "uv", NULL);

	if (g_str_has_suffix(folder, "/lastgood/uv"))
		add_item(items, ITEM_HELD, folder, folder);
}

static void add_conda_packages(GPtrArray *items, const Context *context)
{
	static const char *const endings[] = { "", ".conda", ".tar.bz2" };
	g_autoptr(GPtrArray) folders = unpacked_list_conda(context);
	g_autofree char *lock = g_build_filename(context->cache_dir, MAMBA_LOCK, NULL);

	for (guint i = 0; i < folders->len; i++) {
		for (size_t j = 0; j < G_N_ELEMENTS(endings); j++) {
			g_autofree char *path = g_strconcat(folders->pdata[i], endings[j], NULL);

			add_item(items, ITEM_CONDA, path, lock);
		}
	}
}

static void item_free(void *data)
{
	CacheItem *item = data;

	g_free(item->path);
	g_free(item->lock);
	g_free(item->package);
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
	g_ptr_array_extend_and_steal(items, list_wheels(context->cache_dir));
	add_old_uv_cache(items, context->cache_dir);
	add_conda_packages(items, context);
	g_ptr_array_sort(items, compare_uses);
	return items;
}
