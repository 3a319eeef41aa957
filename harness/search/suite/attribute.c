#include "search/suite/attribute.h"

#include "search/evidence/confirm.h"
#include "search/evidence/focus.h"

enum {
	RUNS_TO_SHOW_A_MASK = 2
};

/*
 * An earlier release may have broken the test in another way, which this cause now hides. That
 * proves nothing by itself, but does where the new failure is just the one that was confirmed.
 */
static gboolean hides_another_failure(const Question *question, const Finding *finding, Pair pair)
{
	Tally before = judge_tally(question, pair.before);

	return tally_judged(before) == 0 && before.others >= RUNS_TO_SHOW_A_MASK &&
	       judge_tally(question, pair.after).failures >= RUNS_TO_SHOW_A_MASK &&
	       strcmp(question->signature, finding->question.signature) == 0;
}

/* A test that disagrees with itself at either side is left to a search of its own. */
static Step try_edge(const Question *question, const Finding *finding, Pair pair, gboolean *breaks)
{
	Tally before = judge_tally(question, pair.before);
	Tally after = judge_tally(question, pair.after);
	double confidence;

	*breaks = after.failures > 0 && after.passes + after.others == 0 && before.failures == 0;
	if (!*breaks || hides_another_failure(question, finding, pair))
		return STEP_DONE;
	*breaks = before.passes > 0 && before.others == 0 && !question->noise.seen;
	return *breaks ? confirm_pair(question, pair, CLAIM_ANOTHER_TEST, &confidence) : STEP_DONE;
}

static Step try_test(const Finding *finding, const char *id, gboolean *breaks)
{
	Search *search = finding->question.search;
	Focus focus = finding->question.focus;
	Question question;

	focus.test = id;
	focus_set(search, focus);
	question_init(&question, search, search->good, finding->question.bad);
	question.any_words = finding->question.any_words;
	question_set_signature(&question, NULL);
	*breaks = question.failure != NULL;
	for (guint i = 0; i < finding->edges->len && *breaks; i++) {
		const Edge *edge = finding->edges->pdata[i];

		if (try_edge(&question, finding, edge->pair, breaks) == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}

/* Each step asks again about every test, so the answers stand until a side has run again. */
static GHashTable *recall_answers(const Finding *finding)
{
	GHashTable *all = finding->question.search->attributions;
	GString *key = g_string_new(finding->question.focus.test);

	g_string_append_printf(key, " %d %u", finding->question.focus.whole,
			       finding->question.bad->serial);
	for (guint i = 0; i < finding->edges->len; i++) {
		Pair pair = ((const Edge *)finding->edges->pdata[i])->pair;

		g_string_append_printf(key, " %u:%u %u:%u", pair.before->serial,
				       pair.before->ended[SCRIPT_FAILING], pair.after->serial,
				       pair.after->ended[SCRIPT_FAILING]);
	}
	if (!g_hash_table_contains(all, key->str))
		g_hash_table_insert(all, g_strdup(key->str),
				    g_hash_table_new(g_str_hash, g_str_equal));

	GHashTable *answers = g_hash_table_ref(g_hash_table_lookup(all, key->str));
	g_string_free(key, TRUE);
	return answers;
}

Step attribute_tests(Finding *finding, const GArray *regressions)
{
	g_autoptr(GHashTable) answers = recall_answers(finding);

	g_hash_table_add(finding->tests, (char *)finding->question.focus.test);
	for (guint i = 0; i < regressions->len; i++) {
		char *id = (char *)g_array_index(regressions, Regression, i).id;
		gboolean breaks;

		if (g_hash_table_contains(finding->tests, id))
			continue;
		if (!g_hash_table_contains(answers, id)) {
			if (try_test(finding, id, &breaks) == STEP_WAITING)
				return STEP_WAITING;
			g_hash_table_insert(answers, id, GINT_TO_POINTER(breaks));
		}
		if (g_hash_table_lookup(answers, id))
			g_hash_table_add(finding->tests, id);
	}
	return STEP_DONE;
}
