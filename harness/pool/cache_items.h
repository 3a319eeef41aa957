/* The parts of the cache that can be removed one by one. */
#pragma once

#include "base/context.h"

/* Below the cache. */
#define DOWNLOADS_LOCK "wheels/.lock"

typedef enum {
	ITEM_PLACE,     /* an environment; its lock is inside, and stays */
	ITEM_INSTALLER, /* uv's or micromamba's, whose lock is held only for a while */
	ITEM_HELD,      /* whoever uses it locks the path `lock` */
	ITEM_PYTHON,    /* likewise, and a restored venv may borrow it */
	ITEM_DOWNLOAD,  /* one lock serves all of them, and may not be there yet */
} ItemKind;

typedef struct {
	ItemKind kind;
	char *path;
	char *lock;
	char *linked_file; /* one that had another name when it was listed; or NULL */
	gint64 last_use;   /* in microseconds since 1970 */
} CacheItem;

/* Each CacheItem, the least recently used first. */
GPtrArray *cache_list_items(const Context *context) G_GNUC_WARN_UNUSED_RESULT;

typedef struct {
	guint64 shared; /* bytes on disk, with a file divided among its names */
	guint64 own;    /* those that removing it would free */
} DiskUse;

DiskUse disk_use(const char *path);
