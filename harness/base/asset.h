/* Files under harness/ that are not C, embedded at build time. */
#pragma once

#include <stddef.h>

typedef struct {
	const char *name; /* the path below harness/, such as "capture/cell.py" */
	const char *data; /* followed by a NUL that `size` does not count */
	size_t size;
} Asset;

/* Sorted by name, and ended by an entry whose name is NULL. */
extern const Asset asset_table[];

/* NULL if there is none of that name. */
const Asset *asset_find(const char *name);
