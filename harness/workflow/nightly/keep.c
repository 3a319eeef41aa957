#include "workflow/nightly/keep.h"

#include "base/error.h"
#include "base/file.h"
#include "base/walk.h"
#include "formats/records/manifest_json.h"
#include "model/manifest_pins.h"
#include "pool/pip/kept_wheels.h"
#include "workflow/nightly/workspaces.h"

static char *folder_of(const NightlyTrack *track)
{
	return g_build_filename(KEPT_FOLDER, track->definition->name, NULL);
}

static gboolean keep(const Nightly *nightly, const NightlyTrack *track, const GPtrArray *pins,
		     GError **error)
{
	g_autofree char *folder = folder_of(track);

	return kept_wheels_add(track->resolving->tools, folder, pins,
			       manifest_python(track->manifest), nightly->keep_limit, error);
}

gboolean nightly_keep_tonight(Nightly *nightly, NightlyTrack *track, GError **error)
{
	g_autofree char *folder = folder_of(track);
	const IndexOptions kept = { .find_links = (char *[]){ folder, NULL } };

	if (track->manifest && !keep(nightly, track, track->manifest->packages, error))
		return FALSE;
	if (kept_wheels_size(folder) > 0)
		track->running =
			nightly_workspace_with(nightly, &track->resolving->options->index, &kept);
	return TRUE;
}

static void add_night(GArray *nights, gint64 night)
{
	for (guint i = 0; i < nights->len; i++) {
		if (g_array_index(nights, gint64, i) == night)
			return;
	}
	if (night)
		g_array_append_val(nights, night);
}

/* A failure needs the night on which it last passed, and the one on which it broke. */
static gboolean add_nights_of_case(Store *store, const char *track, const char *name,
				   GArray *nights, GError **error)
{
	g_autoptr(GPtrArray) tests = store_find_test_histories(store, track, name, error);

	for (guint i = 0; tests && i < tests->len; i++) {
		const TestHistory *test = tests->pdata[i];

		add_night(nights, test->is_listed ? test->passed : 0);
		add_night(nights,
			  test->is_listed && test->passed && test->failure ? test->broke : 0);
	}
	for (Script script = SCRIPT_FAILING; tests && script <= SCRIPT_TWIN; script++) {
		ScriptHistory history = { 0 };
		gboolean found = store_find_history(store, track, name, script, &history, error);

		add_night(nights, history.passed.night);
		add_night(nights, history.passed.night ? history.broke.night : 0);
		script_history_clear(&history);
		if (!found)
			return FALSE;
	}
	return tests != NULL;
}

static int latest_first(const void *a, const void *b)
{
	return (*(const gint64 *)a < *(const gint64 *)b) -
	       (*(const gint64 *)a > *(const gint64 *)b);
}

static gboolean is_same_release(const void *a, const void *b)
{
	return package_compare_names(a, b) == 0 && package_same_pin(a, b);
}

static void add_if_perishable(GPtrArray *pins, const Package *pin)
{
	if (pin && pin_is_perishable(pin) &&
	    !g_ptr_array_find_with_equal_func(pins, pin, is_same_release, NULL))
		g_ptr_array_add(pins, package_ref(pin));
}

static void add_pins_of_manifest(GPtrArray *pins, const Manifest *manifest)
{
	for (guint i = 0; i < manifest->packages->len; i++)
		add_if_perishable(pins, manifest->packages->pdata[i]);
}

static gboolean add_pins_of_history(Store *store, const NightlyTrack *track, GPtrArray *pins,
				    GError **error)
{
	const char *name = track->definition->name;
	g_autoptr(GArray) nights = g_array_new(FALSE, FALSE, sizeof(gint64));

	for (guint i = 0; i < track->cases->len; i++) {
		const Case *subject = track->cases->pdata[i];

		if (!add_nights_of_case(store, name, subject->name, nights, error))
			return FALSE;
	}
	g_array_sort(nights, latest_first);
	for (guint i = 0; i < nights->len; i++) {
		g_auto(NightSighting) night = { 0 };

		if (!store_find_resolution(store, name, g_array_index(nights, gint64, i), &night,
					   error))
			return FALSE;

		g_autoptr(Manifest) manifest = manifest_from_text(night.manifest, name, error);
		if (!manifest)
			return FALSE;
		add_pins_of_manifest(pins, manifest);
	}
	return TRUE;
}

/* After a night that was skipped, the release to pin may be one that no night resolved. */
static void add_pins_of_causes(const NightResult *result, GPtrArray *pins)
{
	for (guint i = 0; i < result->causes->len; i++) {
		const NightCause *cause = result->causes->pdata[i];

		for (guint j = 0; j < cause->pins->len; j++)
			add_if_perishable(pins, ((const Change *)cause->pins->pdata[j])->to);
	}
}

static gboolean settle(const Nightly *nightly, const NightlyTrack *track, GError **error)
{
	g_autoptr(GPtrArray) pins = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);
	g_autofree char *folder = folder_of(track);
	const GPtrArray *results = nightly->night->results;

	for (guint i = 0; i < results->len; i++) {
		if (((const NightResult *)results->pdata[i])->track == track->record)
			add_pins_of_causes(results->pdata[i], pins);
	}
	add_pins_of_manifest(pins, track->manifest);

	/*
	 * Only tonight's pins are fetched. What an earlier night could not keep is probably gone.
	 */
	g_autoptr(GPtrArray) recent = g_ptr_array_new();
	g_ptr_array_extend(recent, pins, NULL, NULL);
	if (kept_wheels_size(folder) > 0 &&
	    (!add_pins_of_history(nightly->store, track, pins, error) ||
	     !kept_wheels_trim(folder, pins, nightly->keep_limit, error)))
		return FALSE;
	return keep(nightly, track, recent, error);
}

static gboolean drop_former_tracks(GError **error)
{
	g_auto(GStrv) folders = walk_matches(KEPT_FOLDER, "*");
	g_auto(GStrv) names = track_names();

	for (char **folder = folders; *folder; folder++) {
		g_autofree char *name = g_path_get_basename(*folder);

		if (!g_strv_contains((const char *const *)names, name) &&
		    !file_remove_tree(*folder, error))
			return FALSE;
	}
	return TRUE;
}

gboolean nightly_settle_kept(const Nightly *nightly, GError **error)
{
	g_autoptr(GError) failure = NULL;

	for (guint i = 0; !failure && i < nightly->tracks->len; i++) {
		const NightlyTrack *track = nightly->tracks->pdata[i];

		if (track->manifest)
			settle(nightly, track, &failure);
	}
	if (!failure && drop_former_tracks(&failure))
		return TRUE;
	if (failure->code == LASTGOOD_ERROR_CANCELLED)
		return error_pass_on(error, &failure);
	/* The night is stored, and must still be reported. */
	context_report(nightly->workspace->context, PROGRESS_WARNING,
		       "cannot tidy " KEPT_FOLDER ": %s", failure->message);
	return TRUE;
}

guint64 nightly_measure_kept(void)
{
	g_auto(GStrv) folders = walk_matches(KEPT_FOLDER, "*");
	guint64 size = 0;

	for (char **folder = folders; *folder; folder++)
		size += kept_wheels_size(*folder);
	return size;
}
