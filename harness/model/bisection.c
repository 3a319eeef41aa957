#include "model/bisection.h"

static GPtrArray *list_of(void *free_element)
{
	return g_ptr_array_new_with_free_func(free_element);
}

void trial_free(Trial *trial)
{
	g_free(trial->label);
	measurement_free(trial->measured);
	outcome_unref(trial->outcome);
	g_free(trial);
}

static void release_mark_free(ReleaseMark *mark)
{
	g_free(mark->version);
	g_free(mark->reason);
	g_free(mark);
}

static void blame_free(Blame *blame)
{
	change_free(blame->change);
	g_ptr_array_unref(blame->untested);
	g_free(blame->first_fixed);
	g_ptr_array_unref(blame->marks);
	upstream_unref(blame->upstream);
	g_free(blame);
}

static void stage_free(Stage *stage)
{
	g_free(stage->from);
	g_free(stage->to);
	g_free(stage->signature);
	g_free(stage->message);
	g_free(stage);
}

static void cause_free(Cause *cause)
{
	g_free(cause->signature);
	g_free(cause->message);
	measurement_free(cause->measured);
	g_free(cause->location);
	g_free(cause->statement);
	g_ptr_array_unref(cause->blames);
	g_ptr_array_unref(cause->context);
	g_ptr_array_unref(cause->stages);
	g_strfreev(cause->tests);
	reduction_unref(cause->reduction);
	g_free(cause->commit);
	g_free(cause->commit_summary);
	g_free(cause);
}

static void suspect_free(Suspect *suspect)
{
	change_free(suspect->change);
	g_free(suspect);
}

static void unexplained_free(Unexplained *unexplained)
{
	g_free(unexplained->reason);
	g_ptr_array_unref(unexplained->tests);
	g_free(unexplained);
}

Bisection *bisection_new(void)
{
	Bisection *bisection = g_new0(Bisection, 1);

	bisection->verdict = VERDICT_INCONCLUSIVE;
	bisection->good_waypoint = -1;
	bisection->causes = list_of(cause_free);
	bisection->pins = list_of(change_free);
	bisection->already_failing = list_of(g_free);
	bisection->unexplained = list_of(unexplained_free);
	bisection->suspects = list_of(suspect_free);
	bisection->untested_suspects = list_of(change_free);
	bisection->notes = list_of(g_free);
	bisection->trials = list_of(trial_free);
	return bisection;
}

void bisection_free(Bisection *bisection)
{
	if (!bisection)
		return;
	g_free(bisection->reason);
	g_ptr_array_unref(bisection->causes);
	g_ptr_array_unref(bisection->pins);
	g_free(bisection->pip_options);
	g_ptr_array_unref(bisection->already_failing);
	g_ptr_array_unref(bisection->unexplained);
	g_ptr_array_unref(bisection->suspects);
	g_ptr_array_unref(bisection->untested_suspects);
	g_ptr_array_unref(bisection->notes);
	g_ptr_array_unref(bisection->trials);
	g_free(bisection->case_name);
	g_free(bisection->target);
	g_free(bisection->target_title);
	g_free(bisection->good_label);
	g_free(bisection->bad_label);
	g_free(bisection->command);
	g_free(bisection);
}

Cause *bisection_add_cause(Bisection *bisection)
{
	Cause *cause = g_new0(Cause, 1);

	cause->waypoint = -1;
	cause->blames = list_of(blame_free);
	cause->context = list_of(change_free);
	cause->stages = list_of(stage_free);
	g_ptr_array_add(bisection->causes, cause);
	return cause;
}

void bisection_add_unexplained(Bisection *bisection, const char *test, const char *reason)
{
	Unexplained *group = NULL;

	for (guint i = 0; i < bisection->unexplained->len && !group; i++) {
		if (strcmp(((Unexplained *)bisection->unexplained->pdata[i])->reason, reason) == 0)
			group = bisection->unexplained->pdata[i];
	}
	if (!group) {
		group = g_new(Unexplained, 1);
		*group = (Unexplained){ g_strdup(reason), list_of(g_free) };
		g_ptr_array_add(bisection->unexplained, group);
	}
	g_ptr_array_add(group->tests, g_strdup(test));
}

const char *cause_summary(const Cause *cause)
{
	return cause->message ? cause->message : cause->signature;
}

gboolean cause_blames(const Cause *cause, const Package *package)
{
	for (guint i = 0; i < cause->blames->len; i++) {
		const Blame *blame = cause->blames->pdata[i];

		if (package_compare_names(change_subject(blame->change), package) == 0)
			return TRUE;
	}
	return FALSE;
}

Blame *cause_add_blame(Cause *cause)
{
	Blame *blame = g_new0(Blame, 1);

	blame->untested = list_of(g_free);
	blame->marks = list_of(release_mark_free);
	g_ptr_array_add(cause->blames, blame);
	return blame;
}

GPtrArray *cause_list_upstreams(const Cause *cause)
{
	GPtrArray *upstreams = g_ptr_array_new();

	for (guint i = 0; i < cause->blames->len; i++) {
		const Blame *blame = cause->blames->pdata[i];

		if (blame->upstream)
			g_ptr_array_add(upstreams, blame->upstream);
	}
	return upstreams;
}

GPtrArray *bisection_list_upstreams(const Bisection *bisection)
{
	GPtrArray *upstreams = g_ptr_array_new();

	for (guint i = 0; i < bisection->causes->len; i++)
		g_ptr_array_extend_and_steal(upstreams,
					     cause_list_upstreams(bisection->causes->pdata[i]));
	return upstreams;
}

gboolean verdict_is_answer(Verdict verdict)
{
	return verdict == VERDICT_FOUND || verdict == VERDICT_FIXED;
}

const char *verdict_name(Verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_FOUND] = "found",
		[VERDICT_FIXED] = "fixed",
		[VERDICT_NOT_REPRODUCED] = "not_reproduced",
		[VERDICT_GOOD_FAILS] = "good_fails",
		[VERDICT_FLAKY] = "flaky",
		[VERDICT_INCONCLUSIVE] = "inconclusive",
	};

	return names[verdict];
}

const char *purpose_name(Purpose purpose)
{
	static const char *const names[] = {
		[PURPOSE_ENDS] = "ends",         [PURPOSE_HISTORY] = "history",
		[PURPOSE_PACKAGES] = "packages", [PURPOSE_RELEASES] = "releases",
		[PURPOSE_CONTEXT] = "context",   [PURPOSE_CONFIRM] = "confirm",
		[PURPOSE_PIN] = "pin",           [PURPOSE_FIX] = "fix",
		[PURPOSE_COMMITS] = "commits",   [PURPOSE_LINES] = "lines",
		[PURPOSE_CONTROL] = "control",
	};

	return names[purpose];
}

const char *release_state_name(ReleaseState state)
{
	static const char *const names[] = {
		[RELEASE_UNKNOWN] = "unknown",
		[RELEASE_GOOD] = "good",
		[RELEASE_BAD] = "bad",
		[RELEASE_UNTESTABLE] = "untestable",
	};

	return names[state];
}
