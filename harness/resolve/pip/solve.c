#include "resolve/pip/solve.h"

#include "base/error.h"
#include "base/file.h"
#include "base/redact.h"
#include "base/temp_folder.h"
#include "model/manifest_pins.h"
#include "model/requirement.h"
#include "model/version.h"
#include "resolve/pip/checkouts.h"
#include "resolve/pip/pin.h"
#include "resolve/pip/unbuilt.h"

/*
 * uv cannot be given all our rules in advance. So we check its solution, add a rule for each choice
 * that breaks one, and ask again.
 */
typedef struct {
	const Problem *problem;
	const char *scratch;
	gboolean uv_keeps_date;
	GHashTable *wheels_only; /* names */
	GHashTable *cut_off;     /* the requirement that keeps the date, by name */
	const char *refreshed;   /* a package whose listing uv must fetch again; or NULL */
} Solver;

Problem *problem_new(Tools *tools, const char *python)
{
	Problem *problem = g_new0(Problem, 1);

	problem->tools = tools;
	problem->python = python;
	problem->requirements = g_string_new(NULL);
	problem->constraints = g_string_new(NULL);
	problem->overrides = g_string_new(NULL);
	return problem;
}

void problem_free(Problem *problem)
{
	if (!problem)
		return;
	g_string_free(problem->requirements, TRUE);
	g_string_free(problem->constraints, TRUE);
	g_string_free(problem->overrides, TRUE);
	g_free(problem);
}

void problem_add_pin(Problem *problem, GString *list, const Package *pin)
{
	g_autofree char *requirement = pin_requirement(tools_index(problem->tools), pin);

	g_string_append_printf(list, "%s\n", requirement);
}

void problem_add_pins(Problem *problem, GString *list, const Manifest *pins)
{
	g_autoptr(GPtrArray) distributions = manifest_distributions(pins);
	g_autofree char *lines = pins_requirements(tools_index(problem->tools), distributions);

	g_string_append(list, lines);
}

/* Formats the name and version of each distribution that comes from an index. */
static void append_each(GString *text, const Manifest *manifest, const char *format)
{
	for (guint i = 0; manifest && i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (package->kind == KIND_PYPI && !package->source)
			g_string_append_printf(text, format, package->name, package->version);
	}
}

static char *write_configuration(const Solver *solver)
{
	const Problem *problem = solver->problem;
	g_autofree char *declared = tools_declared(problem->tools, problem->python);
	GString *text = g_string_new(NULL);

	if (problem->waivers)
		g_string_append_printf(text, "exclude-dependencies = [\n%s]\n", problem->waivers);
	if (solver->uv_keeps_date) {
		g_autofree char *stamp = uv_cut_off(problem->date);

		g_string_append_printf(text, "exclude-newer = '%s'\n[exclude-newer-package]\n",
				       stamp);
		append_each(text, problem->known, "'%s' = false\n");
	}
	g_string_append(text, declared);
	g_string_append(text, problem->declared ? problem->declared : "");
	return g_string_free(text, FALSE);
}

static char *write_constraints(const Solver *solver)
{
	GString *text = g_string_new(solver->problem->constraints->str);
	g_autoptr(GList) requirements = g_hash_table_get_values(solver->cut_off);

	for (const GList *each = requirements; each; each = each->next)
		g_string_append_printf(text, "%s\n", (const char *)each->data);
	return g_string_free(text, FALSE);
}

static gboolean pass_file(const Solver *solver, GStrvBuilder *arguments, const char *option,
			  const char *name, const char *text, GError **error)
{
	const Problem *problem = solver->problem;
	g_autofree char *path = g_build_filename(solver->scratch, name, NULL);
	g_autofree char *lines = checkouts_rewrite(problem->tools, text, problem->python, error);

	g_strv_builder_add_many(arguments, option, path, NULL);
	return lines && file_write(path, lines, -1, error);
}

static gboolean pass_files(const Solver *solver, GStrvBuilder *arguments, GError **error)
{
	const Problem *problem = solver->problem;
	g_autofree char *configuration = write_configuration(solver);
	g_autofree char *constraints = write_constraints(solver);
	g_autoptr(GString) preferences = g_string_new(NULL);

	append_each(preferences, problem->preferences, "%s==%s\n");
	return pass_file(solver, arguments, "--config-file", "uv.toml", configuration, error) &&
	       pass_file(solver, arguments, "--constraints", "constraints.txt", constraints,
			 error) &&
	       pass_file(solver, arguments, "--overrides", "overrides.txt", problem->overrides->str,
			 error) &&
	       pass_file(solver, arguments, "--output-file", "pins.txt", preferences->str, error);
}

static Package *parse_pin(const Problem *problem, const char *line)
{
	g_autoptr(Requirement) requirement = requirement_parse(line, NULL);

	if (!requirement)
		return NULL;

	Package *checkout = requirement->url ? checkouts_recognise(problem->tools, requirement->url,
								   problem->python)
					     : NULL;
	if (checkout)
		return checkout;

	const char *version = requirement->specifier + strspn(requirement->specifier, "=");
	Package *pin = package_new(KIND_PYPI, requirement->name, version);

	if (requirement->url) {
		pin->origin = g_str_has_prefix(requirement->url, "git+") ? ORIGIN_VCS : ORIGIN_URL;
		pin->source = redact_urls(requirement->url);
	}
	return pin;
}

static Manifest *read_solution(const Solver *solver, GError **error)
{
	g_autofree char *path = g_build_filename(solver->scratch, "pins.txt", NULL);
	g_autofree char *text = file_read_text(path, error);

	if (!text)
		return NULL;

	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	Manifest *solution = manifest_new();

	solution->recorded[KIND_PYPI] = TRUE;
	for (size_t i = 0; lines[i]; i++) {
		Package *pin =
			g_ascii_isalnum(*lines[i]) ? parse_pin(solver->problem, lines[i]) : NULL;

		if (pin)
			manifest_put(solution, pin);
	}
	return solution;
}

static Manifest *compile(const Solver *solver, GError **error)
{
	const Problem *problem = solver->problem;
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(GList) wheels_only = g_hash_table_get_keys(solver->wheels_only);

	g_strv_builder_add_many(builder, "pip", "compile", "-", "--no-header", "--no-annotate",
				NULL);
	if (!interpreters_pass(tools_interpreters(problem->tools), problem->python, builder,
			       error) ||
	    !pass_files(solver, builder, error))
		return NULL;
	if (problem->without_dependencies)
		g_strv_builder_add(builder, "--no-deps");
	if (problem->prereleases)
		g_strv_builder_add_many(builder, "--prerelease", "allow", NULL);
	if (problem->builds == BUILDS_NEVER) {
		g_autoptr(GPtrArray) known = manifest_distributions(problem->known);

		pins_limit_builds(tools_index(problem->tools), known, problem->python, builder);
	}
	for (const GList *name = wheels_only; name; name = name->next)
		g_strv_builder_add_many(builder, "--only-binary", name->data, NULL);
	if (solver->refreshed)
		g_strv_builder_add_many(builder, "--refresh-package", solver->refreshed, NULL);

	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	g_autofree char *input = checkouts_rewrite(problem->tools, problem->requirements->str,
						   problem->python, error);
	if (!input ||
	    !uv_run(tools_uv(problem->tools), (const char *const *)arguments, input, error))
		return NULL;

	Manifest *solution = read_solution(solver, error);
	if (solution)
		index_note_seen(tools_index(problem->tools), solution, TRUE);
	return solution;
}

static guint count_rules(const Solver *solver)
{
	return g_hash_table_size(solver->wheels_only) + g_hash_table_size(solver->cut_off);
}

static gboolean review_choice(Solver *solver, Manifest *solution, const Package *choice,
			      GError **error)
{
	const Problem *problem = solver->problem;
	Index *index = tools_index(problem->tools);
	const ListedRelease *release = index_release(index, choice);

	if (!release)
		return TRUE;

	const Listing *listing = index_known_listing(index, choice->name);
	if (problem->date && release->uploaded > problem->date) {
		g_hash_table_insert(solver->cut_off, listing->name,
				    listing_requirement_until(listing, problem->date));
		return TRUE;
	}
	if (problem->date && !release->uploaded)
		manifest_note(solution,
			      "%s %s has no upload time, so it may be newer than the date",
			      choice->name, choice->version);
	if (problem->builds == BUILDS_WITHOUT_DETOUR)
		return pin_check(index, choice, problem->python, error);
	if (listed_release_fits(release, problem->python))
		return TRUE;
	if (problem->builds == BUILDS_AS_UV_WOULD)
		manifest_put(solution, package_to_be_built(choice));
	else
		g_hash_table_add(solver->wheels_only, listing->name);
	return TRUE;
}

/* Adds a rule for each choice that is too new, or would be built although it has wheels. */
static gboolean review(Solver *solver, Manifest *solution, GError **error)
{
	const Problem *problem = solver->problem;
	g_autoptr(GPtrArray) choices = g_ptr_array_new();

	if (problem->builds == BUILDS_NEVER || problem->builds == BUILDS_UNCHECKED)
		return TRUE;
	for (guint i = 0; i < solution->packages->len; i++) {
		Package *choice = solution->packages->pdata[i];

		if (!manifest_has_pin(problem->known, choice) &&
		    !manifest_has_pin(problem->buildable, choice))
			g_ptr_array_add(choices, choice);
	}
	if (!index_look_up(tools_index(problem->tools), choices, error))
		return FALSE;
	for (guint i = 0; i < choices->len; i++) {
		if (!review_choice(solver, solution, choices->pdata[i], error))
			return FALSE;
	}
	return TRUE;
}

/*
 * Whether to find out what a release that uv could not build requires. In all other cases its
 * failed build means that there is no solution.
 */
static gboolean must_be_weighed(const Problem *problem, const Package *release)
{
	if (problem->builds == BUILDS_NEVER || problem->builds == BUILDS_UNCHECKED)
		return FALSE;
	if (problem->builds == BUILDS_AS_UV_WOULD || manifest_has_pin(problem->known, release))
		return TRUE;
	return problem->known && problem->known->recorded[KIND_BUILD] &&
	       manifest_has_pin(problem->buildable, release);
}

/* uv builds a source archive to learn what it requires, and gives up if its tools fail at that. */
static Manifest *compile_past_builds(Solver *solver, GError **error)
{
	const Problem *problem = solver->problem;
	g_autoptr(Manifest) tried = manifest_new();

	for (;;) {
		g_autoptr(GError) failure = NULL;
		Manifest *solution = compile(solver, &failure);
		g_autoptr(Package) unbuilt = failure ? uv_find_unbuilt(failure) : NULL;

		if (solution || !may_try_again(&failure, error))
			return solution;
		if (!unbuilt || manifest_has_pin(tried, unbuilt) ||
		    !must_be_weighed(problem, unbuilt)) {
			error_pass_on(error, &failure);
			return NULL;
		}
		manifest_put(tried, package_ref(unbuilt));
		if (!unbuilt_declare(problem->tools, unbuilt, problem->python, problem->date,
				     error))
			return NULL;
	}
}

static Manifest *solve_by_the_rules(Solver *solver, GError **error)
{
	for (;;) {
		guint rules = count_rules(solver);
		g_autoptr(Manifest) solution = compile_past_builds(solver, error);

		if (!solution || !review(solver, solution, error))
			return NULL;
		if (count_rules(solver) == rules)
			return g_steal_pointer(&solution);
	}
}

/*
 * With a date, uv drops every file that has no upload time in its listing. For such an index we
 * keep the date ourselves, with times from its JSON API.
 */
static gboolean uv_can_keep_date(const Problem *problem)
{
	Index *index = tools_index(problem->tools);
	g_auto(GStrv) lines = g_strsplit(problem->requirements->str, "\n", -1);

	for (size_t i = 0; problem->date && lines[i]; i++) {
		g_autoptr(Requirement) requirement = requirement_parse(lines[i], NULL);

		if (requirement && index_dates_all_files(index, requirement->name))
			return TRUE;
	}
	return FALSE;
}

Manifest *problem_solve(const Problem *problem, GError **error)
{
	g_autoptr(TempFolder) scratch = temp_folder_new(error);
	g_autoptr(GHashTable) wheels_only = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) cut_off =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	g_autoptr(GError) failure = NULL;
	Solver solver = { problem, scratch, uv_can_keep_date(problem), wheels_only, cut_off, NULL };

	if (!scratch)
		return NULL;

	Manifest *solution = solve_by_the_rules(&solver, &failure);
	if (solution || !may_try_again(&failure, error))
		return solution;

	/* An outage may have ended since uv asked, or have left an empty listing in its cache. */
	g_autofree char *missing = uv_find_missing(failure);
	if (missing) {
		if (!index_confirm(tools_index(problem->tools), failure->message, error))
			return NULL;
		g_clear_error(&failure);
		solver.refreshed = missing;
		solution = solve_by_the_rules(&solver, &failure);
		if (solution || !may_try_again(&failure, error))
			return solution;
	}

	/* uv's date also holds for the tools of a build, which may then be too old to run. */
	if (solver.uv_keeps_date && g_str_has_prefix(failure->message, "Failed to")) {
		solver.uv_keeps_date = FALSE;
		return solve_by_the_rules(&solver, error);
	}
	g_propagate_error(error, g_steal_pointer(&failure));
	return NULL;
}
