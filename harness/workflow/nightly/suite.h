/* A case that is judged test by test: which of its tests must run again, and what each comes to. */
#pragma once

#include "model/tests.h"
#include "workflow/nightly/steps.h"

/* A test of a suite tonight. */
typedef struct {
	const char *id;
	const TestHistory *history; /* all 0 for a new test */
	const TestResult *first;    /* in the run of the whole suite; NULL if it was not there */
	Outcome *failed_before;     /* on the last night that judged it, if it fails tonight too */
	gboolean is_news;           /* it fails, and not as before */

	guint passes;
	guint failures;
	gboolean is_fresh;      /* it has run since its control last did */
	gboolean needs_company; /* without the rest of the suite it does not fail */

	const Manifest *good; /* its last good environment; NULL if none, or if that is tonight's */
	guint controls;       /* its runs there */
	gboolean control_passed;
	Outcome *control_failure; /* in the latest of them; or NULL */

	NightResult *result; /* the night's */
} NightlyTest;

struct NightlySuite {
	GPtrArray *histories;     /* TestHistory */
	GHashTable *environments; /* the Manifest of an earlier night, by that night */
	Outcome *whole;           /* of the first run; NULL until it has ended */
	GPtrArray *tests;         /* NightlyTest */
	guint tests_run;

	/* The run that is under way, and the NightlyTest that it is for. */
	Job *job;
	Submission submission;
	GPtrArray *asked;
	gboolean is_control;
};

NightlySuite *nightly_suite_new(void);
void nightly_suite_free(NightlySuite *suite);

/* Takes in the run of the whole suite, and looks up what earlier nights saw of each test. */
gboolean nightly_suite_begin(const Nightly *nightly, NightlyCell *cell, const Outcome *whole,
			     GError **error);

/*
 * Whether the cell is a suite that has run, and its tests speak for it. A command that fails
 * though no test does, as for too little coverage, is judged as a script is.
 */
gboolean nightly_goes_by_test(const NightlyCell *cell);

/* Submits the next run that some of its tests need. FALSE if they need none. */
gboolean nightly_suite_submit(const Workspace *workspace, NightlyCell *cell);
void nightly_suite_take(NightlySuite *suite, const Outcome *outcome);

/* Adds a result for each test to the night, all but its causes. */
void nightly_judge_tests(Night *night, const NightlyCell *cell);

/* Once its tests have their final states, makes the cell's own result their summary. */
void nightly_sum_up(Night *night, const NightlyCell *cell);
