/* Lets the packages that are not pinned go further and further, until there is a solution. */
#include "resolve/pip/mover.h"

#include "base/error.h"
#include "model/manifest_pins.h"
#include "model/version.h"
#include "resolve/pip/waiver.h"

static const Reach reaches[] = {
	{ .inside = TRUE },  { .inside = TRUE, .yanked = TRUE }, { .inside = TRUE, .drop = TRUE },
	{ .inside = FALSE }, { .inside = FALSE, .drop = TRUE },
};

static gboolean is_linked(const Manifest *manifest, const char *name, const char *other_name)
{
	return package_requirement_of(manifest_distribution(manifest, name), other_name) ||
	       package_requirement_of(manifest_distribution(manifest, other_name), name);
}

static gboolean is_companion(const Mover *mover, const char *name)
{
	for (guint i = 0; i < mover->pins->packages->len; i++) {
		const Package *pin = mover->pins->packages->pdata[i];

		if (is_linked(mover->from, name, pin->name) ||
		    is_linked(mover->towards, name, pin->name))
			return TRUE;
	}
	return FALSE;
}

/* Of the yanked releases past `one` and as far as `other`, the nearest to the date; or NULL. */
static const ListedRelease *find_yanked(const Listing *listing, const char *one, const char *other,
					gint64 date)
{
	const ListedRelease *nearest = NULL;

	for (guint i = 0; i < listing->releases->len; i++) {
		const ListedRelease *release = listing->releases->pdata[i];
		int side = version_compare(release->version, one);
		int other_side = version_compare(release->version, other);

		if (!release->yanked || side == 0 || (side < 0 ? other_side < 0 : other_side > 0))
			continue;
		if (!nearest || ABS(release->uploaded - date) < ABS(nearest->uploaded - date))
			nearest = release;
	}
	return nearest;
}

/* uv takes a yanked release only where it is named. Fails with UNAVAILABLE if there is none. */
static Manifest *solve_with_yanked(const Mover *mover, const Reach *reach, Manifest *preferences,
				   GError **error)
{
	g_autoptr(GPtrArray) packages = manifest_distributions(mover->from);

	for (guint i = 0; i < packages->len; i++) {
		const Package *package = packages->pdata[i];
		const Package *other = manifest_distribution(mover->towards, package->name);

		if (!other || package->source || package_same_pin(package, other) ||
		    !is_companion(mover, package->name))
			continue;

		const Listing *listing =
			index_listing(tools_index(mover->tools), package->name, error);
		if (!listing)
			return NULL;

		const ListedRelease *yanked =
			find_yanked(listing, package->version, other->version, mover->date);
		if (!yanked)
			continue;

		g_autoptr(GError) failure = NULL;
		manifest_put(preferences, package_new(KIND_PYPI, package->name, yanked->version));
		Manifest *solution = mover_solve_within(mover, reach, preferences, &failure);
		if (solution || !may_try_again(&failure, error))
			return solution;
		manifest_put(preferences,
			     package_ref(manifest_distribution(mover->preferences, package->name)));
	}
	error_unavailable(error,
			  "no yanked release of a related package satisfies the requirements");
	return NULL;
}

Manifest *mover_solve(Mover *mover, GError **error)
{
	g_autoptr(Manifest) preferences = manifest_copy(mover->preferences);
	g_autoptr(GPtrArray) packages = manifest_distributions(mover->from);
	g_autoptr(GError) failure = NULL;
	gboolean droppable = FALSE;

	for (guint i = 0; i < packages->len; i++)
		droppable |= mover_may_drop(mover, packages->pdata[i]);
	for (const Reach *reach = reaches; reach < reaches + G_N_ELEMENTS(reaches); reach++) {
		if (reach->drop && !droppable)
			continue;
		g_clear_error(&failure);

		g_autoptr(Manifest) solution =
			reach->yanked ? solve_with_yanked(mover, reach, preferences, &failure)
				      : mover_solve_within(mover, reach, preferences, &failure);
		if (!may_try_again(&failure, error))
			return NULL;
		if (!solution)
			continue;
		if (!mover_hold_back(mover, reach, preferences, &solution, error))
			return NULL;
		return g_steal_pointer(&solution);
	}
	g_propagate_error(error, g_steal_pointer(&failure));
	return NULL;
}
