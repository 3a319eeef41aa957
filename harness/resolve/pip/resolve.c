/* Environments that nobody recorded: requirements as of a date, and the newest releases. */
#include "resolve/pip/pip.h"

#include "base/error.h"
#include "formats/environments/project.h"
#include "model/day.h"
#include "model/manifest_pins.h"
#include "model/version.h"
#include "resolve/pip/checkouts.h"
#include "resolve/pip/solve.h"
#include "resolve/pip/waiver.h"

static gboolean has_upload_times(const Listing *listing)
{
	for (guint i = 0; i < listing->releases->len; i++) {
		if (((const ListedRelease *)listing->releases->pdata[i])->uploaded)
			return TRUE;
	}
	return FALSE;
}

static gboolean check_requirements(Index *index, const char *const *requirements, gint64 when,
				   GError **error)
{
	gboolean dated = FALSE;
	gboolean listed = FALSE;

	for (size_t i = 0; requirements[i]; i++) {
		g_autoptr(Requirement) requirement = requirement_parse(requirements[i], error);

		if (!requirement)
			return FALSE;
		if (requirement->url)
			continue;

		const Listing *listing = index_listing(index, requirement->name, error);
		if (!listing)
			return FALSE;
		if (listing->releases->len == 0 && !requirement->marker)
			return refuse_unknown(index, listing, NULL, error);
		listed = TRUE;
		dated |= has_upload_times(listing);
	}
	if (!when || dated || !listed)
		return TRUE;
	return index_refuse_undated(
		index,
		"upload times, in its listings or a JSON API, so a date cannot be "
		"resolved; use a freeze file, or an index that gives times",
		error);
}

/* A yanked release that was the newest on that day, and so fresh that it probably still stood. */
static const ListedRelease *find_fresh_yanked(const Problem *problem, const Package *chosen)
{
	const Listing *listing = index_known_listing(tools_index(problem->tools), chosen->name);

	for (guint i = listing && !chosen->source ? listing->releases->len : 0; i-- > 0;) {
		const ListedRelease *release = listing->releases->pdata[i];

		if (version_compare(release->version, chosen->version) <= 0)
			break;
		if (listed_release_stood(release, problem->date))
			return release;
	}
	return NULL;
}

/* Takes the solution. */
static Manifest *restore_yanked(Problem *problem, Manifest *solution, GError **error)
{
	g_autoptr(Manifest) without = solution;
	g_autoptr(Manifest) yanked = manifest_new();

	for (guint i = 0; i < without->packages->len; i++) {
		const Package *chosen = without->packages->pdata[i];
		const ListedRelease *release = find_fresh_yanked(problem, chosen);

		if (release)
			manifest_put(yanked,
				     package_new(KIND_PYPI, chosen->name, release->version));
	}
	if (yanked->packages->len == 0)
		return g_steal_pointer(&without);

	problem->preferences = yanked;
	Manifest *with = problem_solve(problem, error);
	problem->preferences = NULL;

	for (guint i = 0; with && i < yanked->packages->len; i++) {
		const Package *package = yanked->packages->pdata[i];

		if (manifest_has_pin(with, package))
			manifest_note(
				with,
				"%s %s was a new release on that day, and has been yanked since",
				package->name, package->version);
	}
	return with;
}

/* Sets the problem's Python to the first one on which no release is skipped for lack of a wheel. */
static Manifest *solve_on_any_python(Problem *problem, const char *const *others, GError **error)
{
	const char *usual = problem->python;
	const Builds builds = problem->builds;

	problem->builds = BUILDS_WITHOUT_DETOUR;
	for (size_t i = 0; problem->python; problem->python = others[i++]) {
		g_autoptr(GError) failure = NULL;
		Manifest *solution = problem_solve(problem, &failure);

		if (solution || !may_try_again(&failure, error))
			return solution;
	}
	problem->python = usual;
	problem->builds = builds;
	return problem_solve(problem, error);
}

/* Sets `unbuildable` to a pin that builds with neither the date's tools nor today's. */
static gboolean find_unbuildable(Installer *installer, const Problem *problem,
				 const Manifest *solution, const Package **unbuildable,
				 GError **error)
{
	const gint64 dates[] = { problem->date, date_now() };

	*unbuildable = NULL;
	for (guint i = 0; i < solution->packages->len && !*unbuildable; i++) {
		const Package *pin = solution->packages->pdata[i];
		gboolean builds = !package_may_be_built(pin);

		for (size_t d = 0; d < G_N_ELEMENTS(dates) && !builds; d++) {
			g_autoptr(Manifest) tools = installer->find_tools(
				installer, pin, problem->python, dates[d], &builds, error);

			if (!tools)
				return FALSE;
		}
		*unbuildable = builds ? NULL : pin;
	}
	return TRUE;
}

/* The user's machine may have had a compiler that this one lacks. Takes the solution. */
static Manifest *avoid_unbuildable(Installer *installer, Problem *problem, Manifest *solution,
				   GError **error)
{
	g_autoptr(Manifest) as_uv_would = solution;
	g_autoptr(GError) failure = NULL;
	const Package *pin;

	if (!find_unbuildable(installer, problem, as_uv_would, &pin, error))
		return NULL;
	if (!pin)
		return g_steal_pointer(&as_uv_would);
	problem->builds = BUILDS_IF_NO_WHEEL;

	Manifest *with_wheels = problem_solve(problem, &failure);
	if (!with_wheels) {
		problem->builds = BUILDS_AS_UV_WOULD;
		return may_try_again(&failure, error) ? g_steal_pointer(&as_uv_would) : NULL;
	}
	g_ptr_array_add(with_wheels->omissions, omission_new(pin, OMITTED_UNOBTAINABLE));
	manifest_note(with_wheels,
		      "uv would have taken %s %s, which does not build here, so only releases with "
		      "wheels are taken",
		      pin->name, pin->version);
	return with_wheels;
}

/* A project that a requirement names by its folder brings the other members of its workspace. */
static Manifest *gather_checkouts(const Manifest *known, const char *const *asked)
{
	Manifest *checkouts = manifest_copy(known);

	for (size_t i = 0; asked[i]; i++) {
		g_autofree char *text = project_requirement(asked[i]);
		g_autofree char *folder = checkouts_folder_of(text);
		g_autoptr(GPtrArray) projects = folder ? project_list_neighbours(folder) : NULL;

		for (guint j = 0; projects && j < projects->len; j++)
			manifest_put(checkouts, package_ref(projects->pdata[j]));
	}
	return checkouts;
}

static char *locate_requirement(const Manifest *checkouts, const char *asked)
{
	g_autofree char *text = project_requirement(asked);
	g_autoptr(Requirement) parsed = requirement_parse(text, NULL);
	const Package *checkout = parsed ? manifest_distribution(checkouts, parsed->name) : NULL;

	if (!checkout || parsed->url)
		return g_steal_pointer(&text);

	g_autofree char *extras = g_strjoinv(",", parsed->extras);
	return g_strdup_printf("%s[%s] @ %s", parsed->name, extras, checkout->source);
}

static GStrv locate_requirements(const Resources *resources, const Manifest *checkouts,
				 const char *const *asked)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *here = project_find_here();
	g_autoptr(Package) own = here ? project_pin(here) : NULL;

	for (size_t i = 0; asked[i]; i++) {
		g_autofree char *text = locate_requirement(checkouts, asked[i]);

		g_strv_builder_add(builder, text);
	}
	if (own && manifest_distribution(resources->checkouts, own->name)) {
		g_autofree char *text = locate_requirement(checkouts, own->name);

		g_strv_builder_add(builder, text);
	}
	return g_strv_builder_end(builder);
}

Manifest *pip_resolve(const Resources *resources, const char *const *asked, gint64 when,
		      const char *python, GError **error)
{
	Tools *tools = resources->tools;
	g_autoptr(Manifest) checkouts = gather_checkouts(resources->checkouts, asked);
	g_auto(GStrv) requirements = locate_requirements(resources, checkouts, asked);

	if (!check_requirements(tools_index(tools), (const char *const *)requirements, when, error))
		return NULL;

	Interpreters *interpreters = tools_interpreters(tools);
	const Interpreter *first = python ? interpreters_get(interpreters, python, error)
					  : interpreters_default(interpreters, error);
	if (!first)
		return NULL;

	g_autoptr(Problem) problem = problem_new(tools, first->version);
	g_auto(GStrv) others =
		python ? NULL : interpreters_alternatives(interpreters, first->version);

	context_report(tools_context(tools), PROGRESS_ACTIVITY, "resolving the requirements");
	problem->date = when;
	problem->builds = when ? BUILDS_AS_UV_WOULD : BUILDS_IF_NO_WHEEL;
	problem->known = resources->undated;
	problem->prereleases = resources->prereleases;
	problem_add_pins(problem, problem->constraints, checkouts);
	for (size_t i = 0; requirements[i]; i++)
		g_string_append_printf(problem->requirements, "%s\n", requirements[i]);

	g_autoptr(Manifest) solution =
		python ? problem_solve(problem, error)
		       : solve_on_any_python(problem, (const char *const *)others, error);
	if (solution && when)
		solution = restore_yanked(problem, solution, error);
	if (solution && when && !resources->keeps_unbuildable)
		solution = avoid_unbuildable(resources->installer, problem, solution, error);

	const Interpreter *chosen =
		solution ? interpreters_get(interpreters, problem->python, error) : NULL;
	if (!chosen)
		return NULL;
	solution->date = when;
	manifest_set_python(solution, chosen->version);
	note_python(solution, python, first, chosen);
	return g_steal_pointer(&solution);
}

static gboolean is_top_level(const GPtrArray *packages, const Package *package)
{
	for (guint i = 0; i < packages->len; i++) {
		const Package *other = packages->pdata[i];

		/* Of two that need each other, neither is below the other. */
		if (package_requirement_of(other, package->name) &&
		    !package_requirement_of(package, other->name))
			return FALSE;
	}
	return TRUE;
}

static Manifest *solve_newest(Tools *tools, const Manifest *described, gboolean never_older,
			      GError **error)
{
	g_autoptr(Problem) problem = problem_new(tools, manifest_python(described));
	g_autoptr(GPtrArray) packages = manifest_distributions(described);
	g_autofree char *supplied = waivers_of_provided(described);
	g_autoptr(Manifest) kept = manifest_new();

	problem->waivers = supplied;
	problem->preferences = kept;
	for (guint i = 0; i < packages->len; i++) {
		const Package *package = packages->pdata[i];
		g_autofree char *version = version_public(package->version);

		if (!is_top_level(packages, package))
			continue;
		/* The user never asked for it, so it moves only if it must. */
		if (package->filled_in && strcmp(package->name, SETUPTOOLS) == 0)
			manifest_put(kept, package_ref(package));
		if (package->source)
			problem_add_pin(problem, problem->requirements, package);
		else if (never_older)
			g_string_append_printf(problem->requirements, "%s>=%s\n", package->name,
					       version);
		else
			g_string_append_printf(problem->requirements, "%s\n", package->name);
	}
	return problem_solve(problem, error);
}

Manifest *pip_newest(const Resources *resources, const Manifest *manifest, GError **error)
{
	Tools *tools = resources->tools;
	g_autoptr(Manifest) described = pip_describe(resources, manifest, error);
	g_autoptr(GError) failure = NULL;

	if (!described)
		return NULL;
	context_report(tools_context(tools), PROGRESS_ACTIVITY, "resolving the newest releases");

	Manifest *newest = solve_newest(tools, described, TRUE, &failure);
	if (!newest && may_try_again(&failure, error))
		newest = solve_newest(tools, described, FALSE, error);
	if (!newest)
		return NULL;

	for (guint i = 0; i < described->packages->len; i++) {
		const Package *package = described->packages->pdata[i];

		if (package->kind != KIND_PYPI || manifest_has_pin(newest, package))
			manifest_put(newest, package_ref(package));
	}
	memcpy(newest->recorded, described->recorded, sizeof(newest->recorded));
	return newest;
}
