#include "workflow/nightly/steps.h"

#include "base/error.h"
#include "formats/environments/pin.h"
#include "formats/records/target_file.h"
#include "workflow/case/corpus.h"

static int compare_cases(const void *a, const void *b)
{
	return strcmp((*(Case *const *)a)->name, (*(Case *const *)b)->name);
}

static gboolean load_target(Nightly *nightly, const Case *subject, GError **error)
{
	if (g_hash_table_contains(nightly->targets, subject->target))
		return TRUE;

	Target *target = target_load(subject->target, error);
	if (!target) {
		g_prefix_error(error, "case %s: ", subject->name);
		return FALSE;
	}
	g_hash_table_insert(nightly->targets, g_strdup(subject->target), target);
	return TRUE;
}

static gboolean load_cases(Nightly *nightly, NightlyTrack *track, GError **error)
{
	const CaseFilter filter = {
		.names = (const char *const *)track->definition->cases,
		.tags = (const char *const *)track->definition->tags,
		.targets = (const char *const *)track->definition->targets,
	};
	g_auto(GStrv) corpus = corpus_names(NULL);

	if (!filter.names && (!corpus || !corpus[0]))
		return error_refuse(error, "there are no cases in " CORPUS_FOLDER
					   "/; make one with `lastgood case new SCRIPT`, "
					   "or watch a test suite with `lastgood init -- pytest`");
	track->cases = matrix_select_cases(&filter, error);
	if (!track->cases)
		return FALSE;

	g_ptr_array_sort(track->cases, compare_cases);
	for (guint i = 0; i < track->cases->len; i++) {
		void **entry = &track->cases->pdata[i];

		if (i > 0 && compare_cases(entry - 1, entry) == 0)
			return error_refuse(
				error, "two of its cases have the same name; rename one of them");
		if (!load_target(nightly, *entry, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean load_track(Nightly *nightly, const char *name, GError **error)
{
	NightlyTrack *track = g_new0(NightlyTrack, 1);

	g_ptr_array_add(nightly->tracks, track);
	track->definition = track_read(name, error);
	if (!track->definition)
		return FALSE;
	track->record = night_add_track(nightly->night);
	track->record->name = g_strdup(name);
	track->record->description = g_strdup(track->definition->description);
	track->record->manifest_path = g_strdup(track->definition->manifest_path);
	if (load_cases(nightly, track, error))
		return TRUE;
	g_prefix_error(error, "track %s: ", name);
	return FALSE;
}

gboolean nightly_load_tracks(Nightly *nightly, GError **error)
{
	const char *const *wanted = nightly->options->tracks;
	const char *python = nightly->workspace->options->python;
	g_auto(GStrv) names = track_names();

	if (python && !pin_python_is_valid(python))
		return error_refuse(error, "--python takes a version such as 3.12");
	if (!names[0])
		return error_refuse(error, "there is no " TRACK_FOLDER "/NAME" TRACK_SUFFIX
					   " to follow; `lastgood init` writes one");
	for (size_t i = 0; wanted && wanted[i]; i++) {
		if (!track_check_name(wanted[i], error))
			return FALSE;
	}
	for (size_t i = 0; names[i]; i++) {
		gboolean is_wanted = !wanted || !wanted[0] || g_strv_contains(wanted, names[i]);

		if (is_wanted && !load_track(nightly, names[i], error))
			return FALSE;
	}
	return TRUE;
}
