/* Narrows a pair by trying the releases between its two sides. */
#pragma once

#include "search/evidence/line.h"
#include "search/packages/changes.h"

/* Whether an index may have releases between the two, or after them. */
gboolean releases_exist(const Package *from, const Package *to);

/*
 * Sets `between` to each Release that counts and lies strictly between the two packages, from the
 * first to the second; a NULL `to` means all later ones. The caller owns the array alone.
 */
gboolean releases_between(Search *search, guint slot, const Package *from, const Package *to,
			  GPtrArray **between);

/* An array that holds one pin: `like`, at another version. The caller owns it. */
GPtrArray *releases_pin(const Package *like, const char *version);

/* Leaves a narrower pair, or the same one. Adds each Line that it searched to `searched`. */
gboolean releases_narrow(const Question *question, const Changes *changes, Pair *pair,
			 GPtrArray *searched);

/*
 * For a near side that cannot be judged: the first release of the lead that reaches the far side.
 * The one before it may well pass.
 */
gboolean releases_narrow_leniently(const Question *question, const Changes *changes, Pair *pair,
				   GPtrArray *searched);
