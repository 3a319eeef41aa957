/* The parts of the cache that can be removed one by one. */
#pragma once

#include "base/context.h"

/* Below the cache. */
#define DOWNLOADS_LOCK "wheels/.lock"

typedef enum {
	ITEM_SLOT,   /* its lock is inside, and stays */
	ITEM_WHEEL,  /* unpacked by uv, which can only remove all releases of a package together */
	ITEM_CONDA,  /* a package of micromamba's, or its archive */
	ITEM_HELD,   /* whoever uses it locks the path `lock` */
	ITEM_PYTHON, /* likewise, and a restored venv may borrow it */
	ITEM_DOWNLOAD, /* one lock serves all of them, and may not be there yet */
} ItemKind;

typedef struct {
	ItemKind kind;
	char *path;
	char *lock;
	char *package;     /* the name of an ITEM_WHEEL */
	char *linked_file; /* one that had another hard link when it was listed; or NULL */
	guint64 bytes;     /* of its files, linked or not; 0 for an ITEM_SLOT */
	gint64 last_use;   /* in microseconds since 1970 */
} CacheItem;

/* Each CacheItem, the least recently used first. */
GPtrArray *cache_list_items(const Context *context) G_GNUC_WARN_UNUSED_RESULT;

typedef struct {
	guint64 shared; /* bytes on disk, with a file divided among its hard links */
	guint64 own;    /* those that removing it would free */
} DiskUse;

DiskUse disk_use(const char *path);
