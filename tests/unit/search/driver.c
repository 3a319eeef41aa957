/* Answers a search's requests from a world, as the workflow does from uv and real runs. */
#include "world.h"

enum {
	MOST_RESOLVER_PASSES = 200
};

static gboolean admits(Range range, int position)
{
	return position == ABSENT || (range.lowest <= position && position <= range.highest);
}

/* Mends one broken requirement by a step in the direction of the move. FALSE if it cannot. */
static gboolean mend(const World *world, int *positions, const gboolean *pinned, guint dependent,
		     Range range, int direction)
{
	gboolean dependency_lags = (positions[range.project] < range.lowest) == (direction > 0);
	guint mover = dependency_lags ? range.project : dependent;

	positions[mover] += direction;
	return !pinned[mover] && positions[mover] >= 0 &&
	       positions[mover] < project_releases(world_project(world, mover));
}

static gboolean resolve(const World *world, int *positions, const gboolean *pinned, int direction)
{
	gboolean solved = FALSE;

	for (int pass = 0; pass < MOST_RESOLVER_PASSES && !solved; pass++) {
		solved = TRUE;
		for (guint i = 0; i < world->projects->len; i++) {
			if (positions[i] == ABSENT)
				continue;

			const GArray *needs = world_project(world, i)->needs->pdata[positions[i]];
			for (guint j = 0; j < needs->len; j++) {
				Range range = g_array_index(needs, Range, j);

				if (admits(range, positions[range.project]))
					continue;
				if (!mend(world, positions, pinned, i, range, direction))
					return FALSE;
				solved = FALSE;
				break;
			}
		}
	}
	return solved;
}

static Manifest *move(World *world, const Move *wanted)
{
	g_autofree int *positions = world_positions(world, wanted->from);
	g_autofree gboolean *pinned = g_new0(gboolean, world->projects->len);
	const Package *lead = wanted->pins->pdata[0];
	int now = positions[project_of(lead)];
	int direction = now != ABSENT && position_of(lead) > now ? 1 : -1;

	for (guint i = 0; i < wanted->pins->len; i++) {
		const Package *pin = wanted->pins->pdata[i];

		positions[project_of(pin)] = position_of(pin);
		pinned[project_of(pin)] = TRUE;
	}
	return resolve(world, positions, pinned, direction) ? world_manifest(world, positions)
							    : NULL;
}

static GStrv imported_names(const World *world)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (guint i = 0; i < world->projects->len; i++) {
		if (world_project(world, i)->imported)
			g_strv_builder_add(names, world_project(world, i)->name);
	}
	return g_strv_builder_end(names);
}

/* A failure by chance looks just like the cause, which is the hardest kind to tell from it. */
static const Fault *failure_of(World *world, const Fault *fault, Script script)
{
	static const Fault no_cause = { .signature = "AssertionError: wrong", .raised_by = ABSENT };
	double luck = g_rand_double(world->random);

	if (fault && !fault->is_cause)
		return fault;
	if (script == SCRIPT_TWIN)
		return NULL;
	if (fault)
		return luck < world->faulty_failure_rate ? fault : NULL;
	if (luck >= world->healthy_failure_rate)
		return NULL;
	return world->faults->len > 0 ? &g_array_index(world->faults, Fault, 0) : &no_cause;
}

static char *choose_host(World *world, gboolean fails)
{
	gboolean updated = world->runs_before_update && world->runs > world->runs_before_update;
	int number = 0;

	if (world->hosts == HOSTS_AT_RANDOM)
		number = g_rand_int_range(world->random, 0, 3);
	else if (world->hosts == HOSTS_IN_TURN)
		number = (int)(world->runs % 2);
	else if (world->hosts == HOSTS_BY_OUTCOME)
		number = fails;
	return g_strdup_printf("node %d%s", number, updated ? ", updated" : "");
}

static gboolean is_drifting(const World *world)
{
	const Drift *drift = &world->drift;

	return drift->start && world->runs >= drift->start &&
	       world->runs - drift->start < drift->length;
}

static double time_run(World *world, const int *positions, gboolean faulty)
{
	const Drift *drift = &world->drift;
	double seconds = g_rand_double_range(world->random, 1, 1.1) * (faulty ? 3 : 1);

	for (guint i = 0; i < world->costs->len; i++) {
		Range range = g_array_index(world->costs, Range, i);

		seconds *= admits(range, positions[range.project]) ? 1.05 : 1;
	}
	if (is_drifting(world))
		seconds *= drift->slowness * (1 + drift->creep * (world->runs - drift->start));
	return seconds;
}

static GPtrArray *print_run(World *world, gboolean faulty)
{
	gboolean rounds_up = g_rand_double(world->random) < world->printing.rounding_up;
	g_autofree char *text = g_strdup_printf("minute %u loss 0.%d took 0.%d",
						world->runs / world->printing.runs_a_minute,
						5 + faulty, 1 + rounds_up);
	GPtrArray *readouts = readout_list_new();

	g_ptr_array_add(readouts, readout_new(READOUT_STDOUT));
	readout_add_text(readouts->pdata[0], text);
	return readouts;
}

static Outcome *run(World *world, const Request *request)
{
	g_autofree int *positions = world_positions(world, request->manifest);
	const Fault *fault = failure_of(world, world_fault(world, positions), request->script);

	if (fault && !fault->signature)
		return outcome_new_untestable("no wheel");

	const Fault outage = { .signature = world->drift.signature, .raised_by = ABSENT };
	world->runs++;
	if (is_drifting(world) && outage.signature)
		fault = &outage;

	Outcome *outcome = outcome_new(fault && !world->slower ? STATUS_FAIL : STATUS_PASS);
	if (world->printing.runs_a_minute) {
		outcome->status = STATUS_PASS;
		outcome->readouts = print_run(world, fault != NULL);
		fault = NULL;
	}
	if (world->slower) {
		outcome->seconds = time_run(world, positions, fault != NULL);
		fault = NULL;
	}
	outcome->host_hash = choose_host(world, fault != NULL);
	outcome->loaded = imported_names(world);
	if (fault) {
		outcome->signature = g_strdup(fault->signature);
		outcome->missing_module = g_strdup(fault->missing_module);
	}
	if (fault && fault->raised_by != ABSENT)
		outcome->traceback =
			g_strsplit(world_project(world, fault->raised_by)->name, " ", 1);
	return outcome;
}

static GPtrArray *list_releases(const World *world, const Package *package)
{
	const Project *project = world_project(world, project_of(package));
	GPtrArray *releases = g_ptr_array_new_with_free_func((GDestroyNotify)release_free);

	for (int i = 0; i < project_releases(project); i++) {
		g_autofree char *version = g_strdup_printf("1.%d", i);
		double day = g_array_index(project->days, double, i);

		g_ptr_array_add(releases, release_new(version, 1 + (gint64)(day * 1e8), FALSE));
	}
	return releases;
}

void world_answer(World *world, Search *search, const Request *request)
{
	if (request->kind == REQUEST_RUN) {
		g_autoptr(Outcome) outcome = run(world, request);

		search_answer_run(search, request, outcome);
	} else if (request->kind == REQUEST_RELEASES) {
		g_autoptr(GPtrArray) releases = list_releases(world, request->package);

		search_answer_list(search, request, releases);
	} else {
		/* Every package of a world comes described, and a world has no history. */
		g_assert_cmpint(request->kind, ==, REQUEST_MOVE);
		g_autoptr(Manifest) moved = move(world, &request->move);

		search_answer_manifest(search, request, moved, "no solution");
	}
}

/* Answers a run from the journal, or else makes it. FALSE if it would be one too many. */
static gboolean answer_run(World *world, Search *search, const Request *request, guint limit)
{
	g_autofree char *key =
		g_strdup_printf("%u %d %u", request->environment, request->script, request->repeat);
	const Outcome *known = g_hash_table_lookup(world->journal, key);

	if (known) {
		search_recall_run(search, request, known);
		return TRUE;
	}
	if (g_hash_table_size(world->journal) >= limit)
		return FALSE;

	Outcome *outcome = run(world, request);
	g_hash_table_insert(world->journal, g_steal_pointer(&key), outcome);
	search_answer_run(search, request, outcome);
	return TRUE;
}

Bisection *world_resume(World *world, SearchOptions options, guint limit)
{
	g_autoptr(Manifest) good = world_end(world, FALSE);
	g_autoptr(Manifest) bad = world_end(world, TRUE);

	if (world->slower) {
		options.measure = (Measure){ .kind = MEASURE_TIME, .factor = world->slower };
		options.signature = SIGNATURE_SLOWDOWN;
	}
	if (world->printing.runs_a_minute)
		options.measure =
			(Measure){ .kind = MEASURE_OUTPUT, .tolerance = DEFAULT_TOLERANCE };
	options.good = options.good ? options.good : good;
	options.bad = options.bad ? options.bad : bad;

	g_autoptr(Search) search = search_new(&options);
	for (;;) {
		g_autoptr(GPtrArray) requests = search_next(search);
		int count = (int)requests->len;

		if (count == 0)
			return search_result(search);

		int next = world->shuffles_answers ? g_rand_int_range(world->random, 0, count) : 0;
		const Request *request = requests->pdata[next];
		if (request->kind != REQUEST_RUN)
			world_answer(world, search, request);
		else if (!answer_run(world, search, request, limit))
			return NULL;
	}
}

Bisection *world_bisect(World *world, SearchOptions options)
{
	g_hash_table_remove_all(world->journal);
	return world_resume(world, options, G_MAXUINT);
}
