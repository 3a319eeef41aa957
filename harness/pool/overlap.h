/* Distributions that own the same files, such as opencv-python and opencv-python-headless. */
#pragma once

#include "pool/lease.h"

typedef struct {
	char *covered;
	char *on_top; /* the later by name, whose files a built environment has */
	char *module; /* the first by name that they share */
} Overlap;

/* An empty array that owns its overlaps. */
GPtrArray *overlap_list_new(void);

/* Appends one for each pair that shares code there, if either has one of the names. */
void overlaps_find(GPtrArray *overlaps, const Lease *lease, const char *const *names);
