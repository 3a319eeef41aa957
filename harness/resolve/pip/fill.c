/* The dependencies that a list of pins does not name, and what it names without a pin. */
#include "resolve/pip/draft.h"

#include "base/error.h"
#include "model/day.h"
#include "model/manifest_pins.h"
#include "model/version.h"
#include "resolve/pip/pip.h"
#include "resolve/pip/solve.h"
#include "resolve/pip/waiver.h"

enum {
	NAMED_IN_A_NOTE = 6
};

typedef struct {
	const Resources *resources;
	Draft *draft;
	gint64 date; /* 0 if there is none, or it had to be given up */
	const Manifest *preferences;
	char *waivers;
} Filling;

/* conda's own were chosen before, and one of them may supply what pip was asked for. */
static gboolean is_open(const Draft *draft, const Requirement *requirement)
{
	return !requirement->conda &&
	       !manifest_find_distribution(draft->manifest, requirement->name);
}

static void add_unpinned(Problem *problem, const Draft *draft)
{
	for (guint i = 0; i < draft->given->unpinned->len; i++) {
		const Requirement *requirement = draft->given->unpinned->pdata[i];
		GString *list =
			requirement->only_if_present ? problem->constraints : problem->requirements;
		g_autofree char *line = requirement_to_text(requirement);

		if (is_open(draft, requirement))
			g_string_append_printf(list, "%s\n", line);
	}
}

/* The names of those that must be installed. The caller owns the set alone. */
static GHashTable *find_unpinned(const Draft *draft)
{
	GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < draft->given->unpinned->len; i++) {
		const Requirement *requirement = draft->given->unpinned->pdata[i];

		if (!requirement->only_if_present && is_open(draft, requirement))
			g_hash_table_add(names, requirement->name);
	}
	return names;
}

/* `forced` overrides whatever anything requires of the pins. */
static Problem *pose(const Filling *filling, gboolean forced)
{
	const Manifest *pins = filling->draft->manifest;
	Problem *problem = problem_new(filling->draft->tools, manifest_python(pins));

	problem->known = pins;
	problem->builds = filling->draft->given->date ? BUILDS_AS_UV_WOULD : BUILDS_IF_NO_WHEEL;
	problem->date = filling->date;
	problem->preferences = filling->preferences;
	problem->waivers = filling->waivers;
	add_unpinned(problem, filling->draft);
	if (forced)
		problem_add_pins(problem, problem->overrides, pins);
	return problem;
}

static Manifest *solve_all(const Filling *filling, gboolean forced, GError **error)
{
	g_autoptr(Problem) problem = pose(filling, forced);

	problem_add_pins(problem, problem->requirements, filling->draft->manifest);
	return problem_solve(problem, error);
}

static gboolean try_adding(Problem *problem, const Requirement *requirement, Manifest **solution,
			   GError **error)
{
	gsize length = problem->requirements->len;

	g_string_append_printf(problem->requirements, "%s%s\n", requirement->name,
			       requirement->specifier);

	Manifest *larger = problem_solve(problem, error);
	if (!larger) {
		g_string_truncate(problem->requirements, length);
		return FALSE;
	}
	manifest_unref(*solution);
	*solution = larger;
	return TRUE;
}

/* The last resort: as many of the missing requirements as can be had together. */
static Manifest *solve_some(const Filling *filling, const Manifest *described, GError **error)
{
	g_autoptr(Problem) problem = pose(filling, TRUE);
	g_autoptr(GPtrArray) pins = manifest_distributions(described);
	g_autoptr(Manifest) solution =
		problem->requirements->len > 0 ? problem_solve(problem, error) : manifest_new();

	if (!solution) {
		g_prefix_error(error, "cannot choose the packages that are not pinned: ");
		return NULL;
	}
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		for (guint d = 0; pin->dependencies && d < pin->dependencies->len; d++) {
			const Requirement *missing = pin->dependencies->pdata[d];
			g_autoptr(GError) failure = NULL;

			if (manifest_distribution(described, missing->name) ||
			    try_adding(problem, missing, &solution, &failure))
				continue;
			if (!may_try_again(&failure, error))
				return NULL;
			manifest_note(filling->draft->manifest,
				      "%s requires %s%s, which could not be filled in", pin->name,
				      missing->name, missing->specifier);
		}
	}
	return g_steal_pointer(&solution);
}

/* The pins break each other's requirements, or something that they need cannot be had. */
static Manifest *solve_leniently(Filling *filling, GError **error)
{
	static const struct {
		gboolean dated, forced;
	} attempts[] = { { TRUE, FALSE }, { TRUE, TRUE }, { FALSE, FALSE }, { FALSE, TRUE } };
	const Draft *draft = filling->draft;
	const gint64 date = filling->date;
	g_autoptr(Manifest) described = pip_describe(filling->resources, draft->manifest, error);

	if (!described)
		return NULL;

	g_autofree char *left_out = filling->waivers;
	g_autofree char *conflicts = waivers_write(described, NULL, WAIVE_CONFLICTS);

	filling->waivers = g_strconcat(left_out, conflicts, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++) {
		g_autoptr(GError) failure = NULL;

		filling->date = attempts[i].dated ? date : 0;

		Manifest *solution = solve_all(filling, attempts[i].forced, &failure);
		if (solution || !may_try_again(&failure, error))
			return solution;
	}
	filling->date = date;
	return solve_some(filling, described, error);
}

static void note_filled(const Filling *filling, const char *what, const GString *names)
{
	g_autofree char *day = date_text(filling->date);

	if (names->len > 0 && filling->date)
		manifest_note(filling->draft->manifest, "%s as of %s: %s", what, day, names->str);
	else if (names->len > 0)
		manifest_note(filling->draft->manifest,
			      "%s without a date, since the date is unknown or has no solution: %s",
			      what, names->str);
}

static void append_release(GString *names, const Package *chosen)
{
	g_string_append_printf(names, "%s%s %s", names->len > 0 ? ", " : "", chosen->name,
			       chosen->version);
}

static void take_solution(const Filling *filling, const Manifest *solution)
{
	Manifest *manifest = filling->draft->manifest;
	g_autoptr(GHashTable) unpinned = find_unpinned(filling->draft);
	g_autoptr(GString) named = g_string_new(NULL);
	g_autoptr(GString) dependencies = g_string_new(NULL);
	guint count = 0;

	for (guint i = 0; i < solution->packages->len; i++) {
		const Package *chosen = solution->packages->pdata[i];

		if (manifest_distribution(manifest, chosen->name))
			continue;

		Package *filled = package_copy(chosen);
		filled->filled_in = !g_hash_table_contains(unpinned, chosen->name);
		manifest_put(manifest, filled);
		if (!filled->filled_in)
			append_release(named, chosen);
		else if (++count <= NAMED_IN_A_NOTE)
			append_release(dependencies, chosen);
	}
	if (count > NAMED_IN_A_NOTE)
		g_string_append_printf(dependencies, " and %u more", count - NAMED_IN_A_NOTE);
	note_filled(filling, "unpinned, and filled in", named);
	note_filled(filling, "filled in", dependencies);
	for (guint i = 0; i < solution->notes->len; i++)
		manifest_note(manifest, "%s", (const char *)solution->notes->pdata[i]);
}

static gboolean fill(Filling *filling, GError **error)
{
	g_autoptr(GError) failure = NULL;

	context_report(tools_context(filling->draft->tools), PROGRESS_ACTIVITY,
		       "filling in dependencies");
	filling->waivers = draft_waive_left_out(filling->draft);

	g_autoptr(Manifest) solution = solve_all(filling, FALSE, &failure);
	if (!solution && may_try_again(&failure, error))
		solution = solve_leniently(filling, error);
	if (solution)
		take_solution(filling, solution);
	g_clear_pointer(&filling->waivers, g_free);
	return solution != NULL;
}

/* When the first release within the range came out; 0 if none did. */
static gint64 first_upload(const Listing *listing, const char *range)
{
	gint64 first = 0;

	for (guint i = 0; i < listing->releases->len; i++) {
		const ListedRelease *release = listing->releases->pdata[i];

		if (release->yanked || version_is_prerelease(release->version) ||
		    !specifier_allows(range, release->version))
			continue;
		if (!first || release->uploaded < first)
			first = release->uploaded;
	}
	return first;
}

/* A file was written after its newest pin came out, and after each of its ranges could be met. */
static gboolean find_date(const Draft *draft, gint64 *date, GError **error)
{
	Index *index = tools_index(draft->tools);
	const GPtrArray *unpinned = draft->given->unpinned;

	if (!index_newest_upload(index, draft->manifest, date, error))
		return FALSE;
	*date = MAX(*date, draft->given->date);
	if (unpinned->len > 0)
		*date = MAX(*date, draft->date_below);
	for (guint i = 0; *date && i < unpinned->len; i++) {
		const Requirement *requirement = unpinned->pdata[i];

		if (requirement->only_if_present || !is_open(draft, requirement))
			continue;

		const Listing *listing = index_listing(index, requirement->name, error);
		if (!listing)
			return FALSE;

		gint64 first = first_upload(listing, requirement->specifier);
		*date = MAX(*date, first);
	}
	*date = *date ? date_end_of_day(*date) : 0;
	return TRUE;
}

static int compare_dates(const void *a, const void *b)
{
	gint64 first = ((const Filling *)a)->date;
	gint64 second = ((const Filling *)b)->date;

	return (first > second) - (first < second);
}

/*
 * Fills in the oldest environment first, and the others prefer its choices. The reverse order could
 * give a working end a release from after its date, which may break it even though its requirements
 * allow it.
 */
gboolean drafts_fill(const Resources *resources, const GPtrArray *drafts, GError **error)
{
	g_autoptr(GArray) fillings = g_array_new(FALSE, FALSE, sizeof(Filling));
	g_autoptr(Manifest) preferences = manifest_new();

	for (guint i = 0; i < drafts->len; i++) {
		Draft *draft = drafts->pdata[i];
		Filling filling = { .resources = resources,
				    .draft = draft,
				    .preferences = preferences };

		manifest_put_all(preferences, draft->manifest);
		if (!draft->may_lack && draft->given->unpinned->len == 0)
			continue;
		if (!find_date(draft, &filling.date, error))
			return FALSE;
		g_array_append_val(fillings, filling);
	}
	g_array_sort(fillings, compare_dates);
	for (guint i = 0; i < fillings->len; i++) {
		Filling *filling = &g_array_index(fillings, Filling, i);

		if (!fill(filling, error))
			return FALSE;
		manifest_put_all(preferences, filling->draft->manifest);
	}
	return TRUE;
}

static void omit_unnamed(Manifest *reported, const Manifest *other)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(other);

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (!manifest_find_distribution(reported, pin->name) &&
		    !manifest_find_omission(reported, KIND_PYPI, pin->name))
			manifest_omit(reported, pin, OMITTED_UNNAMED);
	}
}

void drafts_omit_unnamed(const GPtrArray *drafts)
{
	for (guint i = 0; i < drafts->len; i++) {
		const Draft *draft = drafts->pdata[i];

		for (guint other = 0; draft->given->paste == PASTE_REPORT && other < drafts->len;
		     other++)
			omit_unnamed(draft->manifest,
				     ((const Draft *)drafts->pdata[other])->manifest);
	}
}
