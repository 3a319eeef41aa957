/* Pins that cannot be had as they are written. */
#include "resolve/pip/draft.h"

#include "base/error.h"
#include "formats/environments/project.h"
#include "model/label.h"
#include "model/manifest_pins.h"
#include "model/version.h"
#include "resolve/pip/solve.h"
#include "resolve/pip/source.h"
#include "resolve/pip/waiver.h"

/* In uv's words: a busy server or a full disk, which say nothing about a URL. */
#define PASSING_TROUBLE "HTTP status server error|429 Too Many Requests|ran out of room"

/* With this many pins unknown, and most of them, it is the index that is wrong. */
enum {
	SUSPICIOUSLY_MANY = 5
};

static char *describe_neighbours(const Listing *listing, const char *version)
{
	const char *before = NULL;
	const char *after = NULL;

	for (guint i = 0; i < listing->releases->len && !after; i++) {
		const ListedRelease *release = listing->releases->pdata[i];

		if (version_compare(release->version, version) < 0)
			before = release->version;
		else
			after = release->version;
	}
	if (before && after)
		return g_strdup_printf("the nearest are %s and %s", before, after);
	return g_strdup_printf("the nearest is %s", before ? before : after);
}

gboolean refuse_unknown(const Index *index, const Listing *listing, const char *version,
			GError **error)
{
	g_autofree char *indexes = settings_describe(index_settings(index));

	if (listing->releases->len == 0)
		return error_refuse(
			error,
			"no package named '%s' was found on %s; check the spelling, or name its "
			"index with --index-url",
			listing->name, indexes);

	g_autofree char *neighbours = describe_neighbours(listing, version);
	return error_refuse(
		error,
		"%s has no release %s on %s (%s); correct the pin, or name its index with "
		"--index-url",
		listing->name, version, indexes, neighbours);
}

/* The release itself, else the plain one of that public version, else another build of it. */
static const ListedRelease *find_stand_in(const Listing *listing, const char *version)
{
	const ListedRelease *exact = listing_find(listing, version);

	for (guint i = 0; !exact && i < listing->releases->len; i++) {
		const ListedRelease *release = listing->releases->pdata[i];

		if (labels_compare_without(release->version, version) == 0)
			return release;
	}
	return exact;
}

void draft_substitute(Draft *draft, const Package *pin, const ListedRelease *stand_in,
		      const char *why)
{
	g_autofree char *label = g_strstrip(g_strconcat(pin->name, " ", pin->version, NULL));

	if (stand_in) {
		manifest_note(draft->manifest, "%s %s; the index's %s stands in for it", label, why,
			      stand_in->version);
		manifest_put(draft->manifest, package_new(KIND_PYPI, pin->name, stand_in->version));
		draft->may_lack = TRUE;
	} else {
		manifest_note(draft->manifest, "%s %s, and is left out", label, why);
		g_ptr_array_add(draft->left_out, g_strdup(pin->name));
		manifest_omit(draft->manifest, pin, omission_reason_of_lost(pin));
	}
}

gboolean draft_omit_unbuilt(Draft *draft, const Package *pin, GError **failure, GError **error)
{
	if (!may_try_again(failure, error))
		return FALSE;

	g_autofree char *why = describe_build_failure((*failure)->message);
	draft_substitute(draft, pin, NULL, why);
	return TRUE;
}

/* With the index's release of that version, if it has one for this Python. */
static gboolean replace(Draft *draft, const Package *pin, const char *why, GError **error)
{
	const Listing *listing = index_listing(tools_index(draft->tools), pin->name, error);

	if (!listing)
		return FALSE;

	const ListedRelease *stand_in = find_stand_in(listing, pin->version);
	if (stand_in && !listed_release_fits(stand_in, manifest_python(draft->manifest)))
		stand_in = NULL;
	draft_substitute(draft, pin, stand_in, why);
	return TRUE;
}

/* NULL for a pin that can stay. */
static const char *why_foreign(const Package *pin)
{
	static const char *const reasons[ORIGIN_COUNT] = {
		[ORIGIN_LOCAL] = "was installed from a local file",
		[ORIGIN_SYSTEM] = "was installed by the operating system",
	};

	if (!reasons[pin->origin] && !pin->source && !version_is_valid(pin->version))
		return "has a version that installers cannot read";
	return reasons[pin->origin];
}

/* The index's release of that name would be other code. */
static void leave_out_checkouts(Draft *draft)
{
	g_autoptr(Manifest) before = manifest_copy(draft->manifest);

	for (guint i = 0; i < before->packages->len; i++) {
		const Package *pin = before->packages->pdata[i];
		g_autofree char *folder = project_folder_of(pin);

		if (!folder && pin->origin == ORIGIN_EDITABLE)
			draft_substitute(draft, pin, NULL,
					 "is an editable install whose folder is not here");
		else if (folder && !draft->has_checkouts)
			draft_substitute(draft, pin, NULL, "is an editable install");
	}
}

gboolean draft_replace_foreign(Draft *draft, GError **error)
{
	leave_out_checkouts(draft);

	g_autoptr(Manifest) before = manifest_copy(draft->manifest);
	g_autoptr(GPtrArray) pins = manifest_distributions(before);
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (why_foreign(pin))
			g_ptr_array_add(names, pin->name);
	}
	if (!index_prefetch(tools_index(draft->tools), names, error))
		return FALSE;
	for (guint i = 0; i < names->len; i++) {
		const Package *pin = manifest_distribution(before, names->pdata[i]);

		if (!replace(draft, pin, why_foreign(pin), error))
			return FALSE;
	}
	return TRUE;
}

static gboolean try_url(Draft *draft, const Package *pin, guint *replaced, GError **error)
{
	g_autoptr(Problem) problem = problem_new(draft->tools, manifest_python(draft->manifest));
	g_autoptr(GError) failure = NULL;

	context_report(tools_context(draft->tools), PROGRESS_ACTIVITY, "trying the URL of %s",
		       pin->name);
	problem->builds = BUILDS_UNCHECKED;
	problem->without_dependencies = TRUE;
	problem_add_pin(problem, problem->requirements, pin);

	g_autoptr(Manifest) solution = problem_solve(problem, &failure);
	if (solution)
		return TRUE;
	if (!context_check(tools_context(draft->tools), error))
		return FALSE;
	if (g_regex_match_simple(PASSING_TROUBLE, failure->message, G_REGEX_RAW, 0))
		return error_pass_on(error, &failure);
	++*replaced;
	return replace(draft, pin, "cannot be had from its URL", error);
}

/* Whether the text names the package, as a word or in the file name of its wheel. */
static gboolean names_package(const char *text, const char *name)
{
	g_autofree char *normalised = name_normalise(text);
	g_autofree char *literal = g_regex_escape_string(name, -1);
	g_autofree char *word = g_strconcat("\\b", literal, "\\b", NULL);

	return g_regex_match_simple(word, normalised, G_REGEX_RAW, 0);
}

gboolean drafts_replace_dead_urls(const GPtrArray *drafts, const char *complaint, guint *replaced,
				  GError **error)
{
	*replaced = 0;
	for (guint d = 0; d < drafts->len; d++) {
		Draft *draft = drafts->pdata[d];
		g_autoptr(Manifest) before = manifest_copy(draft->manifest);
		g_autoptr(GPtrArray) pins = manifest_distributions(before);

		/* Whoever wrote a short list by hand can mend its URLs. */
		for (guint i = 0; draft->whole_machine && i < pins->len; i++) {
			const Package *pin = pins->pdata[i];

			if (pin->source && pin->origin != ORIGIN_EDITABLE &&
			    (!complaint || names_package(complaint, pin->name)) &&
			    !try_url(draft, pin, replaced, error))
				return FALSE;
		}
	}
	return TRUE;
}

gboolean draft_replace_unlisted(Draft *draft, GError **error)
{
	Index *index = tools_index(draft->tools);
	g_autoptr(Manifest) before = manifest_copy(draft->manifest);
	g_autoptr(GPtrArray) pins = manifest_distributions(before);
	guint unknown = 0;

	if (!index_look_up(index, pins, error))
		return FALSE;
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		const ListedRelease *release = index_release(index, pin);

		if (release && draft->whole_machine && !release->has_wheel &&
		    !release->source_minors)
			draft_substitute(draft, pin, NULL, "has no archive that can be installed");
		if (pin->source || release)
			continue;

		const Listing *listing = index_known_listing(index, pin->name);
		const ListedRelease *stand_in = find_stand_in(listing, pin->version);

		if (!stand_in && !draft->whole_machine && !strchr(pin->version, '+'))
			return refuse_unknown(index, listing, pin->version, error);
		unknown += listing->releases->len == 0;
		draft_substitute(draft, pin, stand_in, "is on no index");
	}
	if (unknown < SUSPICIOUSLY_MANY || unknown <= pins->len / 2)
		return TRUE;

	g_autofree char *indexes = settings_describe(index_settings(index));
	return error_refuse(
		error,
		"%u of %u packages were not found on %s; check that address, or name another "
		"with --index-url",
		unknown, pins->len, indexes);
}

char *draft_waive_left_out(const Draft *draft)
{
	g_autofree char *supplied = waivers_of_provided(draft->manifest);
	GString *entries = g_string_new(supplied);

	for (guint i = 0; i < draft->left_out->len; i++)
		g_string_append_printf(entries, "'%s',\n", (const char *)draft->left_out->pdata[i]);
	return g_string_free(entries, FALSE);
}
