#include "resolve/pip/draft.h"

#include "base/error.h"
#include "model/manifest_pins.h"
#include "resolve/pip/checkouts.h"
#include "resolve/pip/pin.h"
#include "resolve/pip/pip.h"
#include "resolve/pip/solve.h"

/* Nobody writes this many pins by hand. */
enum {
	MACHINE_FREEZE_PINS = 50
};

static gboolean is_whole_machine(const Manifest *manifest)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (pin->origin == ORIGIN_SYSTEM)
			return TRUE;
	}
	return !manifest->partial || manifest->paste || pins->len >= MACHINE_FREEZE_PINS;
}

static Draft *draft_new(Tools *tools, const Manifest *given, gboolean on_top)
{
	Draft *draft = g_new0(Draft, 1);

	draft->tools = tools;
	draft->given = given;
	draft->whole_machine = on_top || is_whole_machine(given);
	draft->may_lack = given->partial;
	draft->left_out = g_ptr_array_new_with_free_func(g_free);
	draft->manifest = manifest_copy(given);
	draft->manifest->partial = FALSE;
	draft->manifest->paste = PASTE_NONE;
	draft->manifest->from_freeze = FALSE;
	g_ptr_array_set_size(draft->manifest->unpinned, 0);
	draft->manifest->date = 0;
	draft->manifest->may_not_build = FALSE;
	for (guint i = 0; i < given->packages->len; i++) {
		const Package *package = given->packages->pdata[i];

		if (!kind_is_rebuildable(package->kind))
			manifest_remove(draft->manifest, package->kind, package->name);
	}
	for (PackageKind kind = 0; kind < KIND_COUNT; kind++)
		draft->manifest->recorded[kind] &= kind_is_rebuildable(kind);
	return draft;
}

static void draft_free(void *data)
{
	Draft *draft = data;

	manifest_unref(draft->manifest);
	g_ptr_array_unref(draft->left_out);
	g_free(draft);
}

void note_python(Manifest *manifest, const char *named, const Interpreter *first,
		 const Interpreter *chosen)
{
	if (named && !interpreter_is(chosen, named))
		manifest_note(manifest, "Python %s could not be had; %s stands in for it", named,
			      chosen->version);
	else if (!named && chosen != first)
		manifest_note(manifest, "Python %s is used, since there are no wheels for %s",
			      chosen->version, first->version);
}

static gboolean take_named_python(Draft *draft, const Interpreter **chosen, GError **error)
{
	const Package *named = manifest_find(draft->given, KIND_PYTHON, "python");

	if (!named)
		return TRUE;
	*chosen = interpreters_get(tools_interpreters(draft->tools), named->version, error);
	if (!*chosen)
		return FALSE;
	if (named->build && strcmp(named->build, "cpython") != 0)
		manifest_note(draft->manifest, "CPython stands in for %s", named->build);
	note_python(draft->manifest, named->version, *chosen, *chosen);
	manifest_set_python(draft->manifest, (*chosen)->version);
	return TRUE;
}

/* Gives the interpreter of those that name none: one that another names, else the default. */
static const Interpreter *assign_pythons(Interpreters *interpreters, const GPtrArray *drafts,
					 GError **error)
{
	const Interpreter *shared = interpreters_default(interpreters, error);

	for (guint i = 0; shared && i < drafts->len; i++) {
		if (!take_named_python(drafts->pdata[i], &shared, error))
			return NULL;
	}
	for (guint i = 0; shared && i < drafts->len; i++) {
		const Draft *draft = drafts->pdata[i];

		if (!manifest_python(draft->given))
			manifest_set_python(draft->manifest, shared->version);
	}
	return shared;
}

/* The usual case in one call of uv: every pin has a wheel, and nothing is missing. */
static gboolean check_quickly(Draft *draft, GError **error)
{
	g_autoptr(Problem) problem = problem_new(draft->tools, manifest_python(draft->manifest));
	g_autoptr(GPtrArray) pins = manifest_distributions(draft->manifest);
	g_autofree char *waivers = draft_waive_left_out(draft);
	g_autoptr(GError) failure = NULL;

	context_report(tools_context(draft->tools), PROGRESS_ACTIVITY, "checking %u pins",
		       pins->len);
	problem->known = draft->manifest;
	problem->waivers = waivers;
	problem->builds = BUILDS_NEVER;
	problem->without_dependencies = !draft->may_lack;
	problem_add_pins(problem, problem->requirements, draft->manifest);

	g_autoptr(Manifest) solution = problem_solve(problem, &failure);
	if (!solution)
		return may_try_again(&failure, error);

	draft->installable = TRUE;
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		draft->installable &= pin->source || manifest_has_pin(solution, pin);
	}
	if (draft->installable && solution->packages->len == pins->len)
		draft->may_lack = FALSE;
	return TRUE;
}

static gboolean all_have_wheels(const GPtrArray *drafts, const char *python, GError **error)
{
	for (guint i = 0; i < drafts->len; i++) {
		const Draft *draft = drafts->pdata[i];
		g_autoptr(GPtrArray) pins = manifest_distributions(draft->manifest);

		if (!pins_check(tools_index(draft->tools), pins, python, error))
			return FALSE;
	}
	return TRUE;
}

/* Moves the drafts, which name no Python, to one that has wheels for them all, if there is one. */
static gboolean share_another_python(Interpreters *interpreters, const GPtrArray *drafts,
				     const Interpreter *first, GError **error)
{
	g_auto(GStrv) others = interpreters_alternatives(interpreters, first->version);
	const Interpreter *chosen = NULL;

	for (size_t i = 0; others[i] && !chosen; i++) {
		g_autoptr(GError) failure = NULL;

		if (all_have_wheels(drafts, others[i], &failure))
			chosen = interpreters_get(interpreters, others[i], &failure);
		if (!may_try_again(&failure, error))
			return FALSE;
	}
	for (guint i = 0; chosen && i < drafts->len; i++) {
		Draft *draft = drafts->pdata[i];

		manifest_set_python(draft->manifest, chosen->version);
		note_python(draft->manifest, NULL, first, chosen);
		draft->installable = TRUE;
		draft->may_lack |= draft->given->partial;
	}
	return TRUE;
}

static gboolean find_wheels(Draft *draft, const GPtrArray *unnamed, const Interpreter *first,
			    GError **error)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(GPtrArray) alone = g_ptr_array_new();

	g_ptr_array_add(alone, draft);
	if (draft->installable ||
	    all_have_wheels(alone, manifest_python(draft->manifest), &failure))
		return TRUE;
	if (!may_try_again(&failure, error))
		return FALSE;

	Interpreters *interpreters = tools_interpreters(draft->tools);
	if (!manifest_python(draft->given)) {
		if (!share_another_python(interpreters, unnamed, first, error))
			return FALSE;
		if (!draft->installable && !share_another_python(interpreters, alone, first, error))
			return FALSE;
	}
	if (!draft->installable)
		error_unavailable(error, "%s; %s", failure->message,
				  manifest_python(draft->given)
					  ? "change the pin, or name another Python with --python"
					  : "no Python has wheels for all the pins, so change one");
	return draft->installable;
}

/* In every draft that has the pin, so that it is one and the same package in all of them. */
static void allow_build(const GPtrArray *drafts, const Package *pin)
{
	for (guint i = 0; i < drafts->len; i++) {
		Manifest *manifest = ((Draft *)drafts->pdata[i])->manifest;
		const Package *own = manifest_distribution(manifest, pin->name);

		if (manifest_has_pin(manifest, pin))
			manifest_put(manifest, package_to_be_built(own));
	}
}

/* Where the user named both a pin and a Python that it has no wheel for, pip built it. */
static void allow_builds(const GPtrArray *drafts, Draft *draft)
{
	g_autoptr(Manifest) before = manifest_copy(draft->manifest);
	g_autoptr(GPtrArray) pins = manifest_distributions(before);
	const char *python = manifest_python(before);

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (pin_check(tools_index(draft->tools), pin, python, NULL) ||
		    !pin_has_only_source(tools_index(draft->tools), pin, python))
			continue;
		context_report(tools_context(draft->tools), PROGRESS_EVENT,
			       "%s %s has no wheel for Python %s, so it is built from source",
			       pin->name, pin->version, python);
		manifest_note(draft->manifest, "%s %s must be built from source", pin->name,
			      pin->version);
		allow_build(drafts, pin);
	}
}

static gboolean make_installable(const GPtrArray *drafts, const Interpreter *first, GError **error)
{
	g_autoptr(GPtrArray) unnamed = g_ptr_array_new();

	for (guint i = 0; i < drafts->len; i++) {
		Draft *draft = drafts->pdata[i];

		if (!check_quickly(draft, error))
			return FALSE;
		if (!draft->installable && !draft_replace_unlisted(draft, error))
			return FALSE;
		if (!manifest_python(draft->given))
			g_ptr_array_add(unnamed, draft);
		else if (!draft->installable)
			allow_builds(drafts, draft);
	}
	for (guint i = 0; i < drafts->len; i++) {
		if (!find_wheels(drafts->pdata[i], unnamed, first, error))
			return FALSE;
	}
	return TRUE;
}

GPtrArray *pip_prepare(const Resources *resources, const GPtrArray *manifests,
		       const PrepareOptions *options, GError **error)
{
	g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(draft_free);
	gboolean fill = TRUE;

	for (guint i = 0; i < manifests->len; i++) {
		Draft *draft = draft_new(resources->tools, manifests->pdata[i], options->on_top);

		draft->date_below = options->dates_below ? options->dates_below[i] : 0;
		g_ptr_array_add(drafts, draft);
		fill &= !options->for_export || !draft->whole_machine || draft->given->paste ||
			draft->given->unpinned->len > 0;
	}

	const Interpreter *first =
		assign_pythons(tools_interpreters(resources->tools), drafts, error);
	if (!first || (!options->for_export && !drafts_take_checkouts(drafts, error)))
		return NULL;
	for (guint i = 0; i < drafts->len; i++) {
		if (!draft_replace_foreign(drafts->pdata[i], error))
			return NULL;
	}
	if (options->needed && *options->needed && !drafts_narrow(drafts, options->needed, error))
		return NULL;

	guint replaced;
	if (!drafts_replace_dead_urls(drafts, NULL, &replaced, error) ||
	    !make_installable(drafts, first, error))
		return NULL;
	/* Packages below bring their own headers, so a build without them proves nothing. */
	if (fill && !options->on_top && !drafts_try_builds(resources->installer, drafts, error))
		return NULL;
	if (fill && !drafts_fill(resources, drafts, error))
		return NULL;
	if (fill && !options->on_top && !drafts_add_setuptools(drafts, error))
		return NULL;
	drafts_omit_unnamed(drafts);
	if (!options->for_export && !options->on_top &&
	    !drafts_hold_tools(resources->installer, drafts, error))
		return NULL;

	GPtrArray *prepared = g_ptr_array_new_with_free_func((GDestroyNotify)manifest_unref);
	for (guint i = 0; i < drafts->len; i++)
		g_ptr_array_add(prepared,
				manifest_ref(((const Draft *)drafts->pdata[i])->manifest));
	return prepared;
}
