/* The environments beside the ends: earlier dates, commits, and the bad date resolved afresh. */
#include "workflow/bisect/ends.h"

#include "base/error.h"
#include "model/day.h"
#include "model/label.h"
#include "model/requirement.h"
#include "model/version.h"
#include "workflow/case/extras.h"

/* One week back, then two, four, ...: about five years in all. */
enum {
	EARLIER_DATES = 9,
	SECONDS_PER_WEEK = 7 * 24 * 60 * 60
};

void ends_note_outcome(Ends *ends, const Outcome *outcome)
{
	/* Written once, before anything is prepared ahead on another thread. */
	if (outcome->unbuilt && !ends->bad_is_unbuilt)
		ends->bad_is_unbuilt = TRUE;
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
	GStrv asked = ends_requirements(ends);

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

/* Adds a limit for each package that is newer than in the bad end. Whether there was any. */
static gboolean limit_newer(GPtrArray *requirements, const Manifest *manifest, const Manifest *bad)
{
	guint count = requirements->len;

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];
		const Package *own = manifest_find(bad, package->kind, package->name);

		if (package->kind != KIND_PYPI || !own || own->filled_in || own->source ||
		    package->source || labels_compare_without(package->version, own->version) <= 0)
			continue;

		g_autofree char *version = version_public(own->version);
		g_autofree char *limit = g_strconcat(own->name, "<=", version, NULL);

		if (!g_ptr_array_find_with_equal_func(requirements, limit, g_str_equal, NULL))
			g_ptr_array_add(requirements, g_steal_pointer(&limit));
	}
	return requirements->len > count;
}

/* Going back in time upgrades nothing, or the user's own old pin would be blamed as a downgrade. */
static Manifest *resolve_no_newer(const Ends *ends, char **asked, gint64 when, GError **error)
{
	g_autoptr(GPtrArray) requirements = g_ptr_array_new_with_free_func(g_free);
	Manifest *manifest = NULL;

	for (; *asked; asked++)
		g_ptr_array_add(requirements, g_strdup(*asked));
	do {
		manifest_unref(manifest);
		g_ptr_array_add(requirements, NULL);
		manifest = resolver_resolve(ends->workspace->resolver,
					    (const char *const *)requirements->pdata, when,
					    manifest_python(ends->bad), error);
		g_ptr_array_remove_index(requirements, requirements->len - 1);
	} while (manifest && limit_newer(requirements, manifest, ends->bad));
	return manifest;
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

	Manifest *manifest = resolve_no_newer(ends, requirements, day_end(date), error);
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

		if (package->kind != KIND_PYPI && package->kind != KIND_BUILD &&
		    !recorded[package->kind])
			manifest_put(waypoint, package_ref(package));
	}
}

/* A waypoint that lost one of the bad end's packages would look like a removal that nobody made. */
static gboolean check_nothing_lost(const Manifest *given, const Manifest *prepared,
				   const Manifest *bad, GError **error)
{
	for (guint i = 0; i < given->packages->len; i++) {
		const Package *pin = given->packages->pdata[i];

		if (pin->kind == KIND_PYTHON || manifest_find(prepared, pin->kind, pin->name) ||
		    !manifest_find(bad, pin->kind, pin->name))
			continue;
		return error_unavailable(error, "%s %s cannot be installed here", pin->name,
					 pin->version);
	}
	return TRUE;
}

/* Takes `loaded`, which is NULL after an error. */
static Manifest *prepare_beside_bad(const Ends *ends, Manifest *loaded, GError **error)
{
	g_autoptr(Manifest) given = loaded;

	if (!given)
		return NULL;
	inherit_unrecorded(given, ends->bad);

	g_autoptr(GPtrArray) prepared =
		ends_prepare_together(ends, ends->bad, given, ends->narrowed, error);
	if (!prepared || !check_nothing_lost(given, prepared->pdata[1], prepared->pdata[0], error))
		return NULL;

	Manifest *waypoint = manifest_copy(prepared->pdata[1]);
	g_free(waypoint->description);
	waypoint->description = g_strdup(given->description);
	return waypoint;
}

/* A file that no longer installs keeps its pins. Its build tools and unpinned lines go back. */
static Manifest *load_on_earlier_day(const Ends *ends, guint index, GError **error)
{
	static const int weeks[EARLIER_DATES] = { 0, 4, 26, 52, 104, 156, 208, 260, 364 };
	g_autoptr(Manifest) manifest = manifest_copy(ends->given_bad->manifest);
	gint64 newest;

	if (!resolver_newest_upload(ends->workspace->resolver, ends->bad, &newest, error))
		return NULL;
	manifest->date = date_end_of_day(newest - (gint64)weeks[index] * SECONDS_PER_WEEK);
	g_free(manifest->description);
	manifest->description = date_text(manifest->date);
	return g_steal_pointer(&manifest);
}

static Manifest *load_waypoint(const Ends *ends, guint index, GError **error)
{
	if (ends->good)
		return load_revision(ends, index, error);
	if (!ends->given_bad->date && ends->bad_is_unbuilt)
		return load_on_earlier_day(ends, index, error);
	return resolve_earlier(ends, index, error);
}

gboolean ends_are_dates(const Ends *ends)
{
	const Environment *good = ends->given_good;
	gint64 date = ends->given_bad->date;

	return date && (!good || (good->date && good->date < date)) && !ends->options->seeks_fix;
}

Manifest *ends_resolve_afresh(const Ends *ends, const Move *move, GError **error)
{
	Environment end = { .date = ends->given_bad->date };

	end.manifest = resolver_resolve_around(ends->workspace->resolver,
					       (const char *const *)ends_requirements(ends),
					       end.date, manifest_python(ends->bad), move, error);
	if (!end.manifest)
		return NULL;
	end.manifest->may_not_build = TRUE;
	if (!case_extras_supply(ends->workspace, ends->options->subject, &end, error))
		g_clear_pointer(&end.manifest, manifest_unref);
	return prepare_beside_bad(ends, end.manifest, error);
}

Manifest *ends_waypoint(const Ends *ends, guint index, GError **error)
{
	g_autoptr(GError) cause = NULL;
	Manifest *waypoint = prepare_beside_bad(ends, load_waypoint(ends, index, &cause), &cause);

	/* A commit with a typing error in the file is only a commit that cannot be tested. */
	if (cause && g_error_matches(cause, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT))
		cause->code = LASTGOOD_ERROR_UNAVAILABLE;
	if (cause)
		g_propagate_error(error, g_steal_pointer(&cause));
	return waypoint;
}
