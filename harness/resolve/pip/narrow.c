/* Keeps only the packages that a case needs, out of all that a recorded machine had. */
#include "resolve/pip/draft.h"

#include "base/error.h"
#include "model/manifest_pins.h"
#include "model/requirement.h"
#include "resolve/pip/pin.h"
#include "resolve/pip/solve.h"

/* A pin that keeps the extras which were asked of its package. */
static void add_root(Problem *problem, GString *list, const Package *pin, GHashTable *roots)
{
	g_autofree char *requirement = pin_requirement(tools_index(problem->tools), pin);
	const char *extras = g_hash_table_lookup(roots, pin->name);

	g_string_append_printf(list, "%s%s%s\n", pin->name, extras ? extras : "",
			       requirement + strlen(pin->name));
}

static Manifest *solve_closure(const Draft *draft, GHashTable *roots, gboolean forced,
			       GError **error)
{
	g_autoptr(Problem) problem = problem_new(draft->tools, manifest_python(draft->manifest));
	g_autoptr(GPtrArray) pins = manifest_distributions(draft->manifest);
	g_autofree char *waivers = draft_waive_left_out(draft);

	problem->builds = BUILDS_UNCHECKED;
	problem->waivers = waivers;
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (g_hash_table_contains(roots, pin->name))
			add_root(problem, problem->requirements, pin, roots);
		if (forced)
			add_root(problem, problem->overrides, pin, roots);
		else
			problem_add_pin(problem, problem->constraints, pin);
	}
	return problem_solve(problem, error);
}

/* Adds what the roots need in this draft to the roots. */
static gboolean grow(Draft *draft, GHashTable *roots, GError **error)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(Manifest) closure = solve_closure(draft, roots, FALSE, &failure);

	if (!closure && may_try_again(&failure, error) && draft_replace_unlisted(draft, error))
		closure = solve_closure(draft, roots, TRUE, error);
	if (!closure)
		return FALSE;
	for (guint i = 0; i < closure->packages->len; i++) {
		const Package *package = closure->packages->pdata[i];

		if (!g_hash_table_contains(roots, package->name))
			g_hash_table_insert(roots, g_strdup(package->name), NULL);
	}
	return TRUE;
}

/* Fails with UNAVAILABLE if an end lacks one: it may have it under another name. */
static gboolean take_roots(const GPtrArray *drafts, const char *const *needed, GHashTable *roots,
			   GError **error)
{
	for (size_t i = 0; needed[i]; i++) {
		g_autoptr(Requirement) requirement = requirement_parse(needed[i], error);

		if (!requirement)
			return FALSE;
		for (guint d = 0; d < drafts->len; d++) {
			const Manifest *manifest = ((const Draft *)drafts->pdata[d])->manifest;

			if (manifest_distribution(manifest, requirement->name) ||
			    !requirement_applies(requirement, manifest_python(manifest), NULL))
				continue;
			return error_unavailable(error, "%s is not pinned", requirement->name);
		}

		g_autofree char *extras = g_strjoinv(",", requirement->extras);
		g_hash_table_insert(roots, g_strdup(requirement->name),
				    *extras ? g_strdup_printf("[%s]", extras) : NULL);
	}
	return TRUE;
}

/* What one end needs stays at the other too, or an upgrade would look like an addition. */
static gboolean find_needed(const GPtrArray *drafts, GHashTable *roots, GError **error)
{
	guint unchanged = 0;

	for (guint turn = 0; unchanged < drafts->len; turn++) {
		guint before = g_hash_table_size(roots);

		if (!grow(drafts->pdata[turn % drafts->len], roots, error))
			return FALSE;
		unchanged = g_hash_table_size(roots) == before ? unchanged + 1 : 1;
	}
	return TRUE;
}

static void keep_only(Draft *draft, GHashTable *names)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(draft->manifest);
	guint kept = pins->len;

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (!g_hash_table_contains(names, pin->name)) {
			manifest_omit(draft->manifest, pin, OMITTED_UNNEEDED);
			kept--;
		}
	}
	if (kept < pins->len)
		manifest_note(draft->manifest,
			      "only the %u of its %u packages that the case needs are installed",
			      kept, pins->len);
}

static gboolean narrow(const GPtrArray *drafts, const char *const *needed, GError **error)
{
	g_autoptr(GHashTable) roots =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	if (!take_roots(drafts, needed, roots, error) || !find_needed(drafts, roots, error))
		return FALSE;
	for (guint i = 0; i < drafts->len; i++)
		keep_only(drafts->pdata[i], roots);
	return TRUE;
}

/* uv fetches the URL of a pin only once something needs it, and names it if that fails. */
gboolean drafts_narrow(const GPtrArray *drafts, const char *const *needed, GError **error)
{
	for (;;) {
		g_autoptr(GError) failure = NULL;
		guint replaced;

		if (narrow(drafts, needed, &failure))
			return TRUE;
		if (!drafts_replace_dead_urls(drafts, failure->message, &replaced, error))
			return FALSE;
		if (replaced == 0)
			return may_try_again(&failure, error);
	}
}
