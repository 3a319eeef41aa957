/* Resuming after any number of runs gives the answer that an unbroken search gives. */
#include "plant.h"

enum {
	SEEDS = 2,
	/* A longer search is interrupted at this many points, spread evenly. */
	MOST_INTERRUPTIONS = 8
};

/* Answers a run from the journal, or else makes it. FALSE if it would be one too many. */
static gboolean answer_run(World *world, Search *search, const Request *request,
			   GHashTable *journal, guint limit)
{
	g_autofree char *hash = manifest_hash(request->manifest);
	g_autofree char *key = g_strdup_printf("%s %d %u", hash, request->script, request->repeat);
	const Outcome *known = g_hash_table_lookup(journal, key);

	if (known) {
		search_recall_run(search, request, known);
		return TRUE;
	}
	if (g_hash_table_size(journal) >= limit)
		return FALSE;
	world_answer(world, search, request);

	const GPtrArray *trials = search_trials(search);
	const Trial *latest = trials->pdata[trials->len - 1];
	g_hash_table_insert(journal, g_steal_pointer(&key), outcome_ref(latest->outcome));
	return TRUE;
}

/* A new search, as a new command makes it. NULL if the journal reaches `limit` runs first. */
static Bisection *play(World *world, guint width, GHashTable *journal, guint limit)
{
	g_autoptr(Manifest) good = world_end(world, FALSE);
	g_autoptr(Manifest) bad = world_end(world, TRUE);
	const SearchOptions options = { .good = good, .bad = bad, .width = width };
	g_autoptr(Search) search = search_new(&options);

	for (;;) {
		g_autoptr(GPtrArray) requests = search_next(search);
		const Request *request = requests->len > 0 ? requests->pdata[0] : NULL;

		if (!request)
			return search_result(search);
		if (request->kind != REQUEST_RUN)
			world_answer(world, search, request);
		else if (!answer_run(world, search, request, journal, limit))
			return NULL;
	}
}

static void append_change(GString *text, const Change *change)
{
	g_string_append_printf(text, " %s %d %d", change_subject(change)->name,
			       position_of(change->from), position_of(change->to));
}

static char *tell_answer(const Bisection *result)
{
	GString *text = g_string_new(verdict_name(result->verdict));

	g_string_append_printf(text, " after %u runs: %s", result->runs,
			       result->reason ? result->reason : "");
	for (guint i = 0; i < result->causes->len; i++) {
		const Cause *cause = result->causes->pdata[i];

		g_string_append_printf(text, "; cause at %.9f", cause->confidence);
		for (guint j = 0; j < cause->blames->len; j++)
			append_change(text, ((const Blame *)cause->blames->pdata[j])->change);
	}
	g_string_append(text, result->pins_verified ? "; verified pins" : "; pins");
	for (guint i = 0; i < result->pins->len; i++)
		append_change(text, result->pins->pdata[i]);
	return g_string_free(text, FALSE);
}

/* Sets `runs` to the size of the journal at the end. */
static char *answer_if_interrupted(const char *kind, guint seed, guint after, guint *runs)
{
	g_autoptr(World) world = plant_world(kind, seed);
	g_autoptr(GHashTable) journal = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							      (GDestroyNotify)outcome_unref);
	guint width = seed % 2 ? 3 : 1;
	g_autoptr(Bisection) first = play(world, width, journal, after);
	g_autoptr(Bisection) resumed =
		after == G_MAXUINT ? NULL : play(world, width, journal, G_MAXUINT);

	*runs = g_hash_table_size(journal);
	return tell_answer(resumed ? resumed : first);
}

static void test_resume(const void *kind)
{
	for (guint seed = 0; seed < SEEDS; seed++) {
		guint runs;
		g_autofree char *unbroken = answer_if_interrupted(kind, seed, G_MAXUINT, &runs);
		guint stride = 1 + runs / MOST_INTERRUPTIONS;

		/* From the end, since a search that has ended may be resumed too. */
		for (int after = (int)runs; after >= 0; after -= (int)stride) {
			guint all;
			g_autofree char *resumed =
				answer_if_interrupted(kind, seed, (guint)after, &all);

			g_assert_cmpstr(resumed, ==, unbroken);
			g_assert_cmpuint(all, ==, runs);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (const Planting *planting = plantings; planting->name; planting++) {
		g_autofree char *path = g_strconcat("/search/resume/", planting->name, NULL);

		g_test_add_data_func(path, planting->name, test_resume);
	}
	return g_test_run();
}
