/* Runs a candidate on both sides of the boundary, until search/shrink.h has judged it. */
#pragma once

#include "search/shrink.h"
#include "workflow/reduce/original.h"

/* The two environments. */
typedef struct {
	const Manifest *failing;
	const Manifest *passing;
} Sides;

typedef struct {
	const Original *original;
	ShrinkQuestion question;
	gboolean may_go_without_view;
	gboolean has_no_view;
	GStrv folders;  /* beside the usual ones, in which a confined run may write */
	double longest; /* the seconds of any run of a candidate that held */
	guint runs;
} Trier;

/* A candidate, as the helper described it, with its runs. */
typedef struct {
	json_t *described;
	GPtrArray *failing; /* each Outcome on that side */
	GPtrArray *passing;
	ShrinkStep last_side; /* on which it ran */
	ShrinkStep verdict;
} Tried;

/*
 * `part` is the candidate's folder to run: "run", which may be a probe, or "case". Fails with INPUT
 * where there is no view and the user has not allowed that. The caller owns the result.
 */
Tried *trier_try(Trier *trier, json_t *described, const char *part, ShrinkClaim claim, Sides sides,
		 GError **error) G_GNUC_WARN_UNUSED_RESULT;
void tried_free(Tried *tried);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tried, tried_free)

/* The last that failed on the failing side; or NULL. */
const Outcome *tried_failure(const Tried *tried);

/* Of a file or folder below the candidate's. The caller owns the result. */
char *tried_path(const Tried *tried, const char *below);
