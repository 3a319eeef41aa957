/* The evidence model on a list that is not made of packages: commits, known by their position. */
#include "search/evidence/confirm.h"
#include "search/evidence/ends.h"
#include "search/evidence/line.h"

enum {
	COMMITS = 100
};

typedef struct {
	Candidate candidate;
	Manifest *environment; /* the same for all */
} Numbered;

static Manifest *commit_manifest(Candidate *commit)
{
	return ((Numbered *)commit)->environment;
}

static char *commit_describe(const Candidate *commit, G_GNUC_UNUSED Pair ends)
{
	return g_strdup_printf("%u", commit->serial);
}

static guint commit_distance(const Candidate *a, const Candidate *b)
{
	return MAX(a->serial, b->serial) - MIN(a->serial, b->serial);
}

static const CandidateKind commit_kind = {
	.manifest = commit_manifest,
	.describe = commit_describe,
	.distance = commit_distance,
};

static Step plan(Search *search, Line *line, Bracket *found)
{
	Pair ends = line_pair(line, (Bracket){ 0, COMMITS - 1 });
	Question question;
	double confidence;

	question_init(&question, search, ends.before, ends.after);
	if (ends_check(&question, NULL) == STEP_WAITING)
		return STEP_WAITING;
	if (line_search(&question, line, found) == STEP_WAITING)
		return STEP_WAITING;
	return confirm_pair(&question, line_pair(line, *found), CLAIM_CULPRIT, &confidence);
}

static void run(Search *search, const Request *request, guint first_bad)
{
	gboolean fails = g_ascii_strtoull(request->label, NULL, 10) >= first_bad;
	g_autoptr(Outcome) outcome = outcome_new(fails ? STATUS_FAIL : STATUS_PASS);

	outcome->signature = fails ? g_strdup("KeyError: 'layout'") : NULL;
	search_answer_run(search, request, outcome);
}

static void find(guint first_bad)
{
	g_autoptr(Manifest) environment = manifest_new();
	g_autoptr(Search) search = search_new(&(SearchOptions){ .bad = environment });
	Line *line = line_recall(search, "commits", PURPOSE_HISTORY, sizeof(Line));
	Numbered commits[COMMITS];
	Bracket found;

	for (guint i = 0; i < COMMITS; i++) {
		candidate_init(&commits[i].candidate, &commit_kind, i);
		commits[i].environment = environment;
		line_add(line, &commits[i].candidate, i > 0);
	}
	while (plan(search, line, &found) == STEP_WAITING) {
		g_assert_cmpuint(search->open->len, >, 0);
		while (search->open->len > 0)
			run(search, search->open->pdata[0], first_bad);
	}

	g_assert_cmpuint(found.before, ==, first_bad - 1);
	g_assert_cmpuint(found.after, ==, first_bad);
	/* Both ends, eight halvings at most, and two more runs of each side. */
	g_assert_cmpuint(search->runs, <=, 2 + 8 + 4);
	for (guint i = 0; i < COMMITS; i++)
		candidate_clear(&commits[i].candidate);
}

static void test_any_ordered_list(void)
{
	for (guint first_bad = 1; first_bad < COMMITS; first_bad += 7)
		find(first_bad);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/search/line/any-ordered-list", test_any_ordered_list);
	return g_test_run();
}
