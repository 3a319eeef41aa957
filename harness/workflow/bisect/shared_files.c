#include "workflow/bisect/shared_files.h"

#include "base/error.h"
#include "base/text_order.h"
#include "model/manifest_pins.h"
#include "pool/overlap.h"
#include "workflow/remote/questions.h"

static gboolean share_a_module(const Package *a, const Package *b)
{
	if (!a || !a->modules || !b->modules || strcmp(a->name, b->name) == 0)
		return FALSE;
	for (char **module = a->modules; *module; module++) {
		if (g_strv_contains((const char *const *)b->modules, *module))
			return TRUE;
	}
	return FALSE;
}

/*
 * The changed packages that share a module with another. Usually none does, and nothing is built.
 */
static GStrv list_sharers(const Manifest *described, const GPtrArray *changes)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	g_autoptr(GPtrArray) pins = manifest_distributions(described);

	for (guint i = 0; i < changes->len; i++) {
		const Package *subject = change_subject(changes->pdata[i]);
		const Package *present = manifest_distribution(described, subject->name);
		gboolean shares = FALSE;

		for (guint j = 0; subject->kind == KIND_PYPI && j < pins->len; j++)
			shares |= share_a_module(present, pins->pdata[j]);
		if (shares)
			g_strv_builder_add(names, subject->name);
	}
	return g_strv_builder_end(names);
}

static void note(Bisection *result, const Overlap *overlap)
{
	g_autofree char *text = g_strdup_printf(
		"%s and %s both own files of %s. In a trial those are from %s; in your "
		"environment, from whichever was installed last.",
		overlap->covered, overlap->on_top, overlap->module, overlap->on_top);

	texts_add_once(result->notes, text);
}

/* Appends each Overlap of a changed package in the manifest, and notes it. */
static gboolean find_in(const Ends *ends, const Manifest *described, const GPtrArray *changes,
			Bisection *result, GPtrArray *overlaps, GError **error)
{
	g_auto(GStrv) names = list_sharers(described, changes);
	g_autoptr(GError) failure = NULL;

	if (!names[0] || !ask_overlaps(ends->workspace, described, (const char *const *)names,
				       overlaps, &failure))
		return may_try_again(&failure, error);
	for (guint i = 0; i < overlaps->len; i++)
		note(result, overlaps->pdata[i]);
	return TRUE;
}

static Manifest *apply_changes(const Manifest *described, const GPtrArray *changes)
{
	Manifest *manifest = manifest_copy(described);

	for (guint i = 0; i < changes->len; i++) {
		const Change *change = changes->pdata[i];

		if (!change->to) {
			manifest_remove(manifest, change->from->kind, change->from->name);
			continue;
		}

		Package *pin = package_copy(change->to);
		const Package *before = manifest_find(described, pin->kind, pin->name);

		if (!pin->modules && before)
			pin->modules = g_strdupv(before->modules);
		manifest_put(manifest, pin);
	}
	return manifest;
}

/*
 * Uninstalling either package deletes the shared files. Installing the covered one overwrites them.
 */
static const Package *find_damaged(const Overlap *overlap, const Manifest *bad,
				   const Manifest *pinned)
{
	const Package *covered = manifest_distribution(pinned, overlap->covered);
	const Package *on_top = manifest_distribution(pinned, overlap->on_top);
	gboolean covered_stays = covered && manifest_has_pin(bad, covered);

	if (!on_top)
		return covered_stays ? covered : NULL;
	if (covered)
		return covered_stays ? NULL : on_top;
	return manifest_has_pin(bad, on_top) ? on_top : NULL;
}

static void reinstall_damaged(Bisection *result, const GPtrArray *overlaps, const Manifest *bad,
			      const Manifest *pinned)
{
	g_autoptr(Manifest) damaged = manifest_new();

	for (guint i = 0; i < overlaps->len; i++) {
		const Package *pin = find_damaged(overlaps->pdata[i], bad, pinned);

		if (pin)
			manifest_put(damaged, package_ref(pin));
	}
	for (guint i = 0; i < damaged->packages->len; i++) {
		const Package *pin = damaged->packages->pdata[i];

		g_ptr_array_add(result->pins, change_new(pin, NULL));
		if (manifest_has_pin(bad, pin))
			g_ptr_array_add(result->pins, change_new(pin, pin));
		g_ptr_array_add(result->notes,
				g_strdup_printf("Reinstall %s last, because the rest of the pin "
						"removes or overwrites some of its files.",
						pin->name));
	}
}

/* The end whose files are in question, or NULL. */
static const Manifest *choose_end(const Ends *ends, const Bisection *result)
{
	if (result->pins->len > 0)
		return ends->bad;
	if (!ends->good || result->dry_run)
		return NULL;
	if (result->verdict == VERDICT_GOOD_FAILS)
		return ends->good;
	return result->verdict == VERDICT_NOT_REPRODUCED ? ends->bad : NULL;
}

gboolean shared_files_explain(const Ends *ends, Bisection *result, GError **error)
{
	const Manifest *end = choose_end(ends, result);
	g_autoptr(GError) failure = NULL;
	g_autoptr(Manifest) described =
		end ? resolver_describe(ends->workspace->resolver, end, &failure) : NULL;

	if (!described)
		return may_try_again(&failure, error);

	g_autoptr(GPtrArray) overlaps = overlap_list_new();

	if (result->pins->len == 0) {
		g_autoptr(GPtrArray) changes = manifest_diff(ends->good, ends->bad);

		return find_in(ends, described, changes, result, overlaps, error);
	}

	g_autoptr(Manifest) pinned = apply_changes(described, result->pins);

	if (!find_in(ends, described, result->pins, result, overlaps, error) ||
	    !find_in(ends, pinned, result->pins, result, overlaps, error))
		return FALSE;
	reinstall_damaged(result, overlaps, described, pinned);
	return TRUE;
}
