#include "workflow/bisect/ends.h"

#include "base/error.h"
#include "formats/records/prepared_json.h"
#include "model/day.h"
#include "model/manifest_pins.h"
#include "workflow/environment/form.h"

void ends_free(Ends *ends)
{
	if (!ends)
		return;
	environment_free(ends->given_good);
	environment_free(ends->given_bad);
	g_clear_pointer(&ends->revisions, g_ptr_array_unref);
	manifest_unref(ends->good);
	manifest_unref(ends->bad);
	g_clear_pointer(&ends->unswappable, g_ptr_array_unref);
	g_free(ends);
}

/* An end that never recorded its variables is not known to differ in them. */
static void share_variables(const Environment *from, Environment *to)
{
	if (!from->manifest->recorded[KIND_VARIABLE] || to->manifest->recorded[KIND_VARIABLE])
		return;

	Manifest *manifest = manifest_copy(to->manifest);
	manifest->recorded[KIND_VARIABLE] = TRUE;
	for (guint i = 0; i < from->manifest->packages->len; i++) {
		const Package *package = from->manifest->packages->pdata[i];

		if (package->kind != KIND_VARIABLE)
			continue;
		manifest_put(manifest, package_ref(package));
		manifest_note(manifest, "%s records no variables, so it has %s as %s does",
			      to->label, package->name, from->label);
	}
	manifest_unref(to->manifest);
	to->manifest = manifest;
}

static gboolean is_about_versions(const GError *failure)
{
	return g_error_matches(failure, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE);
}

static void name_end(const Ends *ends, gboolean is_bad, const char *label, GError **error)
{
	static const char *const words[2][2] = { { "good", "bad" }, { "fixed", "broken" } };

	if (error && is_about_versions(*error))
		g_prefix_error(error, "the %s end (%s): ", words[ends->options->seeks_fix][is_bad],
			       label);
}

/* `keeps_unbuildable` is as for resolver_keep_unbuildable(), and holds for this end alone. */
static Environment *load_end(const Ends *ends, const char *argument, const Manifest *manifest,
			     const char *python, gboolean keeps_unbuildable, GError **error)
{
	Workspace *workspace = ends->workspace;

	if (manifest) {
		Environment *end = g_new0(Environment, 1);

		end->label = g_strdup(argument);
		end->manifest = manifest_ref(manifest);
		return end;
	}
	resolver_keep_unbuildable(workspace->resolver, keeps_unbuildable);

	Environment *loaded =
		environment_load_public(workspace, argument, python, ends->options->subject, error);

	resolver_keep_unbuildable(workspace->resolver, FALSE);
	name_end(ends, !ends->given_bad, argument, error);
	return loaded;
}

static gboolean load_good(Ends *ends, GError **error)
{
	const BisectOptions *options = ends->options;
	const char *python = options->good_python;

	/* A date uses the Python of the other end, or the interpreter might differ by accident. */
	if (!python && !ends->workspace->options->python && form_is(options->good, FORM_DATE))
		python = manifest_python(ends->given_bad->manifest);
	ends->given_good = load_end(ends, options->good, options->good_manifest, python,
				    options->installs_only, error);
	if (!ends->given_good)
		return FALSE;
	share_variables(ends->given_good, ends->given_bad);
	share_variables(ends->given_bad, ends->given_good);
	if (options->good_manifest || options->bad_manifest)
		return TRUE;

	ends->revisions = options->seeks_fix
				  ? environment_history(options->bad, options->good, error)
				  : environment_history(options->good, options->bad, error);
	return ends->revisions != NULL;
}

GStrv ends_requirements(const Ends *ends)
{
	GStrv asked = ends->workspace->options->requirements;

	return asked && asked[0] ? asked : ends->options->subject->requirements;
}

void ends_inform(const Ends *ends, Resolver *resolver)
{
	resolver_use_checkouts(resolver, ends->given_bad->manifest);
	resolver_use_extras(resolver, (const char *const *)ends_requirements(ends));
}

static gboolean load_bad(Ends *ends, gboolean keeps_unbuildable, GError **error)
{
	const BisectOptions *options = ends->options;

	g_clear_pointer(&ends->given_bad, environment_free);
	ends->given_bad = load_end(ends, options->bad, options->bad_manifest, options->bad_python,
				   keeps_unbuildable, error);
	return ends->given_bad != NULL;
}

/*
 * Whether a release that the good date left out, since it does not build, is also built at the bad
 * date. Then this machine is at fault and no change is, so the bad end must leave it out too.
 */
static gboolean shares_unbuildable(const Ends *ends)
{
	const Environment *good = ends->given_good;

	for (guint i = 0;
	     good && good->date && ends->given_bad->date && i < good->manifest->omissions->len;
	     i++) {
		const Package *pin = ((const Omission *)good->manifest->omissions->pdata[i])->pin;
		const Package *later =
			manifest_find(ends->given_bad->manifest, pin->kind, pin->name);

		if (later && package_may_be_built(later))
			return TRUE;
	}
	return FALSE;
}

Ends *ends_load(Workspace *workspace, const BisectOptions *options, GError **error)
{
	g_autoptr(Ends) ends = g_new0(Ends, 1);

	ends->workspace = workspace;
	ends->options = options;
	if (!load_bad(ends, bisect_judges_builds(options), error))
		return NULL;
	ends_inform(ends, workspace->resolver);
	if (options->good && !load_good(ends, error))
		return NULL;
	if (shares_unbuildable(ends) && !load_bad(ends, FALSE, error))
		return NULL;
	return g_steal_pointer(&ends);
}

GPtrArray *ends_prepare_together(const Ends *ends, const Manifest *first, const Manifest *second,
				 gboolean narrow, GError **error)
{
	GStrv needed = narrow ? ends->options->subject->requirements : NULL;
	g_autoptr(GPtrArray) given = g_ptr_array_new();

	g_ptr_array_add(given, (void *)first);
	if (second)
		g_ptr_array_add(given, (void *)second);
	return resolver_prepare(ends->workspace->resolver, given, (const char *const *)needed,
				error);
}

/*
 * Sends the end through its JSON form, so that a new search sees exactly what a resumed one would
 * read from the journal.
 */
static Manifest *as_recorded(const Ends *ends, const Manifest *prepared, GError **error)
{
	g_autoptr(Manifest) kept = manifest_copy(prepared);
	g_autoptr(GPtrArray) tools = manifest_packages_of(prepared, KIND_BUILD);

	/*
	 * In a manual bisection pip reuses its cached wheels whatever the build tools are, so the
	 * tools cannot be suspects.
	 */
	for (guint i = 0; ends->options->request->manual && i < tools->len; i++)
		manifest_remove(kept, KIND_BUILD, ((const Package *)tools->pdata[i])->name);

	g_autoptr(json_t) json = prepared_to_json(kept);

	return prepared_from_json(json, "the prepared environment", error);
}

/*
 * Gives an end that is a file the date whose build tools it gets: today for the failing end, and
 * the day of its newest pin for the end that used to install.
 */
static Manifest *date_end(const Ends *ends, const Environment *end, GError **error)
{
	const BisectOptions *options = ends->options;
	gboolean is_bad = end == ends->given_bad;
	gboolean fails_now =
		is_bad && !options->good && !options->seeks_fix && end->manifest->unpinned->len > 0;
	g_autoptr(Manifest) manifest = manifest_copy(end->manifest);

	manifest->may_not_build = is_bad && (end->date || options->installs_only || !options->good);
	if (end->date || options->dry_run || !(options->installs_only || fails_now))
		return g_steal_pointer(&manifest);
	if (is_bad != options->seeks_fix) {
		manifest->date = date_now();
		return g_steal_pointer(&manifest);
	}
	if (!resolver_newest_upload(ends->workspace->resolver, manifest, &manifest->date, error))
		return NULL;
	manifest->date = date_end_of_day(manifest->date);
	return g_steal_pointer(&manifest);
}

static GPtrArray *prepare_given(const Ends *ends, gboolean narrow, GError **error)
{
	g_autoptr(Manifest) bad = date_end(ends, ends->given_bad, error);
	g_autoptr(Manifest) good =
		bad && ends->given_good ? date_end(ends, ends->given_good, error) : NULL;
	g_autoptr(GError) failure = NULL;

	if (!bad || (ends->given_good && !good))
		return NULL;

	GPtrArray *prepared = ends_prepare_together(ends, bad, good, narrow, &failure);
	if (prepared || !may_try_again(&failure, error))
		return prepared;

	/* The error names no end. It is about the good one if the bad one can be prepared alone. */
	g_autoptr(GPtrArray) alone =
		good ? ends_prepare_together(ends, bad, NULL, narrow, NULL) : NULL;
	error_pass_on(error, &failure);
	name_end(ends, !alone, (alone ? ends->given_good : ends->given_bad)->label, error);
	return NULL;
}

static gboolean prepare_afresh(Ends *ends, gboolean narrow, GError **error)
{
	const Manifest *given_good = ends->given_good ? ends->given_good->manifest : NULL;
	g_autoptr(GPtrArray) prepared = prepare_given(ends, narrow, error);

	if (!prepared)
		return FALSE;
	if (!given_good && ends->options->seeks_fix) {
		Manifest *newest =
			resolver_newest(ends->workspace->resolver, prepared->pdata[0], error);

		if (!newest)
			return FALSE;
		g_ptr_array_add(prepared, newest);
	}
	ends->bad = as_recorded(ends, prepared->pdata[0], error);
	if (!ends->bad || prepared->len == 1)
		return ends->bad != NULL;
	ends->good = as_recorded(ends, prepared->pdata[1], error);
	return ends->good != NULL;
}

/*
 * Journals in the first format have no omissions, so each missing pin counts as one that could not
 * be installed.
 */
static void complete_omissions(const Environment *given, Manifest *prepared)
{
	for (guint i = 0; given && i < given->manifest->packages->len; i++) {
		const Package *pin = given->manifest->packages->pdata[i];

		if ((pin->kind == KIND_PYPI || pin->kind == KIND_CONDA) &&
		    !manifest_find(prepared, pin->kind, pin->name) &&
		    !manifest_find_omission(prepared, pin->kind, pin->name))
			manifest_omit(prepared, pin, omission_reason_of_lost(pin));
	}
}

static gboolean omits_a_package(const Manifest *prepared)
{
	return prepared && prepared->omissions->len > 0;
}

static gboolean is_swappable(const Ends *ends, const Change *change)
{
	const Package *subject = change_subject(change);
	const Package *good = manifest_find(ends->good, subject->kind, subject->name);
	const Package *bad = manifest_find(ends->bad, subject->kind, subject->name);

	if (!kind_is_rebuildable(subject->kind))
		return FALSE;
	/* "3.11" and "3.11.7" are not known to differ. */
	if (subject->kind == KIND_PYTHON)
		return !package_same_pin(manifest_interpreter(ends->good),
					 manifest_interpreter(ends->bad)) ||
		       g_str_has_prefix(change->from->version, change->to->version) ||
		       g_str_has_prefix(change->to->version, change->from->version);
	if (!good && !bad)
		return ends->narrowed;
	if (!change->from || !change->to)
		return TRUE;
	/* A checkout is the same code at both ends, whichever versions they recorded. */
	if (good && bad && good->origin == ORIGIN_EDITABLE && package_same_pin(good, bad))
		return TRUE;
	/* Where just one side had to be substituted, the difference in build is lost. */
	return !package_same_pin(good, bad) &&
	       package_same_pin(good, change->from) == package_same_pin(bad, change->to);
}

static GPtrArray *list_unswappable(const Ends *ends)
{
	if (!ends->given_good)
		return NULL;

	GPtrArray *changes = manifest_diff(ends->given_good->manifest, ends->given_bad->manifest);
	for (guint i = changes->len; i > 0; i--) {
		if (is_swappable(ends, changes->pdata[i - 1]))
			g_ptr_array_remove_index(changes, i - 1);
	}
	return changes;
}

gboolean ends_prepare(Ends *ends, const Journal *journal, gboolean narrow, GError **error)
{
	g_clear_pointer(&ends->good, manifest_unref);
	g_clear_pointer(&ends->bad, manifest_unref);
	g_clear_pointer(&ends->unswappable, g_ptr_array_unref);
	if (!journal_get_ends(journal, &ends->bad, &ends->good, error))
		return FALSE;
	if (!ends->bad && (!prepare_afresh(ends, narrow, error) ||
			   !journal_put_ends(journal, ends->bad, ends->good, error)))
		return FALSE;

	complete_omissions(ends->given_bad, ends->bad);
	complete_omissions(ends->given_good, ends->good);
	ends->narrowed = narrow && (omits_a_package(ends->bad) || omits_a_package(ends->good));
	ends->unswappable = list_unswappable(ends);
	return TRUE;
}
