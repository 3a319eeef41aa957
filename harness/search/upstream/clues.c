#include "search/upstream/clues.h"

#include "base/text_order.h"

#include <math.h>

#define QUOTED_NAME "(\\w+)(?=['\"`](?!\\w)|\\(\\))"

static const struct {
	double named, on_stack, ran, at_import, unknown, only_defines, idle, not_loaded, inert;
} weights = {
	.named = 20,
	.on_stack = 12,
	.ran = 3,
	.at_import = 1,
	.unknown = 0.4,
	.only_defines = 0.1,
	.idle = 0.03,
	.not_loaded = 0.01,
	.inert = 0.002,
};

void clues_clear(Clues *clues)
{
	g_strfreev(clues->named);
}

static GStrv find_trace(const Question *question)
{
	const GPtrArray *history = question->search->history;

	for (guint i = 0; i < history->len; i++) {
		const Run *run = history->pdata[i];

		if (run->outcome && run->trial->outcome->ran &&
		    judge_result(question, run) != RESULT_OTHER)
			return run->trial->outcome->ran;
	}
	return NULL;
}

static GStrv list_named(const Outcome *failure)
{
	g_autoptr(GRegex) quoted = g_regex_new(QUOTED_NAME, G_REGEX_RAW, 0, NULL);
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	g_autoptr(GMatchInfo) match = NULL;

	g_regex_match(quoted, failure && failure->reason ? failure->reason : "", 0, &match);
	for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		g_autofree char *name = g_match_info_fetch(match, 1);

		g_strv_builder_add(names, name);
	}
	return g_strv_builder_end(names);
}

Step clues_gather(const Question *question, Clues *clues)
{
	MeasureKind measure = question->search->options.measure.kind;

	clues->ran = find_trace(question);
	clues->ran_count = clues->ran ? g_strv_length(clues->ran) : 0;
	clues->failure = judge_typical_failure(question, question->bad);
	clues->named = list_named(clues->failure);
	/* Tracing would spoil a time, or a peak of memory. */
	if (clues->ran || measure == MEASURE_TIME || measure == MEASURE_MEMORY ||
	    candidate_has_own_run(question->bad))
		return STEP_DONE;
	return judge_run(question, question->bad, PURPOSE_ENDS);
}

static gboolean has_run(const Clues *clues, const char *file, const char *function)
{
	g_autofree char *entry = g_strconcat(file, ":", function, NULL);

	return bsearch(&entry, clues->ran, clues->ran_count, sizeof(char *), text_compare) != NULL;
}

static gboolean is_on_stack(const Clues *clues, const char *file, const char *function)
{
	const GPtrArray *chain = clues->failure ? clues->failure->exceptions : NULL;

	for (guint i = 0; chain && i < chain->len; i++) {
		const GPtrArray *frames = ((const Exception *)chain->pdata[i])->frames;

		for (guint j = 0; j < frames->len; j++) {
			const StackFrame *frame = frames->pdata[j];

			if (g_strcmp0(frame->function, function) == 0 &&
			    g_str_has_suffix(frame->file, file))
				return TRUE;
		}
	}
	return FALSE;
}

static gboolean is_named(const Clues *clues, const Hunk *hunk)
{
	for (char **name = clues->named; *name; name++) {
		if (g_strv_contains((const char *const *)hunk->removed.words, *name) ||
		    g_strv_contains((const char *const *)hunk->added.words, *name))
			return TRUE;
	}
	return FALSE;
}

static double weigh_scope(const Clues *clues, const Hunk *hunk, const char *scope)
{
	if (is_on_stack(clues, hunk->file, *scope ? scope : "<module>"))
		return weights.on_stack;
	if (*scope && clues->ran)
		return has_run(clues, hunk->file, scope) ? weights.ran : weights.idle;
	return hunk->added.defines[0] && !hunk->removed.words[0] ? weights.only_defines
								 : weights.at_import;
}

double clues_weigh_hunk(const Clues *clues, const Hunk *hunk)
{
	gboolean is_python = g_str_has_suffix(hunk->file, ".py");
	gboolean is_loaded = !is_python || !clues->ran || has_run(clues, hunk->file, "<module>");
	/* What is gone from the code that was traced cannot have been seen to run. */
	double weight = !is_python || hunk->removed.defines[0] ? weights.unknown : 0;

	if (!hunk->scopes[0])
		return weights.inert;
	if (!is_loaded && hunk->added.text)
		return weights.not_loaded;
	for (char **scope = hunk->scopes; is_python && is_loaded && *scope; scope++)
		weight = MAX(weight, weigh_scope(clues, hunk, *scope));
	/* A call with the wrong arguments fails before the function runs, and names it. */
	if (hunk->function && clues->failure && clues->failure->reason &&
	    strstr(clues->failure->reason, hunk->function))
		weight = MAX(weight, weights.on_stack);
	return MAX(weight, weights.idle) * (is_named(clues, hunk) ? weights.named : 1);
}

/* Between the likeliest hunk and their sum, since a large commit is often a mere clean-up. */
double clues_weigh_commit(const Clues *clues, const Commit *commit)
{
	double squares = weights.inert * weights.inert;

	for (guint i = 0; i < commit->hunks->len; i++)
		squares += pow(clues_weigh_hunk(clues, commit->hunks->pdata[i]), 2);
	return sqrt(squares);
}
