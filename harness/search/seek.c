#include "search/seek.h"

#include "search/estimate.h"
#include "search/evidence/ends.h"
#include "search/evidence/leftovers.h"
#include "search/packages/cause.h"
#include "search/packages/mix.h"
#include "search/packages/omissions.h"

#include <math.h>

enum {
	USUAL_RUNS_FOR_RELEASE = 4
};

static Step check_ends(Search *search, Candidate *bad, Question *question)
{
	Findings *findings = search->findings;
	gboolean is_first = findings->causes->len == 0;

	search->runs_left = RUNS_OF_ENDS + log2(mix_distance(search->good, bad) + 1.0) / 2 +
			    USUAL_RUNS_FOR_RELEASE + RUNS_TO_CONFIRM;
	if (search->options.by_test && !search->focus.test)
		search->runs_left += RUNS_OF_ENDS;
	search->closest = (Pair){ search->good, bad };
	question_init(question, search, search->good, bad);

	Step step = ends_check(question, is_first ? search->options.signature : NULL);
	if (question->noise.seen)
		search->runs_left *= RUNS_FOR_A_NOISY_BIT;
	if (is_first) {
		findings->first = *question;
		findings->ends_differ = step == STEP_DONE;
	}
	if (step != STEP_WAITING && leftovers_check(search, search->closest) == STEP_GAVE_UP)
		return STEP_GAVE_UP;
	return step;
}

Step seek_cause(Search *search, Candidate *bad, Finding **found)
{
	Question question;
	Step step = check_ends(search, bad, &question);

	if (step != STEP_DONE)
		return step;

	g_autoptr(Finding) finding = finding_new(&question);
	if (cause_find(finding, bad == search->bad && search->options.good &&
					search->options.waypoints > 0) == STEP_WAITING)
		return STEP_WAITING;
	if (finding->edges->len == 0)
		return findings_give_up(
			search->findings, VERDICT_INCONCLUSIVE,
			"The cause is among %u changes, but no environment with only some of them "
			"could be tested",
			mix_distance(search->closest.before, search->closest.after));
	step = omissions_check(finding);
	for (guint i = 0; i < finding->edges->len && step == STEP_DONE; i++)
		step = leftovers_check(search, ((const Edge *)finding->edges->pdata[i])->pair);
	if (step == STEP_DONE)
		*found = g_steal_pointer(&finding);
	return step;
}
