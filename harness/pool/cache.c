#include "pool/cache.h"

#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "base/lock.h"
#include "base/walk.h"
#include "pool/cache_items.h"
#include "pool/guard.h"
#include "pool/unpacked.h"
#include "tools/uv.h"

#include <errno.h>
#include <math.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LIMIT_VARIABLE "LASTGOOD_CACHE_LIMIT"
#define DEFAULT_LIMIT "30G"
#define PREFIXES "KMGT"
/* A link to the interpreter of each restored venv, which dangles once that is removed. */
#define BORROWERS "borrowers"
/* A cache that is over its limit is measured again once the disk has gained this part of it. */
#define GROWTH_DIVISOR 20
/* A removal is excessive if it leaves the cache more than this part of its limit below that. */
#define EXCESS_DIVISOR 10
/* What has not been used for this long may go even so. */
#define STALE_AFTER (7 * G_TIME_SPAN_DAY)
/* An environment that was used so lately is likely to serve again, as are its packages. */
#define FRESH_FOR (10 * G_TIME_SPAN_MINUTE)
/* An installer is waited for only this long, because a build from source may take many minutes. */
#define LOCK_ATTEMPTS 100
#define LOCK_PAUSE_MS 50

gboolean cache_parse_limit(const char *text, const char *origin, guint64 *limit, GError **error)
{
	const char *form = "^(0|\\d{1,6}(\\.\\d+)? ?[" PREFIXES "](B|iB)?)\\z";
	char *unit;

	*limit = CACHE_UNLIMITED;
	if (strcmp(text, "none") == 0)
		return TRUE;
	if (!g_regex_match_simple(form, text, G_REGEX_CASELESS | G_REGEX_RAW, 0))
		return error_refuse(error, "%s takes a size such as 500M or 20G, or none; not '%s'",
				    origin, text);

	double number = g_ascii_strtod(text, &unit);
	unit += *unit == ' ';

	const char *prefixes = PREFIXES;
	double power = (double)(strchr(prefixes, g_ascii_toupper(*unit)) - prefixes + 1);
	*limit = (guint64)(number * pow(strpbrk(unit, "iI") ? 1024 : 1000, power));
	return TRUE;
}

gboolean cache_limit(guint64 *limit, GError **error)
{
	const char *chosen = g_getenv(LIMIT_VARIABLE);

	return cache_parse_limit(chosen && *chosen ? chosen : DEFAULT_LIMIT, LIMIT_VARIABLE, limit,
				 error);
}

int cache_hold_wheels(const Context *context, GError **error)
{
	g_autofree char *path = g_build_filename(context->cache_dir, DOWNLOADS_LOCK, NULL);

	return lock_wait(context, path, error);
}

gboolean cache_lend_python(const Context *context, const char *python, GError **error)
{
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, python, -1);
	g_autofree char *folder = g_build_filename(context->cache_dir, BORROWERS, NULL);
	g_autofree char *link = g_strdup_printf("%s/%.16s", folder, hash);

	if (!file_make_folder(folder, error))
		return FALSE;
	if (symlink(python, link) == 0 || errno == EEXIST)
		return TRUE;
	return error_infrastructure(error, "cannot write %s: %s", link, g_strerror(errno));
}

typedef struct {
	const Context *context;
	guint64 limit;
	Sweep *sweep;
	const Uv *uv;     /* NULL if uv's cache is missing, or cannot be cleaned */
	GPtrArray *items; /* each CacheItem that is left */
	GHashTable *busy; /* the locks of installers that were waited for in vain */
} Sweeper;

/* Removing a package frees nothing while an environment links to it. */
static gboolean is_linked(const CacheItem *item)
{
	struct stat status;

	return item->linked_file && stat(item->linked_file, &status) == 0 && status.st_nlink > 1;
}

static gboolean is_lent(const Context *context, const CacheItem *item)
{
	if (item->kind != ITEM_PYTHON)
		return FALSE;

	g_autofree char *prefix = realpath(item->path, NULL);
	g_auto(GStrv) borrowers = walk_matches(context->cache_dir, BORROWERS "/*");

	for (char **borrower = borrowers; prefix && *borrower; borrower++) {
		g_autofree char *python = realpath(*borrower, NULL);

		if (python && path_below(python, prefix))
			return TRUE;
	}
	return FALSE;
}

/* Keeps an installer from starting. Gives a descriptor to close, or -1 if one stays at work. */
static int lock_installer(Sweeper *sweeper, const char *path)
{
	if (g_hash_table_contains(sweeper->busy, path))
		return -1;
	for (int tried = 0; tried < LOCK_ATTEMPTS; tried++) {
		int lock = lock_try(path, NULL);

		if (lock >= 0)
			return lock;
		if (!context_sleep(sweeper->context, LOCK_PAUSE_MS, NULL))
			break;
	}
	g_hash_table_add(sweeper->busy, g_strdup(path));
	return -1;
}

/* Gives a descriptor to close, or -1 if the item is in use. */
static int claim(Sweeper *sweeper, const CacheItem *item)
{
	if (is_linked(item) || is_lent(sweeper->context, item) ||
	    (item->kind == ITEM_WHEEL && !sweeper->uv))
		return -1;
	if (item->kind == ITEM_DOWNLOAD)
		return lock_try(item->lock, NULL);
	if (item->kind == ITEM_WHEEL || item->kind == ITEM_CONDA)
		return lock_installer(sweeper, item->lock);
	return lock_existing(item->lock, LOCK_EX);
}

/*
 * The lock stays, because another command may have it open. The list of contents goes first, so
 * that a kill leaves a slot that is known to be half-built.
 */
static gboolean empty_slot(const Context *context, const char *slot, GError **error)
{
	g_autofree char *state = g_build_filename(slot, "contents.json", NULL);

	if (!guard_recover_slot(context, slot, error) || !file_remove_tree(state, error))
		return FALSE;

	g_auto(GStrv) paths = walk_matches(slot, "*");
	for (char **path = paths; *path; path++) {
		if (!g_str_has_suffix(*path, "/lock") && !file_remove_tree(*path, error))
			return FALSE;
	}
	return TRUE;
}

/* The bytes that removing the item would free, with the other releases that uv takes along. */
static guint64 own_bytes(const Sweeper *sweeper, const CacheItem *item)
{
	guint64 bytes = 0;

	for (guint i = 0; i < sweeper->items->len; i++) {
		const CacheItem *other = sweeper->items->pdata[i];

		if (other == item ||
		    (item->package && g_strcmp0(other->package, item->package) == 0))
			bytes += disk_use(other->path).own;
	}
	return bytes;
}

static gboolean discard(const Sweeper *sweeper, const CacheItem *item, GError **error)
{
	if (item->kind == ITEM_SLOT)
		return empty_slot(sweeper->context, item->path, error);
	if (item->kind != ITEM_WHEEL)
		return unpacked_discard(item->path, error);
	/* It may have gone already, with another release of its package. */
	return !item->package || !g_file_test(item->path, G_FILE_TEST_EXISTS) ||
	       uv_cache_clean(sweeper->uv, item->package, error);
}

static void count_freed(Sweep *sweep, guint64 before, guint64 after)
{
	guint64 freed = before - MIN(before, after);

	sweep->after -= MIN(sweep->after, freed);
	sweep->removed += freed > 0;
}

static gboolean remove_item(Sweeper *sweeper, const CacheItem *item, GError **error)
{
	guint64 bytes = own_bytes(sweeper, item);

	if (!context_check(sweeper->context, error) || !discard(sweeper, item, error))
		return FALSE;
	count_freed(sweeper->sweep, bytes, own_bytes(sweeper, item));
	return TRUE;
}

/* All releases of a package go together, and those of one framework may be most of the cache. */
static gboolean is_excessive(const Sweeper *sweeper, const CacheItem *item)
{
	guint64 enough = sweeper->sweep->after - sweeper->limit + sweeper->limit / EXCESS_DIVISOR;
	guint releases = 0;
	guint64 bytes = 0;

	if (!item->package || g_get_real_time() - item->last_use > STALE_AFTER)
		return FALSE;
	for (guint i = 0; i < sweeper->items->len; i++) {
		const CacheItem *other = sweeper->items->pdata[i];

		if (g_strcmp0(other->package, item->package) == 0) {
			releases++;
			bytes += other->bytes;
		}
	}
	return releases > 1 && bytes > enough;
}

static gboolean goes_last(const Sweeper *sweeper, const CacheItem *item)
{
	if (item->kind == ITEM_SLOT)
		return g_get_real_time() - item->last_use < FRESH_FOR;
	return is_excessive(sweeper, item);
}

/* With `sparing`, it passes over what is to go last. */
static gboolean remove_oldest(Sweeper *sweeper, gboolean sparing, GError **error)
{
	GPtrArray *items = sweeper->items;
	Sweep *sweep = sweeper->sweep;
	guint next = 0;

	while (next < items->len && sweep->after > sweeper->limit) {
		const CacheItem *item = items->pdata[next];
		g_auto(Descriptor) lock =
			sparing && goes_last(sweeper, item) ? -1 : claim(sweeper, item);

		if (lock < 0) {
			next++;
			continue;
		}
		if (!remove_item(sweeper, item, error))
			return FALSE;

		/* Removing an environment may free older packages, so start again. */
		gboolean is_package = item->kind == ITEM_WHEEL || item->kind == ITEM_CONDA;
		g_ptr_array_remove_index(items, next);
		next = is_package ? next : 0;
	}
	return TRUE;
}

static gboolean remove_items(Sweeper *sweeper, GError **error)
{
	g_autoptr(GPtrArray) items = cache_list_items(sweeper->context);
	Sweep *sweep = sweeper->sweep;

	sweeper->items = items;
	if (!remove_oldest(sweeper, TRUE, error) || !remove_oldest(sweeper, FALSE, error))
		return FALSE;
	for (guint i = 0; sweep->after > sweeper->limit && i < items->len; i++) {
		sweep->in_use++;
		sweep->lent += is_lent(sweeper->context, items->pdata[i]);
	}
	return TRUE;
}

/*
 * With `wholly` FALSE, removes only what uv can no longer use. Otherwise it empties uv's cache,
 * which is the only way to remove listings, checkouts and failed builds. While environments link to
 * most of that cache, it does so only if this brings the cache within its limit.
 */
static gboolean shrink_uv_cache(Sweeper *sweeper, gboolean wholly, GError **error)
{
	const char *cache = sweeper->context->cache_dir;
	g_autofree char *folder = g_build_filename(cache, UV_CACHE, NULL);
	g_autofree char *lock_path = g_build_filename(cache, UV_CACHE_LOCK, NULL);
	Sweep *sweep = sweeper->sweep;

	if (!sweeper->uv || sweep->after <= sweeper->limit)
		return TRUE;

	DiskUse use = disk_use(folder);
	if (wholly && use.shared > use.own && use.own < sweep->after - sweeper->limit)
		return TRUE;

	g_auto(Descriptor) lock = lock_installer(sweeper, lock_path);
	if (lock < 0)
		return TRUE;

	gboolean ok = wholly ? uv_cache_clean(sweeper->uv, NULL, error)
			     : uv_cache_prune(sweeper->uv, error);
	count_freed(sweep, use.own, disk_use(folder).own);
	return ok;
}

/* Without uv there is still room to be made elsewhere, so its absence is only a warning. */
static Uv *find_uv_if_needed(const Context *context)
{
	g_autofree char *folder = g_build_filename(context->cache_dir, UV_CACHE, NULL);
	g_autoptr(GError) failure = NULL;
	Uv *uv = g_file_test(folder, G_FILE_TEST_IS_DIR) ? uv_new(context, &failure) : NULL;

	if (failure && context_check(context, NULL))
		context_report(context, PROGRESS_WARNING, "cannot clean %s: %s", folder,
			       failure->message);
	return uv;
}

gboolean cache_sweep(const Context *context, guint64 limit, Sweep *sweep, GError **error)
{
	context_report(context, PROGRESS_ACTIVITY, "measuring the cache");

	guint64 size = disk_use(context->cache_dir).shared;
	*sweep = (Sweep){ .before = size, .after = size };
	if (size <= limit)
		return TRUE;
	context_report(context, PROGRESS_ACTIVITY, "making room in the cache");

	g_autoptr(Uv) uv = find_uv_if_needed(context);
	g_autoptr(GHashTable) busy = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Sweeper sweeper = { context, limit, sweep, uv, NULL, busy };
	if (!shrink_uv_cache(&sweeper, FALSE, error) || !remove_items(&sweeper, error))
		return FALSE;

	gboolean sufficed = sweep->after <= limit;

	/* With a package uv also removes its sources and listings, which were not counted. */
	guint64 measured = disk_use(context->cache_dir).shared;
	sweep->after = MIN(size, measured);

	/* What other commands have installed meanwhile is left to the next sweep. */
	return sufficed || shrink_uv_cache(&sweeper, TRUE, error);
}

static gint64 bytes_taken_on_disk(const char *path)
{
	struct statvfs disk;

	return statvfs(path, &disk) == 0 ? (gint64)((disk.f_blocks - disk.f_bfree) * disk.f_frsize)
					 : 0;
}

/*
 * Measuring takes seconds, so the cache is taken to have grown as its disk has. What others
 * remove from the disk hides growth, but only for an hour.
 */
static gboolean may_be_over(const Context *context, const char *note, guint64 limit)
{
	g_autoptr(json_t) last = json_load_file(note, 0, NULL);
	json_int_t time, size, disk, former_limit;

	if (json_unpack(last, "{s:I, s:I, s:I, s:I}", "time", &time, "size", &size, "disk", &disk,
			"limit", &former_limit) != 0)
		return TRUE;

	gint64 growth = bytes_taken_on_disk(context->cache_dir) - disk;
	return (guint64)former_limit != limit || g_get_real_time() - time > G_TIME_SPAN_HOUR ||
	       (growth >= former_limit / GROWTH_DIVISOR && size + growth > former_limit);
}

static gboolean sweep_and_note(const Context *context, const char *note, guint64 limit,
			       GError **error)
{
	Sweep sweep;

	if (!cache_sweep(context, limit, &sweep, error))
		return FALSE;
	if (sweep.after < sweep.before && sweep.removed > 0) {
		g_autofree char *freed = g_format_size(sweep.before - sweep.after);
		g_autofree char *allowed = g_format_size(limit);

		context_report(context, PROGRESS_EVENT,
			       "removed %s from the cache, whose limit is %s (" LIMIT_VARIABLE ")",
			       freed, allowed);
	}

	g_autoptr(json_t) state = json_pack(
		"{s:I, s:I, s:I, s:I}", "time", (json_int_t)g_get_real_time(), "size",
		(json_int_t)sweep.after, "disk",
		(json_int_t)bytes_taken_on_disk(context->cache_dir), "limit", (json_int_t)limit);
	g_autofree char *text = json_to_text(state, JSON_COMPACT);
	return file_write(note, text, -1, error);
}

gboolean cache_keep_limit(const Context *context, GError **error)
{
	g_autofree char *note = g_build_filename(context->cache_dir, "size.json", NULL);
	g_autofree char *lock_path = g_build_filename(context->cache_dir, "size.lock", NULL);
	guint64 limit;

	if (!cache_limit(&limit, error))
		return FALSE;
	if (context->spares_cache || limit == CACHE_UNLIMITED || !may_be_over(context, note, limit))
		return TRUE;

	/* If another command is sweeping already, that is enough. */
	g_auto(Descriptor) lock = lock_try(lock_path, NULL);
	if (lock < 0)
		return TRUE;

	g_autoptr(GError) failure = NULL;
	if (!sweep_and_note(context, note, limit, &failure) && context_check(context, NULL))
		context_report(context, PROGRESS_WARNING, "%s", failure->message);
	return context_check(context, error);
}
