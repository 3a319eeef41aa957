/* The resolver takes the newest release that fits, which would bring in a new suspect. */
#include "resolve/pip/mover.h"

#include "base/error.h"
#include "base/text_order.h"
#include "model/manifest_pins.h"
#include "model/version.h"

/* Gives the constraint that holds a companion back, or NULL. The caller owns the result. */
typedef char *(*FindCeiling)(const Mover *mover, const Package *chosen);

static gboolean is_resolvers_choice(const Mover *mover, const Package *chosen)
{
	return !manifest_distribution(mover->pins, chosen->name) &&
	       !manifest_has_pin(mover->preferences, chosen);
}

static gboolean went_up(const Mover *mover, const Package *chosen)
{
	const Package *before = manifest_distribution(mover->from, chosen->name);

	return !before || version_compare(chosen->version, before->version) > 0;
}

static char *ceiling_at_date(const Mover *mover, const Package *chosen)
{
	const ListedRelease *release = index_release(tools_index(mover->tools), chosen);

	if (!went_up(mover, chosen) || !mover->date || !release || release->uploaded <= mover->date)
		return NULL;
	return listing_requirement_until(
		index_known_listing(tools_index(mover->tools), chosen->name), mover->date);
}

/* Keeps a companion from going past the other end's version, even when another companion has to. */
static char *ceiling_at_far_end(const Mover *mover, const Package *chosen)
{
	const Package *before = manifest_distribution(mover->from, chosen->name);
	const Package *other = manifest_distribution(mover->towards, chosen->name);

	if (!went_up(mover, chosen) || !other ||
	    version_compare(chosen->version, other->version) <= 0 ||
	    (before && version_compare(before->version, other->version) >= 0))
		return NULL;

	g_autofree char *limit = version_public(other->version);
	return g_strdup_printf("%s<=%s", chosen->name, limit);
}

/* Whether the index also has the chosen version with the "+label" of `pin`, or its lack of one. */
static gboolean has_variant_of(const Mover *mover, const Package *chosen, const Package *pin)
{
	const Listing *listing = index_known_listing(tools_index(mover->tools), chosen->name);
	g_autofree char *public = version_public(chosen->version);
	g_autofree char *sibling = g_strconcat(public, strchr(pin->version, '+'), NULL);

	return listing && listing_find(listing, sibling);
}

/*
 * Among variants such as +cpu and +cu118, uv takes the last in alphabetical order. This rules out a
 * variant that neither end has.
 */
static char *ceiling_on_variant(const Mover *mover, const Package *chosen)
{
	const Package *ends[] = { manifest_distribution(mover->from, chosen->name),
				  manifest_distribution(mover->towards, chosen->name) };
	const char *label = strchr(chosen->version, '+');
	gboolean has_better = FALSE;

	for (size_t i = 0; label && i < G_N_ELEMENTS(ends); i++) {
		if (ends[i] && g_strcmp0(strchr(ends[i]->version, '+'), label) == 0)
			return NULL;
		has_better |= ends[i] && has_variant_of(mover, chosen, ends[i]);
	}
	return has_better ? g_strdup_printf("%s!=%s", chosen->name, chosen->version) : NULL;
}

/* Holding a package back to the right day is not worth it if that brings in a pre-release. */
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

/* Repeats until no ceiling is added, since an older companion may bring in other packages. */
static gboolean hold_back(Mover *mover, FindCeiling find_ceiling, const Reach *reach,
			  const Manifest *preferences, Manifest **solution, GError **error)
{
	for (;;) {
		g_autoptr(GError) failure = NULL;
		guint length = mover->ceilings->len;

		for (guint i = 0; i < (*solution)->packages->len; i++) {
			const Package *chosen = (*solution)->packages->pdata[i];
			g_autofree char *ceiling = is_resolvers_choice(mover, chosen)
							   ? find_ceiling(mover, chosen)
							   : NULL;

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
	       hold_back(mover, ceiling_at_date, reach, preferences, solution, error) &&
	       hold_back(mover, ceiling_on_variant, reach, preferences, solution, error);
}
