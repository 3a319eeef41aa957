#include "resolve/pip/mover.h"

#include "model/manifest_pins.h"
#include "model/version.h"
#include "resolve/pip/extras.h"
#include "resolve/pip/solve.h"

gboolean mover_may_drop(const Mover *mover, const Package *package)
{
	return mover->towards && !manifest_distribution(mover->towards, package->name) &&
	       !manifest_distribution(mover->pins, package->name);
}

static gboolean is_within(const char *version, const Package *lowest, const Package *highest)
{
	return (!lowest || version_compare(version, lowest->version) >= 0) &&
	       (!highest || version_compare(version, highest->version) <= 0);
}

gboolean mover_prefer_day(Mover *mover, GError **error)
{
	Index *index = tools_index(mover->tools);
	g_autoptr(Manifest) usual = manifest_copy(mover->preferences);
	g_autoptr(GPtrArray) packages = manifest_distributions(usual);

	if (!index_look_up(index, packages, error))
		return FALSE;
	for (guint i = 0; mover->date && i < packages->len; i++) {
		const Package *package = packages->pdata[i];
		const Package *before = manifest_distribution(mover->from, package->name);
		const Package *after = manifest_distribution(mover->towards, package->name);

		/* A label such as +cpu is the user's choice, which the day does not tell. */
		if (package->source || strchr(package->version, '+'))
			continue;

		const ListedRelease *release = listing_newest_at(
			index_known_listing(index, package->name), mover->date, mover->python);
		if (release && !strchr(release->version, '+') &&
		    is_within(release->version, before, after))
			manifest_put(mover->preferences,
				     package_at_release(package, release->version));
		else if (release && before && after && is_within(after->version, before, NULL) &&
			 is_within(release->version, after, NULL))
			manifest_put(mover->preferences, package_ref(after));
	}
	return TRUE;
}

static void require_between(Problem *problem, const Package *one, const Package *other)
{
	if (!other || other->source || package_same_pin(one, other)) {
		problem_add_pin(problem, problem->requirements, one);
		return;
	}

	gboolean rising = version_compare(one->version, other->version) < 0;
	g_autofree char *low = version_public(rising ? one->version : other->version);
	g_autofree char *high = version_public(rising ? other->version : one->version);

	g_string_append_printf(problem->requirements, "%s>=%s,<=%s\n", one->name, low, high);
}

Manifest *mover_solve_within(const Mover *mover, const Reach *reach, const Manifest *preferences,
			     GError **error)
{
	g_autoptr(Problem) problem = problem_new(mover->tools, mover->python);
	g_autoptr(GPtrArray) candidates = manifest_distributions(mover->preferences);

	problem->known = mover->known;
	problem->buildable = mover->buildable;
	problem->waivers = mover->waivers;
	problem->declared = mover->declared->str;
	problem->preferences = preferences;
	for (guint i = 0; i < mover->ceilings->len; i++)
		g_string_append_printf(problem->constraints, "%s\n",
				       (const char *)mover->ceilings->pdata[i]);
	problem_add_pins(problem, problem->requirements, mover->pins);
	extras_require(mover->extras, mover->from, problem->requirements);
	for (guint i = 0; i < candidates->len; i++) {
		const Package *package = candidates->pdata[i];
		gboolean stays = manifest_distribution(mover->from, package->name) &&
				 !(reach->drop && mover_may_drop(mover, package));

		if (manifest_distribution(mover->pins, package->name))
			continue;
		if (package->source)
			problem_add_pin(problem,
					stays ? problem->requirements : problem->constraints,
					package);
		else if (stays && reach->inside)
			require_between(problem, package,
					manifest_distribution(mover->towards, package->name));
		else if (stays)
			g_string_append_printf(problem->requirements, "%s\n", package->name);
	}
	return problem_solve(problem, error);
}
