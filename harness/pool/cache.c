#include "pool/cache.h"

#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "base/lock.h"
#include "base/walk.h"
#include "pool/cache_items.h"
#include "pool/guard.h"
#include "pool/unpacked.h"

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

gboolean cache_parse_limit(const char *text, const char *origin, guint64 *limit, GError **error)
{
	const char *form = "^(0|\\d{1,6}(\\.\\d+)? ?[" PREFIXES "](B|iB)?)\\z";
	char *unit;

	*limit = CACHE_UNLIMITED;
	if (strcmp(text, "none") == 0)
		return TRUE;
	if (!g_regex_match_simple(form, text, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
			    "%s takes a size such as 500M or 20G, or none; not '%s'", origin, text);
		return FALSE;
	}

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
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE, "cannot write %s: %s",
		    link, g_strerror(errno));
	return FALSE;
}

typedef struct {
	const Context *context;
	Sweep *sweep;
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

/* Gives a descriptor to close, or -1 if it is in use. */
static int claim(Sweeper *sweeper, const CacheItem *item)
{
	if (is_linked(item) || is_lent(sweeper->context, item) ||
	    g_hash_table_contains(sweeper->busy, item->lock))
		return -1;
	if (item->kind == ITEM_DOWNLOAD)
		return lock_try(item->lock, NULL);
	if (item->kind != ITEM_INSTALLER)
		return lock_existing(item->lock, LOCK_EX);

	int lock = unpacked_lock(sweeper->context, item->lock);
	if (lock < 0)
		g_hash_table_add(sweeper->busy, g_strdup(item->lock));
	return lock;
}

/* All but its lock, which another may have open. Without its state it counts as half-built. */
static gboolean empty_place(const Context *context, const char *place, GError **error)
{
	g_autofree char *state = g_build_filename(place, "contents.json", NULL);

	if (!guard_recover_slot(context, place, error) || !file_remove_tree(state, error))
		return FALSE;

	g_auto(GStrv) paths = walk_matches(place, "*");
	for (char **path = paths; *path; path++) {
		if (!g_str_has_suffix(*path, "/lock") && !file_remove_tree(*path, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean remove_item(Sweeper *sweeper, const CacheItem *item, GError **error)
{
	Sweep *sweep = sweeper->sweep;
	guint64 bytes = disk_use(item->path).own;

	if (!(item->kind == ITEM_PLACE ? empty_place(sweeper->context, item->path, error)
				       : unpacked_discard(item->path, error)))
		return FALSE;

	guint64 freed = bytes - MIN(bytes, disk_use(item->path).own);
	sweep->after -= MIN(sweep->after, freed);
	sweep->removed += freed > 0;
	return TRUE;
}

static gboolean remove_oldest(const Context *context, guint64 limit, Sweep *sweep, GError **error)
{
	g_autoptr(GPtrArray) items = cache_list_items(context);
	g_autoptr(GHashTable) busy = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Sweeper sweeper = { context, sweep, busy };
	guint next = 0;

	while (next < items->len && sweep->after > limit) {
		const CacheItem *item = items->pdata[next];
		int lock = claim(&sweeper, item);

		if (lock < 0) {
			next++;
			continue;
		}

		gboolean ok = context_check(context, error) && remove_item(&sweeper, item, error);
		close(lock);
		if (!ok)
			return FALSE;

		/* Older packages may have been spared for its sake. */
		gboolean had_links = item->kind != ITEM_INSTALLER;
		g_ptr_array_remove_index(items, next);
		next = had_links ? 0 : next;
	}
	sweep->in_use = next;
	for (guint i = 0; i < next; i++)
		sweep->lent += is_lent(context, items->pdata[i]);
	return TRUE;
}

gboolean cache_sweep(const Context *context, guint64 limit, Sweep *sweep, GError **error)
{
	context_report(context, PROGRESS_ACTIVITY, "measuring the cache");

	guint64 size = disk_use(context->cache_dir).shared;
	*sweep = (Sweep){ .before = size, .after = size };
	if (size <= limit)
		return TRUE;
	context_report(context, PROGRESS_ACTIVITY, "making room in the cache");
	return remove_oldest(context, limit, sweep, error);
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
	if (sweep.removed > 0) {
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
	if (limit == CACHE_UNLIMITED || !may_be_over(context, note, limit))
		return TRUE;

	/* If another is at it, that will do. */
	int lock = lock_try(lock_path, NULL);
	if (lock < 0)
		return TRUE;

	g_autoptr(GError) failure = NULL;
	if (!sweep_and_note(context, note, limit, &failure) && context_check(context, NULL))
		context_report(context, PROGRESS_WARNING, "%s", failure->message);
	close(lock);
	return context_check(context, error);
}
