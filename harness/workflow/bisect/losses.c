#include "workflow/bisect/losses.h"

#include "model/requirement.h"
#include "model/signature.h"
#include "model/version.h"

typedef struct {
	const Ends *ends;
	GPtrArray *lost; /* Package that the bad end was given with and built without; borrowed */
	Manifest *good;  /* described, or NULL */
	Manifest *bad;   /* likewise */
} Losses;

static gboolean is_lost(const Package *package, const Environment *given, const Manifest *prepared)
{
	return given && manifest_find(given->manifest, package->kind, package->name) &&
	       !manifest_find(prepared, package->kind, package->name);
}

static GPtrArray *list_lost(const Ends *ends)
{
	const GPtrArray *packages = ends->given_bad->manifest->packages;
	GPtrArray *lost = g_ptr_array_new();

	for (guint i = 0; i < packages->len; i++) {
		const Package *package = packages->pdata[i];

		if ((package->kind == KIND_PYPI || package->kind == KIND_CONDA) &&
		    is_lost(package, ends->given_bad, ends->bad))
			g_ptr_array_add(lost, packages->pdata[i]);
	}
	return lost;
}

/* Whether the culprit is added or removed only in that we lost it. */
static gboolean is_itself_lost(const Ends *ends, const Change *change)
{
	const Package *passing = ends->options->seeks_fix ? change->to : change->from;
	const Package *failing = ends->options->seeks_fix ? change->from : change->to;

	if (!failing)
		return is_lost(passing, ends->given_bad, ends->bad);
	return !passing && is_lost(failing, ends->given_good, ends->good);
}

/* The names of the package and of all that it requires in that end, directly or not. */
static GPtrArray *list_needs(const Manifest *described, const Package *package)
{
	GPtrArray *names = g_ptr_array_new();

	g_ptr_array_add(names, package->name);
	for (guint i = 0; described && i < names->len; i++) {
		const Package *there = manifest_find(described, package->kind, names->pdata[i]);
		const GPtrArray *needs = there ? there->dependencies : NULL;

		for (guint n = 0; needs && n < needs->len; n++) {
			char *name = ((const Requirement *)needs->pdata[n])->name;

			if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
				g_ptr_array_add(names, name);
		}
	}
	return names;
}

static const Package *find_newly_required(const Losses *losses, const Package *culprit)
{
	g_autoptr(GPtrArray) by_good = list_needs(losses->good, culprit);
	g_autoptr(GPtrArray) by_bad = list_needs(losses->bad, culprit);

	for (guint i = 0; losses->good && i < losses->lost->len; i++) {
		const Package *lost = losses->lost->pdata[i];

		if (g_ptr_array_find_with_equal_func(by_bad, lost->name, g_str_equal, NULL) &&
		    !g_ptr_array_find_with_equal_func(by_good, lost->name, g_str_equal, NULL))
			return lost;
	}
	return NULL;
}

/* The module or distribution that the failure says is missing, or NULL. */
static char *name_missing(const Cause *cause)
{
	g_autoptr(GRegex) named = g_regex_new("(?:'|found for )([\\w.-]+)", G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!signature_is_missing_package(cause->signature) ||
	    !g_regex_match(named, cause->message ? cause->message : cause->signature, 0, &match))
		return NULL;
	return g_match_info_fetch(match, 1);
}

static gboolean has_module(const Package *package, const char *module)
{
	return package->modules && g_strv_contains((const char *const *)package->modules, module);
}

static gboolean has_known_owner(const Losses *losses, const Cause *cause, const char *module)
{
	gboolean known = strchr(module, '.') != NULL;

	for (guint i = 0; i < cause->blames->len; i++)
		known |= package_is_interpreter(
			change_subject(((const Blame *)cause->blames->pdata[i])->change));
	for (guint i = 0; losses->good && i < losses->good->packages->len; i++)
		known |= has_module(losses->good->packages->pdata[i], module);
	return known;
}

/* What was never installed does not tell its modules: pycairo has cairo, but pygobject has gi. */
static const char *find_missed(const Losses *losses, const Cause *cause)
{
	g_autofree char *module = name_missing(cause);
	g_autofree char *name = module ? name_normalise(module) : NULL;
	gboolean lost_a_library = FALSE;

	for (guint i = 0; module && i < losses->lost->len; i++) {
		const Package *lost = losses->lost->pdata[i];

		if (strstr(lost->name, name) || has_module(lost, module))
			return lost->name;
		/* No library imports the user's own project. */
		lost_a_library |= lost->origin != ORIGIN_EDITABLE && lost->origin != ORIGIN_LOCAL;
	}
	return lost_a_library && !has_known_owner(losses, cause, module) ? "what has that module"
									 : NULL;
}

/* Why the cause cannot stand, or NULL. The caller owns it. */
static char *find_doubt(const Losses *losses, const Cause *cause)
{
	const char *missed = find_missed(losses, cause);

	for (guint i = 0; i < cause->blames->len; i++) {
		const Blame *blame = cause->blames->pdata[i];
		const Package *culprit = change_subject(blame->change);

		if (!blame->coupled && is_itself_lost(losses->ends, blame->change))
			return g_strdup_printf("The result depends on %s, and one end's version of "
					       "it cannot be installed here",
					       culprit->name);
	}
	for (guint i = 0; i < cause->blames->len; i++) {
		const Blame *blame = cause->blames->pdata[i];
		const Package *culprit = change_subject(blame->change);
		const Package *required = find_newly_required(losses, culprit);

		if (!blame->coupled && (required || missed))
			return g_strdup_printf(
				"The failure follows %s, but perhaps only because %s "
				"cannot be installed here",
				culprit->name, required ? required->name : missed);
	}
	return NULL;
}

static gboolean is_blamed(const Bisection *result, const Package *package)
{
	for (guint i = 0; i < result->causes->len; i++) {
		if (cause_blames(result->causes->pdata[i], package))
			return TRUE;
	}
	return FALSE;
}

/* Takes `why`. */
static void withdraw_from(Bisection *result, guint first, char *why)
{
	g_ptr_array_set_size(result->causes, (int)first);
	result->pins_verified = FALSE;
	for (guint i = result->pins->len; i-- > 0;) {
		if (!is_blamed(result, change_subject(result->pins->pdata[i])))
			g_ptr_array_remove_index(result->pins, i);
	}
	if (first > 0) {
		g_ptr_array_add(result->notes, why);
		return;
	}
	result->verdict = VERDICT_INCONCLUSIVE;
	g_free(result->reason);
	result->reason = why;
}

void losses_withdraw_causes(const Ends *ends, Bisection *result)
{
	if (result->causes->len == 0)
		return;

	Provisioner *provisioner = ends->workspace->provisioner;
	g_autoptr(GPtrArray) lost = list_lost(ends);
	g_autoptr(Manifest) good =
		lost->len && ends->good ? provision_describe(provisioner, ends->good, NULL) : NULL;
	g_autoptr(Manifest) bad =
		lost->len ? provision_describe(provisioner, ends->bad, NULL) : NULL;
	const Losses losses = { ends, lost, good, bad };

	for (guint i = 0; i < result->causes->len; i++) {
		char *doubt = find_doubt(&losses, result->causes->pdata[i]);

		if (doubt)
			withdraw_from(result, i, doubt);
	}
}
