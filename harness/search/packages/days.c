#include "search/packages/days.h"

#include "search/ask.h"
#include "search/evidence/obstacles.h"
#include "search/packages/lead.h"
#include "search/packages/releases.h"

enum {
	FEW_UNITS = 4, /* among which it is cheap to go round a broken mix */
	FAR_APART_SECONDS = 365 * 24 * 60 * 60,
};

static gboolean has_met_broken_mix(const Question *question, Pair pair)
{
	g_autoptr(GPtrArray) obstacles = obstacles_within(question, pair);

	for (guint i = 0; i < obstacles->len; i++) {
		const Run *first = candidate_run(obstacles->pdata[i], SCRIPT_FAILING, 0);

		if (first->trial->purpose == PURPOSE_PACKAGES &&
		    outcome_failed_on_import(first->outcome))
			return TRUE;
	}
	return FALSE;
}

static Step check_far_apart(Search *search, const Changes *changes, gboolean *far)
{
	guint lead = lead_of_changes(changes);
	const Package *from = mix_pin(changes->pair.before, lead);
	const Package *to = mix_pin(changes->pair.after, lead);

	*far = FALSE;
	if (!releases_exist(from, to) || to->kind != KIND_PYPI)
		return STEP_DONE;

	const GPtrArray *releases = ask_releases(search, to);
	if (!releases)
		return STEP_WAITING;

	gint64 first = releases_find_upload(releases, from->version);
	*far = first && releases_find_upload(releases, to->version) - first >= FAR_APART_SECONDS;
	return STEP_DONE;
}

Step days_narrow(const Question *question, const Changes *changes, Edge *edge)
{
	gboolean far;

	if (changes->units <= FEW_UNITS || !has_met_broken_mix(question, changes->pair))
		return STEP_DONE;
	if (check_far_apart(question->search, changes, &far) == STEP_WAITING ||
	    (far && releases_bisect_in_time(question, changes, &edge->pair, edge->searched) ==
			    STEP_WAITING))
		return STEP_WAITING;
	if (!pair_equal(edge->pair, changes->pair))
		edge->origin = edge->pair.before;
	return STEP_DONE;
}
