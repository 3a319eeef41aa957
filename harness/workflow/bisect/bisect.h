/* Bisects: loads the ends, lets the search ask, answers it, and stores what it found. */
#pragma once

#include "formats/records/bisect_request.h"
#include "model/bisection.h"
#include "workflow/workspace.h"

/* The command of a bisection by hand that was given no case. */
#define UNNAMED_CASE "your case"

typedef struct {
	const char *good; /* an ENV; NULL looks for an earlier date, or for a fix in the newest */
	const char *bad;
	/* Where these are set they are the ends, and `good` and `bad` only their labels. */
	const Manifest *good_manifest;
	const Manifest *bad_manifest;
	const char *good_python;
	const char *bad_python;
	const Case *subject;

	gboolean installs_only; /* no case was given, so the subject does nothing */
	gboolean seeks_fix;
	gboolean map_stages;
	gboolean find_fix;
	gboolean prereleases;
	gboolean whole; /* install everything, even if the case declares its requirements */
	Measure measure;
	GStrv compared;         /* for MEASURE_OUTPUT */
	const char *junit_file; /* or NULL */
	guint max_runs;
	gint64 deadline;             /* g_get_monotonic_time() after which no run starts; or 0 */
	const GPtrArray *favourites; /* Change that broke something else, to try first; or NULL */
	gboolean dry_run;
	gboolean resume;
	gboolean names_index; /* in its pin, even if it has no other places */

	const BisectRequest *request; /* to be stored */
	const char *command;          /* the same, for people */
} BisectOptions;

/* The case that was asked for, with the request's twin, target and pattern. The caller owns it. */
Case *bisect_load_case(const BisectRequest *request, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The options that follow from a request. They borrow from all three arguments. */
BisectOptions bisect_options_for(const BisectRequest *request, const Case *subject,
				 const char *command);

/* Of the failure to look for; NULL if that is to be learnt from the bad end. */
const char *bisect_sought_signature(const BisectOptions *options);

/* Whether a build that fails at the bad end may be the failure to look for. */
gboolean bisect_judges_builds(const BisectOptions *options);

/* The caller owns the result. */
Bisection *bisect_run(Workspace *workspace, const BisectOptions *options,
		      GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Makes a case stand for its twin, which has no twin of its own. FALSE if it has none. */
gboolean bisect_take_twin(Case *subject);

/* What someone who runs the trials by hand is to do next. */
typedef struct {
	guint number;
	char *label;
	guint runs_left;
	Manifest *manifest;
	/* Change that leads there from the bad end, and from any trial on the way. */
	GPtrArray *changes;
} ManualStep;

void manual_step_free(ManualStep *step);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ManualStep, manual_step_free)

/*
 * Starts a bisection by hand, or with `resume` goes on with it. `report`, which may be NULL, is
 * how the trial that was asked for last went. Sets either `step` or `result`; the caller owns it.
 */
gboolean bisect_by_hand(Workspace *workspace, const BisectOptions *options, const Status *report,
			ManualStep **step, Bisection **result, GError **error);

/* What the project's latest bisection of that sort was asked. The caller owns the result. */
BisectRequest *bisect_latest_request(Workspace *workspace, gboolean manual, GError **error);
