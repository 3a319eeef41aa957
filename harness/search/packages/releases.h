/* Bisects a pair by trying the releases between its two sides. */
#pragma once

#include "search/packages/changes.h"
#include "search/packages/release_line.h"

/* Whether an index may have releases between the two, or after them. */
gboolean releases_exist(const Package *from, const Package *to);

/* Whether two versions begin with the same two numbers, as 2.4.0 and 2.4.1 do. */
gboolean releases_share_minor(const char *a, const char *b);

/*
 * Sets `between` to each Release that counts and lies strictly between the two packages, from the
 * first to the second; a NULL `to` means all later ones. The caller owns the array alone.
 */
Step releases_between(Search *search, guint id, const Package *from, const Package *to,
		      GPtrArray **between);

/* Likewise, with the builds that may lie between them and cannot be searched. */
Step releases_spanned(Search *search, guint id, const Package *from, const Package *to,
		      GPtrArray **between);

/* An array that holds one pin: `like`, at another version. The caller owns it. */
GPtrArray *releases_pin(const Package *like, const char *version);

/* Leaves a closer pair, or the same one. Adds each ReleaseLine that it searched to `searched`. */
Step releases_bisect(const Question *question, const Changes *changes, Pair *pair,
		     GPtrArray *searched);

/*
 * For a near side that cannot be judged: the first release of the lead that reaches the far side.
 * The one before it may well pass.
 */
Step releases_bisect_leniently(const Question *question, const Changes *changes, Pair *pair,
			       GPtrArray *searched);

/* Along the releases of one package, with the bad end's date resolved afresh around each. */
Step releases_bisect_afresh(const Question *question, const Changes *changes, guint id, Pair *pair,
			    GPtrArray *searched);

/* Along the releases of the lead, each with the other packages as they were on its day. */
Step releases_bisect_in_time(const Question *question, const Changes *changes, Pair *pair,
			     GPtrArray *searched);
