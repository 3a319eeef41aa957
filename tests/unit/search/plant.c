#include "plant.h"

#include <math.h>

enum {
	TRIES = 200,
	SEED_STRIDE = 1000003
};

static int between(World *world, int lowest, int highest)
{
	return g_rand_int_range(world->random, lowest, highest + 1);
}

static Fault *fault_at(const World *world, guint index)
{
	return &g_array_index(world->faults, Fault, index);
}

static gboolean is_involved(const World *world, guint project)
{
	for (guint i = 0; i < world->faults->len; i++) {
		for (guint j = 0; j < fault_at(world, i)->count; j++) {
			if (fault_at(world, i)->ranges[j].project == project)
				return TRUE;
		}
	}
	return FALSE;
}

/* A project with at least `steps` releases after the good one, up to the bad one. */
static gboolean pick(World *world, gboolean imported, int steps, guint *index)
{
	for (int i = 0; i < TRIES; i++) {
		*index = (guint)between(world, 0, (int)world->projects->len - 1);

		const Project *project = world_project(world, *index);
		if (project->imported == imported && project->bad - project->good >= steps &&
		    !is_involved(world, *index))
			return TRUE;
	}
	return FALSE;
}

static Range from_some_release(World *world, guint index, int spared)
{
	const Project *project = world_project(world, index);

	return (Range){ index, between(world, project->good + 1 + spared, project->bad), G_MAXINT };
}

static gboolean add_cause(World *world, guint culprits, gboolean imported, int spared,
			  const char *signature)
{
	Fault empty = { .signature = signature, .raised_by = ABSENT, .is_cause = TRUE };

	g_array_append_val(world->faults, empty);
	for (guint i = 0; i < culprits; i++) {
		Fault *fault = fault_at(world, world->faults->len - 1);
		guint index;

		if (!pick(world, imported, 1 + spared, &index))
			return FALSE;
		fault->ranges[fault->count++] = from_some_release(world, index, spared);
	}
	return TRUE;
}

static gboolean plant_raises(World *world)
{
	if (!add_cause(world, 1, TRUE, 0, "TypeError: cannot convert"))
		return FALSE;
	fault_at(world, 0)->raised_by = (int)fault_at(world, 0)->ranges[0].project;
	return TRUE;
}

static gboolean plant_silent(World *world)
{
	return add_cause(world, 1, TRUE, 0, "AssertionError: wrong");
}

static gboolean plant_misleading(World *world)
{
	guint innocent;

	if (!plant_silent(world) || !pick(world, TRUE, 1, &innocent))
		return FALSE;
	fault_at(world, 0)->raised_by = (int)innocent;
	return TRUE;
}

static gboolean plant_unimported(World *world)
{
	return add_cause(world, 1, FALSE, 0, "AssertionError: wrong");
}

static gboolean plant_pair(World *world)
{
	return add_cause(world, 2, TRUE, 0, "AssertionError: wrong");
}

static gboolean plant_triple(World *world)
{
	return add_cause(world, 3, TRUE, 0, "AssertionError: wrong");
}

static gboolean plant_two_causes(World *world)
{
	gboolean alike = g_rand_boolean(world->random);

	return plant_silent(world) &&
	       add_cause(world, 1, TRUE, 0, alike ? "AssertionError: wrong" : "KeyError: 'layout'");
}

static void add_obstacle(World *world, const char *signature, Range first, const Range *second)
{
	Fault fault = { { first }, 1, signature, (int)first.project, FALSE, NULL };

	if (second)
		fault.ranges[fault.count++] = *second;
	g_array_prepend_val(world->faults, fault);
}

static gboolean plant_undeclared(World *world)
{
	guint neighbour;

	if (!plant_raises(world) || !pick(world, TRUE, 1, &neighbour))
		return FALSE;

	Range too_old = { neighbour, 0, from_some_release(world, neighbour, 0).lowest - 1 };
	add_obstacle(world, "ImportError: no tensor", fault_at(world, 0)->ranges[0], &too_old);
	return TRUE;
}

/* Some releases before the first bad one fail in another way, or cannot be installed. */
static gboolean plant_obstacle(World *world, const char *signature)
{
	if (!add_cause(world, 1, TRUE, 1, "TypeError: cannot convert"))
		return FALSE;

	Range range = fault_at(world, 0)->ranges[0];
	range.highest =
		between(world, world_project(world, range.project)->good + 1, range.lowest - 1);
	range.lowest = between(world, world_project(world, range.project)->good + 1, range.highest);
	add_obstacle(world, signature, range, NULL);
	return TRUE;
}

static gboolean plant_decoy(World *world)
{
	return plant_obstacle(world, "OSError: data file missing");
}

static gboolean plant_uninstallable(World *world)
{
	return plant_obstacle(world, NULL);
}

static gboolean has_dependents(const World *world, guint index)
{
	for (guint i = index + 1; i < world->projects->len; i++) {
		const GArray *needs = world_project(world, i)->needs->pdata[0];

		for (guint j = 0; j < needs->len; j++) {
			if (g_array_index(needs, Range, j).project == index)
				return TRUE;
		}
	}
	return FALSE;
}

/* The culprit is one that can change by itself, since nothing needs it. */
static Project *plant_at_top(World *world)
{
	if (!plant_silent(world))
		return NULL;

	guint index = fault_at(world, 0)->ranges[0].project;
	return has_dependents(world, index) ? NULL : world_project(world, index);
}

static gboolean plant_added(World *world)
{
	Project *project = plant_at_top(world);

	if (project) {
		project->good = ABSENT;
		fault_at(world, 0)->ranges[0].lowest = 0;
	}
	return project != NULL;
}

static gboolean plant_removed(World *world)
{
	Project *project = plant_at_top(world);

	if (project) {
		project->bad = ABSENT;
		fault_at(world, 0)->ranges[0].lowest = fault_at(world, 0)->ranges[0].highest =
			ABSENT;
	}
	return project != NULL;
}

/* The whole environment goes back in time. */
static gboolean plant_downgrade(World *world)
{
	if (!plant_silent(world))
		return FALSE;

	Range *range = &fault_at(world, 0)->ranges[0];
	*range = (Range){ range->project, 0, range->lowest - 1 };
	for (guint i = 0; i < world->projects->len; i++) {
		Project *project = world_project(world, i);
		int older = project->good;

		project->good = project->bad;
		project->bad = older;
	}
	return TRUE;
}

/* A release comes to import what could not be installed here. The user's own ends both pass. */
static gboolean plant_needs_lost_pin(World *world)
{
	if (!add_cause(world, 1, TRUE, 0, "ModuleNotFoundError: No module named 'gi'"))
		return FALSE;
	world->lost = "pygobject";
	fault_at(world, 0)->missing_module = "gi";
	fault_at(world, 0)->is_cause = FALSE;
	return TRUE;
}

static gboolean plant_beside_lost_pin(World *world)
{
	world->lost = "pygobject";
	return plant_raises(world);
}

static gboolean plant_flaky(World *world)
{
	world->healthy_failure_rate = g_rand_double_range(world->random, 0.03, 0.35);
	return plant_silent(world);
}

static gboolean plant_intermittent(World *world)
{
	world->faulty_failure_rate = g_rand_double_range(world->random, 0.4, 0.95);
	return plant_silent(world);
}

static gboolean plant_noisy_both_ways(World *world)
{
	world->healthy_failure_rate = g_rand_double_range(world->random, 0.02, 0.15);
	world->faulty_failure_rate = g_rand_double_range(world->random, 0.7, 0.95);
	return plant_silent(world);
}

static gboolean plant_no_culprit(World *world)
{
	world->healthy_failure_rate = g_rand_double_range(world->random, 0.1, 0.6);
	return TRUE;
}

/* From any run of a usual search, for a moment, for a while, or for good. */
static void add_drift(World *world, const char *signature)
{
	int longest[] = { 3, 12, 40, G_MAXINT - 1 };

	world->drift.start = (guint)between(world, 1, 24);
	world->drift.length = (guint)between(world, 1, longest[between(world, 0, 3)]);
	world->drift.signature = signature;
}

static gboolean plant_some_cause(World *world)
{
	gboolean (*const plants[])(World *) = { plant_silent, plant_silent, plant_pair,
						plant_two_causes, plant_undeclared };

	return plants[between(world, 0, G_N_ELEMENTS(plants) - 1)](world);
}

static gboolean plant_outage_alike(World *world)
{
	if (!plant_some_cause(world))
		return FALSE;
	add_drift(world, fault_at(world, world->faults->len - 1)->signature);
	return TRUE;
}

static gboolean plant_outage_unlike(World *world)
{
	add_drift(world, "ConnectionError: refused");
	return plant_some_cause(world);
}

static gboolean plant_outage_alone(World *world)
{
	add_drift(world, "ConnectionError: refused");
	world->drift.start = (guint)between(world, 1, 4);
	return TRUE;
}

static gboolean plant_outage_and_flaky(World *world)
{
	add_drift(world, "AssertionError: wrong");
	return plant_flaky(world);
}

/* Some releases cost a little more, which a slower machine may lift over the limit. */
static gboolean plant_slowing(World *world)
{
	if (!plant_silent(world))
		return FALSE;
	for (int i = 0; i < 3; i++) {
		guint index;

		if (!pick(world, TRUE, 1, &index))
			return FALSE;

		Range range = from_some_release(world, index, 0);
		g_array_append_val(world->costs, range);
	}
	add_drift(world, NULL);
	world->slower = 2;
	world->drift.slowness = g_rand_double_range(world->random, 1, 4);
	world->drift.creep = g_rand_boolean(world->random) ? 0.02 : 0;
	return TRUE;
}

const Planting plantings[] = {
	{ "raises", plant_raises, CLIMATE_CLEAN, 13 },
	{ "silent", plant_silent, CLIMATE_CLEAN, 18 },
	{ "misleading", plant_misleading, CLIMATE_CLEAN, 19 },
	{ "unimported", plant_unimported, CLIMATE_CLEAN, 22 },
	{ "pair", plant_pair, CLIMATE_CLEAN, 30 },
	{ "triple", plant_triple, CLIMATE_CLEAN, 40 },
	{ "two-causes", plant_two_causes, CLIMATE_CLEAN, 35 },
	{ "undeclared", plant_undeclared, CLIMATE_CLEAN, 25 },
	{ "decoy", plant_decoy, CLIMATE_CLEAN, 21 },
	{ "uninstallable", plant_uninstallable, CLIMATE_CLEAN, 18 },
	{ "added", plant_added, CLIMATE_CLEAN, 14 },
	{ "removed", plant_removed, CLIMATE_CLEAN, 14 },
	{ "downgrade", plant_downgrade, CLIMATE_CLEAN, 18 },
	{ "needs-lost-pin", plant_needs_lost_pin, CLIMATE_CLEAN, 17 },
	{ "beside-lost-pin", plant_beside_lost_pin, CLIMATE_CLEAN, 13 },
	{ "flaky", plant_flaky, CLIMATE_NOISY, 60 },
	{ "intermittent", plant_intermittent, CLIMATE_NOISY, 78 },
	{ "noisy-both-ways", plant_noisy_both_ways, CLIMATE_NOISY, 85 },
	{ "no-culprit", plant_no_culprit, CLIMATE_NOISY, 60 },
	{ "outage-alike", plant_outage_alike, CLIMATE_DRIFTING, 40 },
	{ "outage-unlike", plant_outage_unlike, CLIMATE_DRIFTING, 36 },
	{ "outage-alone", plant_outage_alone, CLIMATE_DRIFTING, 35 },
	{ "outage-and-flaky", plant_outage_and_flaky, CLIMATE_DRIFTING, 67 },
	{ "slowing", plant_slowing, CLIMATE_DRIFTING, 33 },
	{ NULL, NULL, CLIMATE_CLEAN, 0 },
};

World *plant_world(const char *kind, guint32 seed)
{
	const Planting *planting = plantings;

	while (strcmp(planting->name, kind) != 0)
		planting++;
	for (seed += g_str_hash(kind);; seed += SEED_STRIDE) {
		g_autoptr(World) world = world_new(seed);

		if (planting->plant(world))
			return g_steal_pointer(&world);
	}
}

static gboolean is_within(Range range, const Package *package)
{
	return range.lowest <= position_of(package) && position_of(package) <= range.highest;
}

/* Marks the planted culprits whose boundary the change crosses, and says if there was one. */
static gboolean mark_crossed(const World *world, const Change *change, guint *found)
{
	gboolean crossed = FALSE;

	for (guint i = 0; i < world->faults->len; i++) {
		const Fault *fault = fault_at(world, i);

		for (guint j = 0; fault->is_cause && j < fault->count; j++) {
			Range range = fault->ranges[j];

			if (range.project != project_of(change_subject(change)) ||
			    is_within(range, change->from) || !is_within(range, change->to))
				continue;
			found[i] |= 1U << j;
			crossed = TRUE;
		}
	}
	return crossed;
}

/* Each culprit, or something that cannot move apart from it, must cross a planted boundary. */
static gboolean is_just(const World *world, const Cause *cause, guint *found)
{
	gboolean group_is_guilty = TRUE;

	for (guint i = 0; i < cause->blames->len; i++) {
		const Blame *blame = cause->blames->pdata[i];

		if (!blame->coupled && !group_is_guilty)
			return FALSE;
		group_is_guilty = mark_crossed(world, blame->change, found) ||
				  (blame->coupled && group_is_guilty);
	}
	return group_is_guilty;
}

/* A culprit that another forces to move is rightly reported, though only as context. */
static void mark_forced(const World *world, const Cause *cause, guint *found)
{
	for (guint i = 0; i < cause->context->len; i++)
		mark_crossed(world, cause->context->pdata[i], found);
}

static gboolean pins_work(World *world, const Bisection *result)
{
	g_autoptr(Manifest) bad = world_end(world, TRUE);
	g_autofree int *positions = world_positions(world, bad);

	for (guint i = 0; i < result->pins->len; i++) {
		const Change *pin = result->pins->pdata[i];

		positions[project_of(change_subject(pin))] = position_of(pin->to);
	}
	return result->pins_verified && !world_fault(world, positions);
}

static gboolean has_cause(const World *world)
{
	for (guint i = 0; i < world->faults->len; i++) {
		if (fault_at(world, i)->is_cause)
			return TRUE;
	}
	return FALSE;
}

Answer plant_judge(World *world, const Bisection *result)
{
	g_autofree guint *found = g_new0(guint, world->faults->len + 1);
	gboolean complete = TRUE;

	for (guint i = 0; i < result->causes->len; i++) {
		if (!is_just(world, result->causes->pdata[i], found))
			return ANSWER_WRONG;
		mark_forced(world, result->causes->pdata[i], found);
	}
	if (!has_cause(world))
		return result->verdict == VERDICT_GOOD_FAILS ? ANSWER_MISSED : ANSWER_RIGHT;

	for (guint i = 0; i < world->faults->len; i++) {
		if (fault_at(world, i)->is_cause)
			complete &= found[i] == (1U << fault_at(world, i)->count) - 1;
	}
	return complete && pins_work(world, result) ? ANSWER_RIGHT : ANSWER_MISSED;
}

double plant_information_bound(const World *world)
{
	double boundaries = 0;
	double culprits = 0;

	for (guint i = 0; i < world->projects->len; i++) {
		const Project *project = world_project(world, i);
		gboolean comes_or_goes = project->good == ABSENT || project->bad == ABSENT;

		boundaries += comes_or_goes ? 1 : ABS(project->bad - project->good);
	}
	for (guint i = 0; i < world->faults->len; i++)
		culprits += fault_at(world, i)->is_cause ? fault_at(world, i)->count : 0;
	/* The culprits are a set, so their order carries no information. */
	return 2 + culprits * log2(boundaries) - log2(tgamma(culprits + 1));
}
