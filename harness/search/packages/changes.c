#include "search/packages/changes.h"

#include "model/requirement.h"
#include "search/ask.h"

enum {
	NO_CHANGE = -1
};

/* The changes by rank, before they are put in their final order. */
typedef struct {
	Pair pair;
	const MixTable *mixes;
	GArray *ranked;
	guint id_count;
	int *position; /* by id */
	guint8 *forces;
} Graph;

static void graph_clear(Graph *graph)
{
	g_array_unref(graph->ranked);
	g_free(graph->position);
	g_free(graph->forces);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

static guint8 *edge(const Graph *graph, guint from, guint to)
{
	return &graph->forces[(size_t)from * graph->ranked->len + to];
}

/* What pip's package requires may come from conda, under another name. */
static gboolean find_required(const Graph *graph, const Package *package,
			      const Requirement *requirement, const Candidate *home, guint *id)
{
	if (package->kind == KIND_BUILD)
		return mixes_find_id(graph->mixes, KIND_BUILD, requirement->name, id);
	if (requirement->conda)
		return mixes_find_id(graph->mixes, KIND_CONDA, requirement->name, id);
	if (mixes_find_id(graph->mixes, KIND_PYPI, requirement->name, id) && mix_pin(home, *id))
		return TRUE;
	for (*id = 0; *id < mix_size(home); ++*id) {
		if (mix_pin(home, *id) && package_provides(mix_pin(home, *id), requirement->name))
			return TRUE;
	}
	return FALSE;
}

/* Links a change to those that its package, as the side `home` has it, needs to be on that side. */
static void link_requirements(Graph *graph, guint change, const Candidate *home,
			      const Candidate *away)
{
	const Package *package = mix_pin(home, g_array_index(graph->ranked, Ranked, change).id);

	for (guint i = 0; package && package->dependencies && i < package->dependencies->len; i++) {
		const Requirement *requirement = package->dependencies->pdata[i];
		guint id;

		if (!find_required(graph, package, requirement, home, &id) ||
		    id >= graph->id_count || graph->position[id] == NO_CHANGE)
			continue;
		if (!requirement_admits(requirement, mix_pin(home, id)) ||
		    requirement_admits(requirement, mix_pin(away, id)))
			continue;

		guint needed = (guint)graph->position[id];
		if (home == graph->pair.after)
			*edge(graph, change, needed) = TRUE;
		else
			*edge(graph, needed, change) = TRUE;
	}
}

static void close_transitively(Graph *graph)
{
	guint count = graph->ranked->len;

	for (guint via = 0; via < count; via++) {
		for (guint from = 0; from < count; from++) {
			if (from == via || !*edge(graph, from, via))
				continue;
			for (guint to = 0; to < count; to++)
				*edge(graph, from, to) |= *edge(graph, via, to);
		}
	}
}

static Graph graph_new(const Question *question, Pair pair)
{
	Graph graph = {
		.pair = pair,
		.mixes = question->search->mixes,
		.ranked = rank_changes(question, pair),
		.id_count = MAX(mix_size(pair.before), mix_size(pair.after)),
	};
	guint count = graph.ranked->len;

	graph.position = g_new(int, graph.id_count);
	graph.forces = g_new0(guint8, (size_t)count * count);
	for (guint id = 0; id < graph.id_count; id++)
		graph.position[id] = NO_CHANGE;
	for (guint i = 0; i < count; i++)
		graph.position[g_array_index(graph.ranked, Ranked, i).id] = (int)i;
	for (guint i = 0; i < count; i++) {
		*edge(&graph, i, i) = TRUE;
		link_requirements(&graph, i, pair.after, pair.before);
		link_requirements(&graph, i, pair.before, pair.after);
	}
	close_transitively(&graph);
	return graph;
}

/* The best-ranked change that `change` forces, and that itself forces no other unplaced unit. */
static guint first_ready(const Graph *graph, const guint8 *placed, guint change)
{
	guint other = 0;

	while (other < graph->ranked->len) {
		if (!placed[other] && *edge(graph, change, other) && !*edge(graph, other, change)) {
			change = other;
			other = 0;
		} else {
			other++;
		}
	}
	return change;
}

/* Fills `order` with positions in the graph, and marks the units. */
static void arrange(const Graph *graph, Changes *changes, guint *order)
{
	g_autofree guint8 *placed = g_new0(guint8, changes->count);
	guint next = 0;

	for (guint wanted = 0; wanted < changes->count; wanted++) {
		while (!placed[wanted]) {
			guint ready = first_ready(graph, placed, wanted);

			for (guint member = 0; member < changes->count; member++) {
				if (!placed[member] && *edge(graph, ready, member)) {
					placed[member] = TRUE;
					order[next++] = member;
				}
			}
			changes->unit_start[++changes->units] = next;
		}
	}
}

static Changes *changes_new(const Question *question, Pair pair)
{
	g_auto(Graph) graph = graph_new(question, pair);
	guint count = graph.ranked->len;
	g_autofree guint *order = g_new0(guint, count);
	Changes *changes = g_new0(Changes, 1);

	changes->pair = pair;
	changes->count = count;
	changes->ranked = g_new(Ranked, count);
	changes->forces = g_new(guint8, (size_t)count * count);
	changes->unit_start = g_new0(guint, count + 1);
	arrange(&graph, changes, order);
	for (guint i = 0; i < count; i++) {
		changes->ranked[i] = g_array_index(graph.ranked, Ranked, order[i]);
		for (guint j = 0; j < count; j++)
			changes->forces[(size_t)i * count + j] = *edge(&graph, order[i], order[j]);
	}
	return changes;
}

const Changes *changes_between(const Question *question, Pair pair)
{
	Search *search = question->search;
	g_autofree char *key =
		g_strdup_printf("%u %u %s", pair.before->serial, pair.after->serial,
				search->focus.signature ? search->focus.signature : "");
	Changes *changes = g_hash_table_lookup(search->changes, key);

	if (changes)
		return changes;
	if (mix_distance(pair.before, pair.after) > 1 &&
	    ask_descriptions(search, pair) == STEP_WAITING)
		return NULL;
	changes = changes_new(question, pair);
	g_hash_table_insert(search->changes, g_steal_pointer(&key), changes);
	return changes;
}

void changes_free(Changes *changes)
{
	g_free(changes->ranked);
	g_free(changes->forces);
	g_free(changes->unit_start);
	g_free(changes);
}

double changes_unit_weight(const Changes *changes, guint unit)
{
	double weight = 0;

	for (guint i = changes->unit_start[unit]; i < changes->unit_start[unit + 1]; i++)
		weight += changes->ranked[i].weight;
	return weight;
}

static gboolean contains(const GArray *ids, guint id)
{
	for (guint i = 0; i < ids->len; i++) {
		if (g_array_index(ids, guint, i) == id)
			return TRUE;
	}
	return FALSE;
}

static Candidate *blend_closure(const Changes *changes, MixTable *mixes, const GArray *ids,
				gboolean undo)
{
	size_t count = changes->count;
	g_autofree guint8 *included = g_new0(guint8, count);
	g_autoptr(GArray) closure = g_array_new(FALSE, FALSE, sizeof(guint));

	for (size_t i = 0; i < count; i++) {
		if (!contains(ids, changes->ranked[i].id))
			continue;
		for (size_t j = 0; j < count; j++)
			included[j] |= changes->forces[undo ? j * count + i : i * count + j];
	}
	for (size_t i = 0; i < count; i++) {
		if (included[i])
			g_array_append_val(closure, changes->ranked[i].id);
	}
	if (undo)
		return mixes_blend(mixes, changes->pair.after, changes->pair.before, closure);
	return mixes_blend(mixes, changes->pair.before, changes->pair.after, closure);
}

Candidate *changes_make(const Changes *changes, MixTable *mixes, const GArray *ids)
{
	return blend_closure(changes, mixes, ids, FALSE);
}

Candidate *changes_undo(const Changes *changes, MixTable *mixes, const GArray *ids)
{
	return blend_closure(changes, mixes, ids, TRUE);
}

GArray *changes_ids(const Changes *changes, guint first, guint end)
{
	GArray *ids = g_array_new(FALSE, FALSE, sizeof(guint));

	for (guint i = changes->unit_start[first]; i < changes->unit_start[end]; i++)
		g_array_append_val(ids, changes->ranked[i].id);
	return ids;
}
