/* Turns the JSON of a finished bisection into the words of a case.json. */
#pragma once

#include "base/json.h"

/* One of a cause's "changes", read the same way for a regression and for a fix. */
typedef struct {
	const char *name;
	const char *passing; /* NULL where the package is absent */
	const char *failing;
	gboolean is_fix;
	guint passing_environment;
	guint failing_environment;
} Culprit;

/* FALSE for a change that is only coupled to a culprit. The strings belong to `change`. */
gboolean culprit_read(const json_t *change, Culprit *culprit);

/* "jax 0.7.0 -> 0.7.1". The caller owns it. */
char *culprit_describe(const Culprit *culprit);

/*
 * Entries of "known_failures" for the releases that were seen to fail: one for each stage on the
 * way to a fix, and last the one at the boundary. `pattern` is the case's own, or NULL. The caller
 * owns the array.
 */
json_t *known_failures_infer(const json_t *cause, const char *pattern);
