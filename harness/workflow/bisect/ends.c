#include "workflow/bisect/ends.h"

#include "base/error.h"
#include "formats/records/prepared_json.h"
#include "model/day.h"
#include "model/requirement.h"
#include "workflow/environment/form.h"

/* One week back, then two, four, ...: about five years in all. */
enum {
	EARLIER_DATES = 9,
	SECONDS_PER_WEEK = 7 * 24 * 60 * 60
};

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

static Environment *load_end(const Ends *ends, const char *argument, const Manifest *manifest,
			     const char *python, GError **error)
{
	if (!manifest)
		return environment_load_public(ends->workspace, argument, python,
					       ends->options->subject, error);

	Environment *end = g_new0(Environment, 1);
	end->label = g_strdup(argument);
	end->manifest = manifest_ref(manifest);
	return end;
}

static gboolean load_good(Ends *ends, GError **error)
{
	const BisectOptions *options = ends->options;
	const char *python = options->good_python;

	/* Left alone, a date might choose another interpreter than the other end's. */
	if (!python && !ends->workspace->options->python && form_is(options->good, FORM_DATE))
		python = manifest_python(ends->given_bad->manifest);
	ends->given_good = load_end(ends, options->good, options->good_manifest, python, error);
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

/* With --with, or else in the case. May be NULL. */
static GStrv asked_requirements(const Ends *ends)
{
	GStrv asked = ends->workspace->options->requirements;

	return asked && asked[0] ? asked : ends->options->subject->requirements;
}

void ends_inform(const Ends *ends, Resolver *resolver)
{
	resolver_use_checkouts(resolver, ends->given_bad->manifest);
	resolver_use_extras(resolver, (const char *const *)asked_requirements(ends));
}

Ends *ends_load(Workspace *workspace, const BisectOptions *options, GError **error)
{
	g_autoptr(Ends) ends = g_new0(Ends, 1);

	ends->workspace = workspace;
	ends->options = options;
	ends->given_bad =
		load_end(ends, options->bad, options->bad_manifest, options->bad_python, error);
	if (!ends->given_bad)
		return NULL;
	ends_inform(ends, workspace->resolver);
	if (options->good && !load_good(ends, error))
		return NULL;
	return g_steal_pointer(&ends);
}

static const char *const *needed_by_case(const Ends *ends, gboolean narrow)
{
	return narrow ? (const char *const *)ends->options->subject->requirements : NULL;
}

/* Prepares one or two manifests together. The result owns its manifests. */
static GPtrArray *prepare(const Ends *ends, const Manifest *first, const Manifest *second,
			  gboolean narrow, GError **error)
{
	g_autoptr(GPtrArray) given = g_ptr_array_new();

	g_ptr_array_add(given, (void *)first);
	if (second)
		g_ptr_array_add(given, (void *)second);
	return resolver_prepare(ends->workspace->resolver, given, needed_by_case(ends, narrow),
				error);
}

/* A first search must see no more of an end than a resumed one finds in the journal. */
static Manifest *as_recorded(const Manifest *prepared, GError **error)
{
	g_autoptr(json_t) json = prepared_to_json(prepared);

	return prepared_from_json(json, "the prepared environment", error);
}

static gboolean prepare_afresh(Ends *ends, gboolean narrow, GError **error)
{
	const Manifest *given_good = ends->given_good ? ends->given_good->manifest : NULL;
	g_autoptr(GPtrArray) prepared =
		prepare(ends, ends->given_bad->manifest, given_good, narrow, error);

	if (!prepared)
		return FALSE;
	if (!given_good && ends->options->seeks_fix) {
		Manifest *newest =
			resolver_newest(ends->workspace->resolver, prepared->pdata[0], error);

		if (!newest)
			return FALSE;
		g_ptr_array_add(prepared, newest);
	}
	ends->bad = as_recorded(prepared->pdata[0], error);
	if (!ends->bad || prepared->len == 1)
		return ends->bad != NULL;
	ends->good = as_recorded(prepared->pdata[1], error);
	return ends->good != NULL;
}

/* A journal of the first release tells no omissions, so each pin that is gone counts as lost. */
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

guint ends_count_waypoints(const Ends *ends)
{
	if (!ends->good)
		return EARLIER_DATES;
	/* The last revision is the newer end itself. */
	return ends->revisions && ends->revisions->len > 0 ? ends->revisions->len - 1 : 0;
}

static gboolean is_required(const Manifest *described, const char *name)
{
	for (guint i = 0; i < described->packages->len; i++) {
		const GPtrArray *needs = ((Package *)described->packages->pdata[i])->dependencies;

		for (guint j = 0; needs && j < needs->len; j++) {
			if (strcmp(((Requirement *)needs->pdata[j])->name, name) == 0)
				return TRUE;
		}
	}
	return FALSE;
}

/* What the user asked for; or else the packages of the bad end that nothing depends on. */
static GStrv requirements_for_dates(const Ends *ends, GError **error)
{
	GStrv asked = asked_requirements(ends);

	if (asked && asked[0])
		return g_strdupv(asked);

	g_autoptr(Manifest) bad = resolver_describe(ends->workspace->resolver, ends->bad, error);
	if (!bad)
		return NULL;

	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	for (guint i = 0; i < bad->packages->len; i++) {
		const Package *package = bad->packages->pdata[i];

		if (package->kind == KIND_PYPI && !package->filled_in &&
		    !is_required(bad, package->name))
			g_strv_builder_add(names, package->name);
	}
	return g_strv_builder_end(names);
}

static Manifest *resolve_earlier(const Ends *ends, guint index, GError **error)
{
	Resolver *resolver = ends->workspace->resolver;
	gint64 when = ends->given_bad->date;

	if (when == 0 && !resolver_newest_upload(resolver, ends->bad, &when, error))
		return NULL;

	g_autoptr(GDateTime) day =
		g_date_time_new_from_unix_utc(when - ((gint64)SECONDS_PER_WEEK << index));
	g_autofree char *date = g_date_time_format(day, "%F");
	g_auto(GStrv) requirements = requirements_for_dates(ends, error);
	if (!requirements)
		return NULL;

	Manifest *manifest = resolver_resolve(resolver, (const char *const *)requirements,
					      day_end(date), manifest_python(ends->bad), error);
	if (manifest) {
		g_free(manifest->description);
		manifest->description = g_steal_pointer(&date);
	}
	return manifest;
}

static Manifest *load_revision(const Ends *ends, guint index, GError **error)
{
	const Revision *revision = ends->revisions->pdata[index];
	g_autoptr(Environment) environment = environment_load_public(
		ends->workspace, revision->argument, NULL, ends->options->subject, error);

	if (!environment)
		return NULL;

	Manifest *manifest = manifest_copy(environment->manifest);
	g_free(manifest->description);
	manifest->description = g_strdup(environment->label);
	return manifest;
}

/* Whatever a waypoint does not say is as in the bad end, so that it is no suspect. */
static void inherit_unrecorded(Manifest *waypoint, const Manifest *bad)
{
	gboolean recorded[KIND_COUNT];

	memcpy(recorded, waypoint->recorded, sizeof(recorded));
	for (guint i = 0; i < bad->packages->len; i++) {
		const Package *package = bad->packages->pdata[i];

		if (package->kind != KIND_PYPI && !recorded[package->kind])
			manifest_put(waypoint, package_ref(package));
	}
}

/* Without a package that the bad end has, it would stand for a removal that nobody made. */
static gboolean check_nothing_lost(const Manifest *given, const Manifest *prepared,
				   const Manifest *bad, GError **error)
{
	for (guint i = 0; i < given->packages->len; i++) {
		const Package *pin = given->packages->pdata[i];

		if (pin->kind == KIND_PYTHON || manifest_find(prepared, pin->kind, pin->name) ||
		    !manifest_find(bad, pin->kind, pin->name))
			continue;
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE,
			    "%s %s cannot be installed here", pin->name, pin->version);
		return FALSE;
	}
	return TRUE;
}

static Manifest *make_waypoint(const Ends *ends, guint index, GError **error)
{
	g_autoptr(Manifest) given = ends->good ? load_revision(ends, index, error)
					       : resolve_earlier(ends, index, error);

	if (!given)
		return NULL;
	inherit_unrecorded(given, ends->bad);

	g_autoptr(GPtrArray) prepared = prepare(ends, ends->bad, given, ends->narrowed, error);
	if (!prepared || !check_nothing_lost(given, prepared->pdata[1], prepared->pdata[0], error))
		return NULL;

	Manifest *waypoint = manifest_copy(prepared->pdata[1]);
	g_free(waypoint->description);
	waypoint->description = g_strdup(given->description);
	return waypoint;
}

Manifest *ends_waypoint(const Ends *ends, guint index, GError **error)
{
	g_autoptr(GError) cause = NULL;
	Manifest *waypoint = make_waypoint(ends, index, &cause);

	/* A commit with a typing error in the file is only a commit that cannot be tested. */
	if (cause && g_error_matches(cause, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT))
		cause->code = LASTGOOD_ERROR_UNAVAILABLE;
	if (cause)
		g_propagate_error(error, g_steal_pointer(&cause));
	return waypoint;
}
