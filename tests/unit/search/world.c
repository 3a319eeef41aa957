#include "world.h"

#include "model/requirement.h"

#include <math.h>

static const double good_day = 0.35;
static const double bad_day = 0.8;

Project *world_project(const World *world, guint index)
{
	return world->projects->pdata[index];
}

int project_releases(const Project *project)
{
	return (int)project->days->len;
}

static double day_of(const Project *project, int release)
{
	return release < project_releases(project) ? g_array_index(project->days, double, release)
						   : 1;
}

static int newest_on(const Project *project, double day)
{
	int release = 0;

	while (release + 1 < project_releases(project) && day_of(project, release + 1) <= day)
		release++;
	return release;
}

static void project_free(Project *project)
{
	g_free(project->name);
	g_array_unref(project->days);
	g_ptr_array_unref(project->needs);
	g_ptr_array_unref(project->packages);
	g_free(project);
}

/* Most projects release rarely, and a few all the time. */
static GArray *random_days(GRand *random)
{
	GArray *days = g_array_new(FALSE, FALSE, sizeof(double));
	double pace = 1 / (1 + 80 * pow(g_rand_double(random), 3));
	double day = 0;

	while (day < 1) {
		g_array_append_val(days, day);
		day -= pace * log(1 - g_rand_double(random));
	}
	return days;
}

static void add_need(Project *project, int release, Range range)
{
	g_array_append_val(project->needs->pdata[release], range);
}

/* Bounds that every day's newest releases keep: a minimum that lags, and sometimes a cap. */
static void add_dependency(World *world, Project *project, guint needed)
{
	const Project *dependency = world_project(world, needed);
	double lag = g_rand_double(world->random);
	gboolean capped = g_rand_double(world->random) < 0.08;

	for (int release = 0; release < project_releases(project); release++) {
		Range range = { needed, newest_on(dependency, day_of(project, release) - lag),
				G_MAXINT };

		if (capped)
			range.highest = newest_on(dependency, day_of(project, release + 1));
		add_need(project, release, range);
	}
}

static void add_project(World *world)
{
	guint index = world->projects->len;
	gboolean in_lock_step = index > 0 && g_rand_double(world->random) < 0.03;
	Project *project = g_new0(Project, 1);

	project->name = g_strdup_printf("p%u", index);
	project->days = in_lock_step ? g_array_ref(world_project(world, index - 1)->days)
				     : random_days(world->random);
	project->needs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	project->packages = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);
	g_ptr_array_set_size(project->packages, project_releases(project));
	for (int release = 0; release < project_releases(project); release++) {
		g_ptr_array_add(project->needs, g_array_new(FALSE, FALSE, sizeof(Range)));
		if (in_lock_step)
			add_need(project, release, (Range){ index - 1, release, release });
	}
	while (index > 0 && g_rand_double(world->random) < 0.68)
		add_dependency(world, project,
			       (guint)(index * pow(g_rand_double(world->random), 3)));
	project->good = newest_on(project, good_day);
	project->bad = newest_on(project, bad_day);
	g_ptr_array_add(world->projects, project);
}

static void import_some(World *world)
{
	int count = (int)world->projects->len;

	for (int tops = g_rand_int_range(world->random, 3, 12); tops > 0; tops--)
		world_project(world, g_rand_int_range(world->random, count / 2, count))->imported =
			TRUE;
	for (int index = count - 1; index >= 0; index--) {
		const Project *project = world_project(world, index);
		const GArray *needs = project->needs->pdata[0];

		for (guint i = 0; project->imported && i < needs->len; i++)
			world_project(world, g_array_index(needs, Range, i).project)->imported =
				TRUE;
	}
}

World *world_new(guint32 seed)
{
	World *world = g_new0(World, 1);

	world->random = g_rand_new_with_seed(seed);
	world->projects = g_ptr_array_new_with_free_func((GDestroyNotify)project_free);
	world->faults = g_array_new(FALSE, TRUE, sizeof(Fault));
	world->journal = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					       (GDestroyNotify)outcome_unref);
	world->costs = g_array_new(FALSE, FALSE, sizeof(Range));
	world->faulty_failure_rate = 1;
	for (int count = g_rand_int_range(world->random, 30, 301); count > 0; count--)
		add_project(world);
	import_some(world);
	return world;
}

void world_free(World *world)
{
	if (!world)
		return;
	g_rand_free(world->random);
	g_ptr_array_unref(world->projects);
	g_array_unref(world->faults);
	g_array_unref(world->costs);
	g_hash_table_unref(world->journal);
	g_free(world);
}

int position_of(const Package *package)
{
	return package ? (int)g_ascii_strtoll(package->version + strlen("1."), NULL, 10) : ABSENT;
}

guint project_of(const Package *package)
{
	return (guint)g_ascii_strtoull(package->name + strlen("p"), NULL, 10);
}

static Requirement *requirement_for(Range range)
{
	Requirement *requirement = g_new0(Requirement, 1);

	requirement->name = g_strdup_printf("p%u", range.project);
	requirement->specifier = g_strdup_printf(">=1.%d,<=1.%d", range.lowest, range.highest);
	return requirement;
}

static Package *package_at(Project *project, int release)
{
	if (project->packages->pdata[release])
		return project->packages->pdata[release];

	const GArray *needs = project->needs->pdata[release];
	g_autofree char *version = g_strdup_printf("1.%d", release);
	Package *package = package_new(KIND_PYPI, project->name, version);

	package->modules = g_strsplit(project->name, " ", 1);
	package->dependencies = g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free);
	for (guint i = 0; i < needs->len; i++)
		g_ptr_array_add(package->dependencies,
				requirement_for(g_array_index(needs, Range, i)));
	project->packages->pdata[release] = package;
	return package;
}

int *world_positions(const World *world, const Manifest *manifest)
{
	int *positions = g_new(int, world->projects->len);

	for (guint i = 0; i < world->projects->len; i++)
		positions[i] = ABSENT;
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		positions[project_of(package)] = position_of(package);
	}
	return positions;
}

Manifest *world_manifest(World *world, const int *positions)
{
	Manifest *manifest = manifest_new();

	for (guint i = 0; i < world->projects->len; i++) {
		if (positions[i] != ABSENT)
			manifest_put(manifest, package_ref(package_at(world_project(world, i),
								      positions[i])));
	}
	return manifest;
}

Manifest *world_end(World *world, gboolean bad)
{
	g_autofree int *positions = g_new(int, world->projects->len);

	for (guint i = 0; i < world->projects->len; i++)
		positions[i] = bad ? world_project(world, i)->bad : world_project(world, i)->good;

	Manifest *end = world_manifest(world, positions);
	g_autoptr(Package) lost = world->lost ? package_new(KIND_PYPI, world->lost, "1") : NULL;
	if (lost)
		manifest_omit(end, lost, OMITTED_UNOBTAINABLE);
	return end;
}

const Fault *world_fault(const World *world, const int *positions)
{
	for (guint i = 0; i < world->faults->len; i++) {
		const Fault *fault = &g_array_index(world->faults, Fault, i);
		gboolean holds = TRUE;

		for (guint j = 0; j < fault->count; j++) {
			Range range = fault->ranges[j];

			holds &= range.lowest <= positions[range.project] &&
				 positions[range.project] <= range.highest;
		}
		if (holds)
			return fault;
	}
	return NULL;
}
