/* Lists of texts. Their order is strcmp()'s, which no locale changes. */
#pragma once

#include <glib.h>

/* For qsort() over an array of strings. */
int text_compare(const void *a, const void *b);

void text_sort(GPtrArray *texts);

/* Takes the array, whose texts become the result's. */
GStrv texts_to_sorted_strv(GPtrArray *texts);

/* The caller owns the result. */
GStrv text_sorted_keys(GHashTable *table);

/* Adds a copy, unless the array has that text. */
void texts_add_once(GPtrArray *texts, const char *text);
