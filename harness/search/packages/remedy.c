#include "search/packages/remedy.h"

#include "search/ask.h"
#include "search/packages/changes.h"

/* One failure may be chance, and a whole second search is dear. */
enum {
	RUNS_TO_BELIEVE_FAILURE = 2
};
static const double sure_of_same_failure = 0.999;

static gboolean resolver_can_pin(const Package *package)
{
	return package && package->origin == ORIGIN_INDEX && package->kind != KIND_VARIABLE;
}

Step remedy_pin_back(const Finding *finding, Candidate *bad, Candidate **pinned)
{
	const Question *question = &finding->question;
	const Edge *edge = finding->edges->pdata[0];
	g_autoptr(GArray) ids = mix_differences(edge->pair.before, edge->pair.after);
	g_autoptr(GArray) swapped = g_array_new(FALSE, FALSE, sizeof(guint));
	g_autoptr(GPtrArray) pins = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);

	if (edge->is_fall && bad == question->search->bad) {
		*pinned = edge->pair.before;
		return STEP_DONE;
	}
	for (guint i = 0; i < ids->len; i++) {
		guint id = g_array_index(ids, guint, i);
		const Package *last_good = mix_pin(edge->pair.before, id);

		if (resolver_can_pin(last_good))
			g_ptr_array_add(pins, package_ref(last_good));
		else if (id == edge->lead)
			g_array_append_val(swapped, id);
	}

	*pinned = bad;
	if (swapped->len > 0) {
		const Changes *rest = changes_between(question, (Pair){ edge->pair.before, bad });

		if (!rest)
			return STEP_WAITING;
		*pinned = changes_undo(rest, question->search->mixes, swapped);
	}
	if (pins->len == 0)
		return STEP_DONE;

	const Query *moved = ask_move(question->search, *pinned, edge->pair.before, pins);
	if (moved)
		*pinned = moved->candidate;
	return moved ? STEP_DONE : STEP_WAITING;
}

static Step judge_remedy(const Question *question, Candidate *mix, RemedyState *state)
{
	Side side;

	question->search->runs_left = 1;
	if (judge_side(question, mix, PURPOSE_PIN, &side) == STEP_WAITING)
		return STEP_WAITING;
	if (side == SIDE_BEFORE) {
		*state = REMEDY_PASSES;
		return STEP_DONE;
	}
	if (!judge_typical_failure(question, mix) || judge_twin_fails(mix)) {
		const Outcome *first = candidate_outcome(mix, SCRIPT_FAILING, 0);

		*state = REMEDY_UNTESTABLE;
		if (!first->started ||
		    candidate_count(mix, SCRIPT_FAILING) >= RUNS_TO_BELIEVE_FAILURE)
			return STEP_DONE;
		return judge_run(question, mix, PURPOSE_PIN);
	}
	*state = REMEDY_FAILS;
	if (candidate_count(mix, SCRIPT_FAILING) < RUNS_TO_BELIEVE_FAILURE ||
	    (side == SIDE_AFTER && judge_chance_after(question, mix) < sure_of_same_failure))
		return judge_run(question, mix, PURPOSE_PIN);
	return STEP_DONE;
}

Step remedy_try(Finding *finding, RemedyState *state)
{
	Candidate *pinned;

	if (remedy_pin_back(finding, finding->question.bad, &pinned) == STEP_WAITING)
		return STEP_WAITING;
	*state = REMEDY_UNTESTABLE;
	if (!pinned || pinned == finding->question.bad)
		return STEP_DONE;
	finding->pinned = pinned;
	return judge_remedy(&finding->question, pinned, state);
}

/* A finding that only kept the dropped pin working becomes a cause in its own right. */
static void forget_pin(Findings *findings, const Finding *dropped)
{
	for (guint i = 0; i < findings->causes->len; i++) {
		Finding *finding = findings->causes->pdata[i];

		for (guint id = 0; finding->serves && id < mix_size(dropped->pinned); id++) {
			if (mix_pin(dropped->pinned, id) == finding->serves &&
			    mix_pin(dropped->question.bad, id) != finding->serves)
				finding->serves = NULL;
		}
	}
}

Step remedy_drop_needless(Search *search)
{
	Findings *findings = search->findings;

	/* The last cause is always needed: it was found with all the other pins in place. */
	for (guint left = findings->causes->len - 1; left > 0; left--) {
		const Finding *finding = findings->causes->pdata[left - 1];
		Candidate *unpinned = finding->question.bad;
		g_autoptr(GArray) ids = mix_differences(unpinned, finding->pinned);
		Candidate *without = mixes_blend(search->mixes, findings->remedy, unpinned, ids);
		Side side;

		if (judge_side(&finding->question, without, PURPOSE_PIN, &side) == STEP_WAITING)
			return STEP_WAITING;
		if (side == SIDE_BEFORE && without != findings->remedy) {
			findings->remedy = without;
			forget_pin(findings, finding);
			g_ptr_array_remove_index(findings->causes, left - 1);
		}
	}
	return STEP_DONE;
}

/* A companion that the bad end lacks is only there for as long as something requires it. */
static gboolean is_essential(const Search *search, guint id)
{
	const GPtrArray *causes = search->findings->causes;

	for (guint i = 0; i < causes->len; i++) {
		const Finding *finding = causes->pdata[i];
		const Edge *pinned = finding->edges->pdata[0];

		if (id == pinned->lead || (finding_blames(finding, id) && mix_pin(search->bad, id)))
			return TRUE;
	}
	return FALSE;
}

Step remedy_drop_leftovers(Search *search)
{
	Findings *findings = search->findings;
	Pair pair = { search->bad, findings->remedy };
	g_autoptr(GArray) ids = mix_differences(pair.before, pair.after);
	g_autoptr(GArray) essential = g_array_new(FALSE, FALSE, sizeof(guint));
	Side side;

	for (guint i = 0; i < ids->len; i++) {
		if (is_essential(search, g_array_index(ids, guint, i)))
			g_array_append_val(essential, g_array_index(ids, guint, i));
	}
	if (essential->len == ids->len)
		return STEP_DONE;

	const Question *question = &((const Finding *)findings->causes->pdata[0])->question;
	const Changes *changes = changes_between(question, pair);
	if (!changes)
		return STEP_WAITING;

	Candidate *lean = changes_make(changes, search->mixes, essential);
	if (judge_side(question, lean, PURPOSE_PIN, &side) == STEP_WAITING)
		return STEP_WAITING;
	if (side == SIDE_BEFORE)
		findings->remedy = lean;
	return STEP_DONE;
}
