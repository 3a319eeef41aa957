/* The resolver takes the newest release that fits, which would bring in a new suspect. */
#include "resolve/pip/mover.h"

#include "base/error.h"
#include "base/text_order.h"
#include "model/manifest_pins.h"
#include "model/version.h"

/* Gives the constraint that holds a companion back, or NULL. The caller owns the result. */
typedef char *(*FindCeiling)(const Mover *mover, const Package *chosen);

/* Whether the resolver, left to itself, went up. */
static gboolean went_up(const Mover *mover, const Package *chosen)
{
	const Package *before = manifest_distribution(mover->from, chosen->name);

	if (manifest_distribution(mover->pins, chosen->name) ||
	    manifest_has_pin(mover->preferences, chosen))
		return FALSE;
	return !before || version_compare(chosen->version, before->version) > 0;
}

static char *ceiling_at_date(const Mover *mover, const Package *chosen)
{
	const ListedRelease *release = index_release(tools_index(mover->tools), chosen);

	if (!mover->date || !release || release->uploaded <= mover->date)
		return NULL;
	return listing_requirement_until(
		index_known_listing(tools_index(mover->tools), chosen->name), mover->date);
}

/* One companion that must leave its range is no reason for the others to. */
static char *ceiling_at_far_end(const Mover *mover, const Package *chosen)
{
	const Package *before = manifest_distribution(mover->from, chosen->name);
	const Package *other = manifest_distribution(mover->towards, chosen->name);

	if (!other || version_compare(chosen->version, other->version) <= 0 ||
	    (before && version_compare(before->version, other->version) >= 0))
		return NULL;

	g_autofree char *limit = version_public(other->version);
	return g_strdup_printf("%s<=%s", chosen->name, limit);
}

/* A release candidate is too high a price for being of the right day. */
static gboolean gains_prerelease(const Manifest *solution, const Manifest *held_back)
{
	for (guint i = 0; i < held_back->packages->len; i++) {
		const Package *chosen = held_back->packages->pdata[i];
		const Package *before = manifest_distribution(solution, chosen->name);

		if (before && version_is_prerelease(chosen->version) &&
		    !version_is_prerelease(before->version))
			return TRUE;
	}
	return FALSE;
}

/* Again and again, since an older companion may bring in others. */
static gboolean hold_back(Mover *mover, FindCeiling find_ceiling, const Reach *reach,
			  const Manifest *preferences, Manifest **solution, GError **error)
{
	for (;;) {
		g_autoptr(GError) failure = NULL;
		guint length = mover->ceilings->len;

		for (guint i = 0; i < (*solution)->packages->len; i++) {
			const Package *chosen = (*solution)->packages->pdata[i];
			g_autofree char *ceiling =
				went_up(mover, chosen) ? find_ceiling(mover, chosen) : NULL;

			if (ceiling)
				texts_add_once(mover->ceilings, ceiling);
		}
		if (mover->ceilings->len == length)
			return TRUE;

		g_autoptr(Manifest) earlier =
			mover_solve_within(mover, reach, preferences, &failure);
		if (!earlier || gains_prerelease(*solution, earlier)) {
			g_ptr_array_set_size(mover->ceilings, (int)length);
			return may_try_again(&failure, error);
		}
		manifest_unref(*solution);
		*solution = g_steal_pointer(&earlier);
	}
}

gboolean mover_hold_back(Mover *mover, const Reach *reach, const Manifest *preferences,
			 Manifest **solution, GError **error)
{
	return hold_back(mover, ceiling_at_far_end, reach, preferences, solution, error) &&
	       hold_back(mover, ceiling_at_date, reach, preferences, solution, error);
}
