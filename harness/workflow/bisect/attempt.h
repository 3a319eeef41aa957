/* One search with its journal: what a bisection is, whoever makes the runs. */
#pragma once

#include "model/target.h"
#include "search/search.h"
#include "workflow/bisect/ends.h"

typedef struct {
	gboolean narrow; /* to the closure of the case's requirements */
	gboolean manual;
	guint runs_spent; /* by an earlier attempt */
} AttemptMode;

typedef struct {
	Ends *ends;
	AttemptMode mode;
	gboolean by_test;
	Journal journal;
	Search *search;
	GStrv hints;
	char *target;
	char *target_title;
	gint64 started;
	guint recalled; /* runs that the journal answered */
} Attempt;

/* Borrows the ends, and prepares them. The caller owns the result. */
Attempt *attempt_begin(Ends *ends, AttemptMode mode, GError **error);
void attempt_free(Attempt *attempt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attempt, attempt_free)

/*
 * Answers all that it can without a run, and gives each Request for one that is left. None means
 * that the search has ended. The caller owns the array alone.
 */
GPtrArray *attempt_advance(Attempt *attempt, GError **error);

/* Writes the outcome down, and gives it to the search. NULL on error. */
const Trial *attempt_answer(Attempt *attempt, const Request *request, const Outcome *outcome,
			    GError **error);

/* Warns of what was substituted or left out of the ends, as far as it could change the answer. */
void attempt_warn(const Attempt *attempt);

/* The result of a search that has ended, with all that was asked. The caller owns it. */
Bisection *attempt_result(const Attempt *attempt);

/* Whether the two would be built alike. */
gboolean same_environment(const Manifest *a, const Manifest *b);

/* Finds the stored bisection to resume, or begins one. attempt_begin() calls it. */
gboolean attempt_open_journal(Attempt *attempt, const Target *target, GError **error);

gboolean attempt_store(const Attempt *attempt, const Bisection *result, GError **error);
