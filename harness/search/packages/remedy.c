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

/* The bad end with the first culprit at its last good release, or NULL if that has no solution. */
static gboolean pin_back(const Finding *finding, Mix **pinned)
{
	const Question *question = &finding->question;
	const Edge *edge = finding->edges->pdata[0];
	g_autoptr(GArray) slots = mix_differences(edge->pair.before, edge->pair.after);
	g_autoptr(GArray) swapped = g_array_new(FALSE, FALSE, sizeof(guint));
	g_autoptr(GPtrArray) pins = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);

	for (guint i = 0; i < slots->len; i++) {
		guint slot = g_array_index(slots, guint, i);
		const Package *last_good = mix_pin(edge->pair.before, slot);

		if (resolver_can_pin(last_good))
			g_ptr_array_add(pins, package_ref(last_good));
		else if (slot == edge->lead)
			g_array_append_val(swapped, slot);
	}

	*pinned = question->bad;
	if (swapped->len > 0) {
		const Changes *rest =
			changes_between(question, (Pair){ edge->pair.before, question->bad });

		if (!rest)
			return FALSE;
		*pinned = changes_undo(rest, question->search->pool, swapped);
	}
	if (pins->len == 0)
		return TRUE;

	const Inquiry *moved = ask_move(question->search, *pinned, edge->pair.before, pins);
	if (moved)
		*pinned = moved->mix;
	return moved != NULL;
}

static gboolean judge_remedy(const Question *question, Mix *mix, RemedyState *state)
{
	Side side;

	question->search->runs_left = 1;
	if (!judge_settle(question, mix, PURPOSE_PIN, &side))
		return FALSE;
	if (side == SIDE_BEFORE) {
		*state = REMEDY_PASSES;
		return TRUE;
	}
	if (!judge_typical_failure(question, mix) || judge_twin_fails(mix)) {
		const Outcome *first = mix->outcomes[SCRIPT_FAILING]->pdata[0];

		*state = REMEDY_UNTESTABLE;
		return !first->started ||
		       mix->outcomes[SCRIPT_FAILING]->len >= RUNS_TO_BELIEVE_FAILURE ||
		       judge_run(question, mix, PURPOSE_PIN);
	}
	*state = REMEDY_FAILS;
	if (mix->outcomes[SCRIPT_FAILING]->len < RUNS_TO_BELIEVE_FAILURE ||
	    (side == SIDE_AFTER && judge_chance_after(question, mix) < sure_of_same_failure))
		return judge_run(question, mix, PURPOSE_PIN);
	return TRUE;
}

gboolean remedy_try(Finding *finding, RemedyState *state)
{
	Mix *pinned;

	if (!pin_back(finding, &pinned))
		return FALSE;
	*state = REMEDY_UNTESTABLE;
	if (!pinned || pinned == finding->question.bad)
		return TRUE;
	finding->pinned = pinned;
	return judge_remedy(&finding->question, pinned, state);
}

gboolean remedy_drop_needless(Search *search)
{
	Findings *findings = search->findings;

	/* The last cause is needed: without its pin is where it was found. */
	for (guint left = findings->causes->len - 1; left > 0; left--) {
		const Finding *finding = findings->causes->pdata[left - 1];
		Mix *unpinned = finding->question.bad;
		g_autoptr(GArray) slots = mix_differences(unpinned, finding->pinned);
		Mix *without = pool_blend(search->pool, findings->remedy, unpinned,
					  (guint *)slots->data, slots->len);
		Side side;

		if (!judge_settle(&finding->question, without, PURPOSE_PIN, &side))
			return FALSE;
		if (side == SIDE_BEFORE && without != findings->remedy) {
			findings->remedy = without;
			g_ptr_array_remove_index(findings->causes, left - 1);
		}
	}
	return TRUE;
}

/* A companion that the bad end lacks is only there for as long as something requires it. */
static gboolean is_essential(const Search *search, guint slot)
{
	const GPtrArray *causes = search->findings->causes;

	for (guint i = 0; i < causes->len; i++) {
		const Finding *finding = causes->pdata[i];
		const Edge *pinned = finding->edges->pdata[0];

		if (slot == pinned->lead ||
		    (finding_blames(finding, slot) && mix_pin(search->bad, slot)))
			return TRUE;
	}
	return FALSE;
}

gboolean remedy_drop_leftovers(Search *search)
{
	Findings *findings = search->findings;
	Pair pair = { search->bad, findings->remedy };
	g_autoptr(GArray) slots = mix_differences(pair.before, pair.after);
	g_autoptr(GArray) essential = g_array_new(FALSE, FALSE, sizeof(guint));
	Side side;

	for (guint i = 0; i < slots->len; i++) {
		if (is_essential(search, g_array_index(slots, guint, i)))
			g_array_append_val(essential, g_array_index(slots, guint, i));
	}
	if (essential->len == slots->len)
		return TRUE;

	const Question *question = &((const Finding *)findings->causes->pdata[0])->question;
	const Changes *changes = changes_between(question, pair);
	if (!changes)
		return FALSE;

	Mix *lean = changes_make(changes, search->pool, essential);
	if (!judge_settle(question, lean, PURPOSE_PIN, &side))
		return FALSE;
	if (side == SIDE_BEFORE)
		findings->remedy = lean;
	return TRUE;
}
