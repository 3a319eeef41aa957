/* What each test of a suite did in one run. */
#pragma once

#include "model/outcome.h"

/* The ID of the whole suite, which fails where the runner cannot get to any test. */
#define WHOLE_SUITE ""

typedef enum {
	TEST_PASSED,
	TEST_FAILED,
	TEST_SKIPPED, /* or it failed, as it was marked to */
	TEST_NOT_RUN, /* it was asked for, and nothing was heard of it */
} TestState;

/* Of a test, or of a file, class or folder whose tests could not be collected. */
typedef struct {
	char *id; /* pytest's node ID */
	TestState state;
	double seconds;
	Outcome *failure; /* of this test alone, without a log; NULL unless it failed */
} TestResult;

struct TestResults {
	GPtrArray *all; /* TestResult, in the order in which they ran */
	GHashTable *by_id;
	gboolean cut_short; /* the runner ended in the middle of a test; this is not stored */
	gboolean partial;   /* only some tests were asked for, and each of them is here */
};

TestResults *tests_new(gboolean partial);
void tests_free(TestResults *tests);

/* Takes the failure. Of two results for one ID, a failure stands, and else the later one. */
void tests_add(TestResults *tests, const char *id, TestState state, double seconds,
	       Outcome *failure);

/* NULL if the run has no result under just that ID. */
const TestResult *tests_get(const TestResults *tests, const char *id);
/* Its own result, or else that of what holds it and was not collected; or NULL. */
const TestResult *tests_find(const TestResults *tests, const char *id);

guint tests_count(const TestResults *tests, TestState state);

const char *test_state_name(TestState state);
TestState test_state_from_name(const char *name); /* TEST_NOT_RUN for any other */

/* Whether the command, which may be NULL, is pytest itself, and so can be judged test by test. */
gboolean command_is_pytest(const char *const *command);
