/* Compares two error messages word by word. Every answer is the same in either order. */
#pragma once

#include <glib.h>

/* Whether they differ only in the order of a list, or by a few added words or an added hint. */
gboolean wording_matches(const char *a, const char *b);

/* Whether they speak of the same things, in whatever words: they name nothing different. */
gboolean wording_overlaps(const char *a, const char *b);

/*
 * Whether they differ only in names that look randomly made. A word that occurs in one of the
 * pieces of source code, which may be NULL, is not such a name.
 */
gboolean wording_differs_by_chance(const char *a, const char *b, const char *code_a,
				   const char *code_b);
