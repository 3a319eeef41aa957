/* What a bisection found, and the evidence for it. Every array owns its elements. */
#pragma once

#include "model/case.h"
#include "model/diff.h"
#include "model/measurement.h"
#include "model/outcome.h"
#include "model/reduction.h"
#include "model/upstream.h"

typedef enum {
	VERDICT_FOUND,
	VERDICT_FIXED,
	VERDICT_NOT_REPRODUCED,
	VERDICT_GOOD_FAILS,
	VERDICT_FLAKY,
	VERDICT_INCONCLUSIVE,
} Verdict;

/* Why a script was run. */
typedef enum {
	PURPOSE_ENDS,
	PURPOSE_HISTORY,
	PURPOSE_PACKAGES,
	PURPOSE_RELEASES,
	PURPOSE_CONTEXT,
	PURPOSE_CONFIRM,
	PURPOSE_PIN,
	PURPOSE_FIX,
	PURPOSE_COMMITS,
	PURPOSE_LINES,
	PURPOSE_CONTROL,
} Purpose;

typedef struct {
	guint environment; /* numbered from 1, in the order of their first trials */
	char *label;
	Purpose purpose;
	Script script;
	Outcome *outcome;
	const char *worse;     /* it passed, but counts as a failure with this signature; or NULL */
	Measurement *measured; /* or NULL */
	guint suspects;        /* changes still under suspicion when it ran */
	guint runs_left;       /* as estimated when it ended; this is not stored */
	gboolean taken_back;   /* it fell in an outage, and counts for nothing */
	guint tests_run;       /* passed or failed; 0 unless it was judged test by test */
	guint tests_failed;
} Trial;

typedef enum {
	RELEASE_UNKNOWN,
	RELEASE_GOOD,
	RELEASE_BAD,
	RELEASE_UNTESTABLE,
} ReleaseState;

/* A release on the way from one end to the other. */
typedef struct {
	char *version;
	ReleaseState state;
	gboolean yanked;
	char *reason; /* why it is untestable, or NULL */
} ReleaseMark;

/* The runs of one side of a boundary. */
typedef struct {
	guint environment;
	guint runs;
	guint failures;
} Witness;

typedef struct {
	Change *change;   /* last good to first bad, or last broken to first fixed */
	gboolean coupled; /* it cannot move apart from a culprit */
	gboolean fell;    /* since the resolver goes back to it, to make room for the culprit */
	GPtrArray *untested;
	char *first_fixed; /* a later release that passes again, or NULL */
	GPtrArray *marks;  /* ReleaseMark */
	Witness good;
	Witness bad;
	Upstream *upstream; /* NULL unless it was sought */
} Blame;

/* Releases in a row that fail in one way. */
typedef struct {
	char *from;
	char *to;
	char *signature;
	char *message; /* of the first, as it was printed; or NULL */
} Stage;

typedef struct {
	char *signature;
	char *message;         /* as the case printed it, or NULL */
	Measurement *measured; /* just past the boundary, where no run failed by itself; or NULL */
	char *location;        /* the innermost line of the user's code, as "src/a.py:9"; or NULL */
	char *statement;       /* on that line, or NULL */
	double confidence;
	int waypoint;         /* the first that shows it, or -1 if none was searched */
	GPtrArray *blames;    /* Blame */
	GPtrArray *context;   /* Change */
	GPtrArray *stages;    /* Stage */
	GStrv tests;          /* of a suite, the sorted IDs of those that it breaks; or NULL */
	Reduction *reduction; /* or NULL */

	/* Of that waypoint, if it is a commit. */
	char *commit;
	char *commit_summary;
} Cause;

typedef struct {
	Change *change;
	double share; /* of the suspicion, from 0 to 1 */
} Suspect;

/* Tests that fail, and for one reason have no cause. */
typedef struct {
	char *reason;
	GPtrArray *tests;
} Unexplained;

typedef struct {
	Verdict verdict;
	char *reason; /* why there is no cause, or NULL */
	guint runs;
	GPtrArray *causes; /* Cause */
	GPtrArray *pins;   /* Change to the failing end that makes it pass */
	gboolean pins_verified;
	char *pip_options; /* for a shell: the places that have the pins; or NULL */

	GPtrArray *already_failing; /* the IDs of the tests that fail at the good end */
	GPtrArray *unexplained;     /* Unexplained */

	gboolean noisy; /* two runs of one environment disagreed */
	double good_failure_rate;
	double bad_failure_rate;

	gboolean ends_differ; /* the one end passed and the other failed */
	int good_waypoint;    /* the one that served as the good end, or -1 */
	guint expected_runs;  /* of a dry run */

	GPtrArray *suspects;          /* Suspect, likeliest first, where there is no cause */
	GPtrArray *untested_suspects; /* Change that differs but could not be swapped */
	GPtrArray *notes;
	GPtrArray *trials; /* Trial */

	gint64 id;          /* in the store, or 0 */
	gboolean cut_short; /* by a limit on runs or time, so that resuming may find more */

	/* What was asked, for reports. */
	gboolean seeks_fix;
	gboolean dry_run;
	gboolean narrowed; /* only what the case requires was installed */
	char *case_name;
	char *target;
	char *target_title;
	char *good_label;
	char *bad_label;
	char *command;
	double seconds;
} Bisection;

Bisection *bisection_new(void);
void bisection_free(Bisection *bisection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bisection, bisection_free)

/* Each adds an empty element, and lends it to be filled in. */
Cause *bisection_add_cause(Bisection *bisection);
Blame *cause_add_blame(Cause *cause);

/* Its failure as it was printed, or else its signature. */
const char *cause_summary(const Cause *cause);

void bisection_add_unexplained(Bisection *bisection, const char *test, const char *reason);

/* Whether a package of that kind and name is one of its culprits, or coupled to one. */
gboolean cause_blames(const Cause *cause, const Package *package);

/* The Upstream of each blame that has one, borrowed. The caller owns the array. */
GPtrArray *cause_list_upstreams(const Cause *cause);
GPtrArray *bisection_list_upstreams(const Bisection *bisection);

void trial_free(Trial *trial);

/* Whether it ended with a cause. */
gboolean verdict_is_answer(Verdict verdict);
const char *verdict_name(Verdict verdict);
const char *purpose_name(Purpose purpose);
const char *release_state_name(ReleaseState state);
