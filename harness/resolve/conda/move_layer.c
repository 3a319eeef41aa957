/* Moves conda's packages: swaps just the pins if that breaks nothing, and else asks the solver. */
#include "resolve/conda/solve.h"

#include "base/error.h"
#include "model/conda_version.h"
#include "model/day.h"
#include "model/version.h"
#include "resolve/conda/conflict.h"

/* How far the packages that are not pinned may go. Each is tried only if the last one fails. */
typedef struct {
	enum {
		SAME_VERSIONS,
		BETWEEN_ENDS,
		SAME_PYTHON
	} range;
	gboolean drop; /* one that `towards` lacks may go */
} Reach;

static const Reach reaches[] = {
	{ SAME_VERSIONS, FALSE }, { BETWEEN_ENDS, FALSE }, { BETWEEN_ENDS, TRUE },
	{ SAME_PYTHON, FALSE },   { SAME_PYTHON, TRUE },
};

static void limit(CondaProblem *problem, const Reach *reach, const Package *one,
		  const Package *other)
{
	if (!other || reach->range == SAME_VERSIONS)
		other = one;

	gboolean rising = conda_version_compare(one->version, other->version) < 0;
	const char *low = rising ? one->version : other->version;
	const char *high = rising ? other->version : one->version;
	g_autofree char *specifier = NULL;

	if (reach->range != SAME_PYTHON) {
		specifier = g_strdup_printf(">=%s,<=%s", low, high);
	} else if (package_is_interpreter(one)) {
		g_autofree char *first = python_series(low);
		g_autofree char *last = python_series(high);

		specifier = g_strdup_printf("%s.*|%s.*", first, last);
	}
	if (specifier)
		conda_problem_add(problem, problem->limits, one, specifier);
}

static gboolean keeps_enough(const Move *move, const Manifest *solution, GError **error)
{
	g_autoptr(GPtrArray) packages = conda_packages(move->from);

	for (guint i = 0; i < packages->len; i++) {
		const char *name = ((const Package *)packages->pdata[i])->name;

		if (!conda_package(solution, name) && conda_package(move->towards, name))
			return error_unavailable(error, "it conflicts with every release of %s",
						 name);
	}
	return TRUE;
}

static Manifest *solve_within(Channels *channels, const Move *move, const Reach *reach,
			      GError **error)
{
	g_autoptr(CondaProblem) problem = conda_problem_new(channels, move->from);
	g_autoptr(GPtrArray) packages = conda_packages(move->from);

	problem->may_remove = reach->drop;
	for (guint i = 0; i < move->pins->len; i++) {
		const Offer *offer = channels_find(channels, move->pins->pdata[i]);

		conda_problem_add_pin(problem, problem->wanted, move->pins->pdata[i]);
		if (offer && offer->uploaded)
			problem->date = MAX(problem->date, date_end_of_day(offer->uploaded));
	}
	for (guint i = 0; i < packages->len; i++) {
		const Package *package = packages->pdata[i];

		if (!move_has_pin(move, package))
			limit(problem, reach, package, conda_package(move->towards, package->name));
	}

	g_autoptr(Manifest) solution = conda_problem_solve(problem, error);
	return solution && keeps_enough(move, solution, error) ? g_steal_pointer(&solution) : NULL;
}

static Manifest *solve_nearest(Channels *channels, const Move *move, GError **error)
{
	g_autoptr(GPtrArray) packages = conda_packages(move->from);
	g_autoptr(GError) failure = NULL;
	gboolean droppable = FALSE;

	for (guint i = 0; move->towards && i < packages->len; i++)
		droppable |= !conda_package(move->towards, ((Package *)packages->pdata[i])->name);
	for (const Reach *reach = reaches; reach < reaches + G_N_ELEMENTS(reaches); reach++) {
		if ((reach->drop && !droppable) || (reach->range == BETWEEN_ENDS && !move->towards))
			continue;
		g_clear_error(&failure);

		Manifest *solution = solve_within(channels, move, reach, &failure);
		if (solution || !may_try_again(&failure, error))
			return solution;
	}
	g_propagate_error(error, g_steal_pointer(&failure));
	return NULL;
}

/* The package of an end that would do in place of the solver's choice, or NULL. */
static const Package *find_familiar(const Move *move, const Package *chosen)
{
	const Package *before = conda_package(move->from, chosen->name);
	const Package *other = conda_package(move->towards, chosen->name);

	if (!other || move_has_pin(move, chosen) || package_same_pin(chosen, before))
		return NULL;
	return !before || g_str_equal(other->version, chosen->version) ? other : NULL;
}

/* The solver prefers the newest build, but a build that neither end has would be a new suspect. */
static void prefer_familiar(const Move *move, Manifest **solution)
{
	g_autoptr(Manifest) original = manifest_ref(*solution);
	g_autoptr(GPtrArray) choices = conda_packages(original);
	g_autoptr(Manifest) all = manifest_copy(original);

	for (guint i = 0; i < choices->len; i++) {
		const Package *familiar = find_familiar(move, choices->pdata[i]);

		if (!familiar)
			continue;

		g_autoptr(Manifest) one = manifest_copy(*solution);
		manifest_put(one, package_ref(familiar));
		manifest_put(all, package_ref(familiar));
		if (!conda_conflict_find(move, one, KIND_CONDA).holder) {
			manifest_unref(*solution);
			*solution = g_steal_pointer(&one);
		}
	}
	if (!conda_conflict_find(move, all, KIND_CONDA).holder) {
		manifest_unref(*solution);
		*solution = g_steal_pointer(&all);
	}
}

/* Sets `swapped` to `from` with nothing but the pins changed, if each names its build. */
static gboolean swap_pins(Channels *channels, const Move *move, Manifest **swapped, GError **error)
{
	g_autoptr(Manifest) manifest = manifest_copy(move->from);

	for (guint i = 0; i < move->pins->len; i++) {
		if (!((const Package *)move->pins->pdata[i])->build)
			return channels_look_up(channels, move->pins, error);
		manifest_put(manifest, package_ref(move->pins->pdata[i]));
	}
	*swapped = conda_as_offered(channels, manifest, error);
	return *swapped != NULL;
}

Manifest *conda_move_layer(Channels *channels, const Move *move, GError **error)
{
	g_autoptr(Manifest) from = conda_as_offered(channels, move->from, error);
	g_autoptr(Manifest) towards =
		from && move->towards ? conda_as_offered(channels, move->towards, error) : NULL;
	const Move offered = { MOVE_NEARBY, from, towards, move->pins };
	g_autoptr(Manifest) swapped = NULL;

	if (!from || (move->towards && !towards) || !swap_pins(channels, &offered, &swapped, error))
		return NULL;
	if (swapped && !conda_conflict_find(&offered, swapped, KIND_CONDA).holder)
		return g_steal_pointer(&swapped);

	Manifest *solution = solve_nearest(channels, &offered, error);
	if (solution)
		prefer_familiar(&offered, &solution);
	return solution;
}

Manifest *conda_newest_layer(Channels *channels, const Manifest *manifest, GError **error)
{
	g_autoptr(Manifest) offered = conda_as_offered(channels, manifest, error);

	if (!offered)
		return NULL;

	g_autoptr(GPtrArray) packages = conda_packages(offered);
	g_autoptr(Manifest) emptied = manifest_copy(offered);
	for (guint i = 0; i < packages->len; i++)
		manifest_remove(emptied, KIND_CONDA, ((const Package *)packages->pdata[i])->name);

	g_autoptr(CondaProblem) problem = conda_problem_new(channels, emptied);
	for (guint i = 0; i < packages->len; i++) {
		const Package *package = packages->pdata[i];
		g_autofree char *series = python_series(package->version);
		g_autofree char *specifier = package_is_interpreter(package)
						     ? g_strconcat(series, ".*", NULL)
						     : g_strconcat(">=", package->version, NULL);

		if (package_is_interpreter(package) || !conda_is_required(offered, package->name))
			conda_problem_add(problem, problem->wanted, package, specifier);
	}
	return conda_problem_solve(problem, error);
}
