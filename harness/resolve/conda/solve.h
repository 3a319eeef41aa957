/* One question for micromamba's solver: what would it install into this environment? */
#pragma once

#include "resolve/conda/conda.h"

typedef struct {
	Channels *channels;
	/* Borrowed, and as offered. It changes only where it must, and what it breaks is waived. */
	const Manifest *installed;

	/* Owned match specifications. A limit holds for a package only if it is there. */
	GPtrArray *wanted;
	GPtrArray *limits;
	GPtrArray *channel_names;

	gint64 date; /* if possible, what is brought in is of no version that came later; or 0 */
	gboolean may_remove;
} CondaProblem;

CondaProblem *conda_problem_new(Channels *channels, const Manifest *installed);
void conda_problem_free(CondaProblem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CondaProblem, conda_problem_free)

/* Adds to `wanted` or `limits`, and makes the channel of the package known. */
void conda_problem_add(CondaProblem *problem, GPtrArray *list, const Package *package,
		       const char *specifier);
/* Likewise for that build; or without one for that version, or else its series. */
void conda_problem_add_pin(CondaProblem *problem, GPtrArray *list, const Package *pin);

/* The offers, fetched so far, that such a pin admits. The caller owns the array alone. */
GPtrArray *conda_pin_offers(Channels *channels, const Package *pin);

/* `installed` with those changes, as offered. Sets `date` to 0 if it had to be given up. */
Manifest *conda_problem_solve(CondaProblem *problem, GError **error) G_GNUC_WARN_UNUSED_RESULT;
