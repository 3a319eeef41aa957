/*
 * Before Python 3.12 a venv has setuptools, which `pip freeze` omits and packages import without
 * saying so. Its release is a guess, so the ends get the same one wherever they can.
 */
#include "resolve/pip/draft.h"

#include "base/error.h"
#include "model/manifest_pins.h"
#include "model/version.h"
#include "resolve/pip/pin.h"

#define FIRST_MINOR_WITHOUT 12
/* Near the 65.5 that venv installs, but it also runs on 3.12, where a search may take it. */
#define USUAL_RELEASE "66.1.1"

static gboolean lacks_it(const Draft *draft)
{
	return !manifest_distribution(draft->manifest, SETUPTOOLS) &&
	       version_release_part(manifest_python(draft->manifest), 1) < FIRST_MINOR_WITHOUT;
}

/*
 * Whether the environment may have had a setuptools that it does not list. One that was resolved
 * for a date follows another end in which setuptools was filled in.
 */
static gboolean may_have_it(const GPtrArray *drafts, const Draft *draft)
{
	const Manifest *given = draft->given;

	if (given->from_freeze)
		return !manifest_distribution(given, SETUPTOOLS);
	for (guint i = 0; i < drafts->len; i++) {
		const Manifest *other = ((const Draft *)drafts->pdata[i])->given;
		const Package *pin = manifest_distribution(other, SETUPTOOLS);

		if (pin && pin->filled_in)
			return !given->partial && !given->recorded[KIND_HOST];
	}
	return FALSE;
}

static const ListedRelease *find_usual(const Listing *listing, const char *python)
{
	const ListedRelease *usual = NULL;

	for (guint i = 0; i < listing->releases->len; i++) {
		const ListedRelease *release = listing->releases->pdata[i];

		if (release->yanked || !minors_contain(release->wheel_minors, python))
			continue;
		if (!usual || version_compare(release->version, USUAL_RELEASE) <= 0)
			usual = release;
	}
	return usual;
}

/*
 * Finds the setuptools of another end. One that is newer than all of this end's pins is skipped,
 * since it may be the culprit.
 */
static gboolean find_shared(const GPtrArray *drafts, const Draft *draft,
			    const ListedRelease **shared, GError **error)
{
	Index *index = tools_index(draft->tools);

	for (guint i = 0; i < drafts->len && !*shared; i++) {
		const Manifest *other = ((const Draft *)drafts->pdata[i])->manifest;
		const Package *pin = manifest_distribution(other, SETUPTOOLS);
		const ListedRelease *release = pin ? index_release(index, pin) : NULL;
		gint64 date = 0;

		if (!release || !pin_check(index, pin, manifest_python(draft->manifest), NULL))
			continue;
		if (version_compare(pin->version, USUAL_RELEASE) > 0 &&
		    !index_newest_upload(index, draft->manifest, &date, error))
			return FALSE;
		if (!date || release->uploaded <= date)
			*shared = release;
	}
	return TRUE;
}

static gboolean add_to(const GPtrArray *drafts, Draft *draft, const Listing *listing,
		       GError **error)
{
	const ListedRelease *release = NULL;

	if (!find_shared(drafts, draft, &release, error))
		return FALSE;
	if (!release)
		release = find_usual(listing, manifest_python(draft->manifest));
	if (!release)
		return TRUE;

	Package *pin = package_new(KIND_PYPI, SETUPTOOLS, release->version);

	pin->filled_in = TRUE;
	manifest_put(draft->manifest, pin);
	manifest_note(draft->manifest, "filled in setuptools %s, which %s omits before Python 3.12",
		      release->version, draft->given->paste ? "a paste" : "`pip freeze`");
	return TRUE;
}

gboolean drafts_add_setuptools(const GPtrArray *drafts, GError **error)
{
	g_autoptr(GPtrArray) lacking = g_ptr_array_new();

	for (guint i = 0; i < drafts->len; i++) {
		if (!lacks_it(drafts->pdata[i]))
			continue;
		/* If one end surely has none, a guess at another would make up a change. */
		if (!may_have_it(drafts, drafts->pdata[i]))
			return TRUE;
		g_ptr_array_add(lacking, drafts->pdata[i]);
	}
	if (lacking->len == 0)
		return TRUE;

	Draft *first = lacking->pdata[0];
	g_autoptr(GError) failure = NULL;
	const Listing *listing = index_listing(tools_index(first->tools), SETUPTOOLS, &failure);

	/* Some indexes refuse a name that they lack, and the user's own pins could be had. */
	if (g_error_matches(failure, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE)) {
		manifest_note(first->manifest, "setuptools could not be filled in: %s",
			      failure->message);
		return TRUE;
	}
	if (!listing)
		return error_pass_on(error, &failure);
	for (guint i = 0; i < lacking->len; i++) {
		if (!add_to(drafts, lacking->pdata[i], listing, error))
			return FALSE;
	}
	return TRUE;
}
