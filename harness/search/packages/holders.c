#include "search/packages/holders.h"

#include "model/requirement.h"
#include "search/packages/releases.h"

/* NULL also for a requirement that its own side breaks, since that is waived. */
static const Requirement *find_hold(const Candidate *side, guint holder, guint id)
{
	const Package *held = mix_pin(side, id);
	const Package *by = mix_pin(side, holder);
	const Requirement *need =
		by && by->kind == held->kind ? package_requirement_of(by, held->name) : NULL;

	return need && requirement_admits(need, held) ? need : NULL;
}

Step holders_list(Search *search, const Changes *changes, guint id, GArray *holders)
{
	Pair pair = changes->pair;

	for (guint i = 0; i < changes->count; i++) {
		guint holder = changes->ranked[i].id;
		const Package *from = mix_pin(pair.before, holder);
		const Package *to = mix_pin(pair.after, holder);
		g_autoptr(GPtrArray) between = NULL;

		if (!releases_exist(from, to) || !find_hold(pair.before, holder, id) ||
		    !find_hold(pair.after, holder, id))
			continue;
		if (releases_between(search, holder, from, to, &between) == STEP_WAITING)
			return STEP_WAITING;
		if (between->len == 0)
			g_array_append_val(holders, holder);
	}
	return STEP_DONE;
}

char *holders_veto(Pair pair, const GArray *holders, guint id, const Package *release)
{
	for (guint i = 0; i < holders->len; i++) {
		guint holder = g_array_index(holders, guint, i);
		const Package *from = mix_pin(pair.before, holder);

		if (!requirement_admits(find_hold(pair.before, holder, id), release) &&
		    !requirement_admits(find_hold(pair.after, holder, id), release))
			return g_strdup_printf("neither %s %s nor %s allows it", from->name,
					       from->version, mix_pin(pair.after, holder)->version);
	}
	return NULL;
}
