/* Drives the search upstream through made-up histories, in which commit N adds hunks of its own. */
#include "../table.h"
#include "search/search.h"

enum {
	WORLDS = 80,
	HUNKS_OF_A_COMMIT = 6,
};

static const struct kind {
	const char *label;
	gboolean seeks_fix;
	gboolean is_compiled; /* the wheel decides, and no commit */
	guint most_broken;    /* commits in a row that do not import */
	double healthy_rate;  /* of failing */
	double faulty_rate;
	guint outage;      /* runs in a row that fail whatever they are */
	guint least_found; /* in a hundred */
	guint most_runs;   /* on average, for the commit */
} kinds[] = {
	{ "clean", .faulty_rate = 1, .least_found = 100, .most_runs = 11 },
	{ "fix", .seeks_fix = TRUE, .most_broken = 4, .faulty_rate = 1, .least_found = 80,
	  .most_runs = 13 },
	{ "unimportable", .most_broken = 8, .faulty_rate = 1, .least_found = 70, .most_runs = 14 },
	{ "compiled", .is_compiled = TRUE, .faulty_rate = 1, .most_runs = 4 },
	{ "flaky", .healthy_rate = 0.1, .faulty_rate = 0.7, .least_found = 90, .most_runs = 70 },
	{ "outage", .faulty_rate = 1, .outage = 6, .least_found = 55, .most_runs = 30 },
};

typedef struct {
	const struct kind *kind;
	GRand *dice;
	guint commits;
	guint culprit;
	guint needed[2]; /* of its hunks; they may be the same */
	guint first_broken, broken;
	guint outage_start;
	guint runs;
	Manifest *ends[2];
} History;

static guint number_of(const History *history, const char *code)
{
	if (g_str_equal(code, CODE_OF_WHEEL_AFTER))
		return history->commits;
	return (guint)g_ascii_strtoull(code, NULL, 10);
}

static void add_hunks(GPtrArray *hunks, guint commit)
{
	for (guint i = 0; i < HUNKS_OF_A_COMMIT; i++) {
		Hunk *hunk = g_new0(Hunk, 1);

		hunk->file = g_strdup("a.py");
		hunk->diff = g_strdup_printf("%u.%u", commit, i);
		hunk->scopes = g_strsplit("f", " ", -1);
		hunk->removed =
			(HunkSide){ g_strdup(""), g_new0(char *, 1), g_strsplit("x", " ", -1) };
		hunk->added = (HunkSide){ g_strdup(""), g_new0(char *, 1), g_new0(char *, 1) };
		g_ptr_array_add(hunks, hunk);
	}
}

static GPtrArray *list_between(const History *history, const Request *request)
{
	GPtrArray *list = request->kind == REQUEST_HUNKS ? hunk_list_new() : commit_list_new();
	guint from = number_of(history, request->from);

	for (guint n = from; n <= number_of(history, request->to); n++) {
		if (request->kind == REQUEST_HUNKS) {
			if (n > from)
				add_hunks(list, n);
			continue;
		}

		Commit *commit = g_new0(Commit, 1);
		commit->id = g_strdup_printf("%u", n);
		commit->code = (Code){ g_strdup(commit->id), g_strdup(commit->id) };
		commit->subject = g_strdup("");
		commit->hunks = hunk_list_new();
		g_ptr_array_add(list, commit);
	}
	return list;
}

static gboolean has_hunk(const History *history, const Laying *laying, guint index)
{
	g_autofree char *name = g_strdup_printf("%u.%u", history->culprit, history->needed[index]);

	for (guint i = 0; i < laying->hunks->len; i++) {
		if (g_str_equal(((const Hunk *)laying->hunks->pdata[i])->diff, name))
			return TRUE;
	}
	return number_of(history, laying->code) >= history->culprit;
}

static Outcome *run(History *history, const Manifest *manifest, const Laying *laying)
{
	const struct kind *kind = history->kind;
	gboolean changed = manifest == history->ends[RELEASE_AFTER];
	const char *signature = NULL;

	if (laying && !kind->is_compiled)
		changed = has_hunk(history, laying, 0) && has_hunk(history, laying, 1);
	if (g_rand_double(history->dice) <
		    (changed != kind->seeks_fix ? kind->faulty_rate : kind->healthy_rate) ||
	    history->runs++ - history->outage_start < kind->outage)
		signature = "KeyError: 'layout'";
	if (laying && number_of(history, laying->code) - history->first_broken < history->broken)
		signature = "ImportError: unfinished";

	Outcome *outcome = outcome_new(signature ? STATUS_FAIL : STATUS_PASS);
	outcome->started = TRUE;
	outcome->signature = g_strdup(signature);
	return outcome;
}

static Upstream *search_history(History *history)
{
	gboolean is_fix = history->kind->seeks_fix;
	g_autofree char *last = g_strdup_printf("%u", history->commits);
	const UpstreamOptions below = {
		.bases = { history->ends[0], history->ends[1] },
		.releases = { &(Code){ "0", "0" }, &(Code){ last, last } },
	};
	g_autoptr(Search) search = search_new(&(SearchOptions){ .good = history->ends[is_fix],
								.bad = history->ends[!is_fix],
								.seeks_fix = is_fix,
								.upstream = &below });

	/* As the bisection saw them. */
	for (guint i = 0; i < (history->kind->healthy_rate > 0 ? 24 : 6); i++) {
		g_autoptr(Outcome) outcome = run(history, history->ends[i % 2], NULL);

		search_inherit_run(search, i % 2 == (guint)is_fix, SCRIPT_FAILING, outcome);
	}
	history->outage_start = history->runs + (guint)g_rand_int_range(history->dice, 0, 6);
	while (TRUE) {
		g_autoptr(GPtrArray) requests = search_next(search);
		const Request *request = requests->len > 0 ? requests->pdata[0] : NULL;

		if (!request)
			return search_upstream_result(search);
		if (request->kind == REQUEST_RUN) {
			g_autoptr(Outcome) outcome =
				run(history, request->manifest, request->laying);

			search_answer_run(search, request, outcome);
		} else {
			g_autoptr(GPtrArray) list = list_between(history, request);

			search_answer_list(search, request, list);
		}
	}
}

static void check_answer(const History *history, const Upstream *found)
{
	g_autofree char *culprit = g_strdup_printf("%u", history->culprit);

	if (history->kind->is_compiled)
		g_assert_false(upstream_is_answer(found));
	if (found->commit)
		g_assert_cmpstr(found->commit, ==, culprit);
	else if (history->kind->outage)
		g_assert_true(found->cut_short);
	if (found->state == UPSTREAM_RANGE)
		g_assert_true(g_ptr_array_find_with_equal_func(found->candidates, culprit,
							       g_str_equal, NULL));
	if (found->commit && history->kind->healthy_rate == 0 && !history->kind->outage)
		g_assert_cmpuint(found->lines->len, ==,
				 1 + (history->needed[0] != history->needed[1]));
}

static void test_kind(const void *data)
{
	const struct kind *kind = data;
	g_autoptr(GRand) dice = g_rand_new_with_seed(14);
	g_autoptr(Manifest) before = manifest_new();
	g_autoptr(Manifest) after = manifest_new();
	guint found = 0;
	guint runs = 0;

	for (guint i = 0; i < WORLDS; i++) {
		int commits = g_rand_int_range(dice, 10, 90);
		History history = { kind, dice, (guint)commits, .outage_start = G_MAXINT,
				    .ends = { before, after } };

		history.culprit = (guint)g_rand_int_range(dice, 1, commits + 1);
		history.needed[0] = (guint)g_rand_int_range(dice, 0, HUNKS_OF_A_COMMIT);
		history.needed[1] = (guint)g_rand_int_range(dice, 0, HUNKS_OF_A_COMMIT);
		history.broken = (guint)g_rand_int_range(dice, 0, (int)kind->most_broken + 1);
		history.first_broken =
			(guint)g_rand_int_range(dice, 1, commits - (int)history.broken);

		g_autoptr(Upstream) upstream = search_history(&history);
		check_answer(&history, upstream);
		found += upstream->commit != NULL;
		runs += upstream->runs - upstream->runs_for_lines;
	}
	g_test_message("found %u of %u, in %.1f runs", found, WORLDS, (double)runs / WORLDS);
	g_assert_cmpuint(100 * found, >=, kind->least_found * WORLDS);
	g_assert_cmpuint(runs, <=, kind->most_runs * WORLDS);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_TABLE("/upstream", kinds, test_kind);
	return g_test_run();
}
