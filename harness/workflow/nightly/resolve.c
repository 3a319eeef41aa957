#include "workflow/nightly/steps.h"

#include "base/error.h"
#include "base/file.h"
#include "base/git/git.h"
#include "formats/records/manifest_json.h"
#include "model/requirement.h"
#include "store/runs.h"
#include "workflow/nightly/lost_pins.h"
#include "workflow/secret_variables.h"

/* As many as fit the subject of a commit. */
#define CHANGES_IN_SUBJECT 2
#define STORED_NIGHT "a stored night"

gboolean nightly_note_problem(const Nightly *nightly, NightlyTrack *track, const GError *problem,
			      GError **error)
{
	gboolean unavailable = g_error_matches(problem, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE);
	NightTrack *record = track->record;

	if (g_error_matches(problem, LASTGOOD_ERROR, LASTGOOD_ERROR_CANCELLED) ||
	    g_error_matches(problem, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT)) {
		g_propagate_error(error, g_error_copy(problem));
		g_prefix_error(error, "track %s: ", record->name);
		return FALSE;
	}
	if (!record->problem) {
		record->problem = g_strdup(problem->message);
		context_report(nightly->workspace->context, PROGRESS_WARNING, "%s: %s",
			       record->name, problem->message);
	}
	record->outage |= !unavailable;
	return TRUE;
}

static Manifest *prepare(const Workspace *workspace, Manifest *manifest, GError **error)
{
	g_autoptr(Manifest) prepared = workspace_prepare(workspace, manifest, NULL, error);

	return prepared ? manifest_copy(prepared) : NULL;
}

/* A track records its variables even if it has none, so that the first counts as a change. */
static Manifest *finish(const Workspace *workspace, Manifest *manifest)
{
	manifest->recorded[KIND_VARIABLE] = TRUE;
	return secret_variables_hide(workspace, manifest);
}

static gboolean has_checkout(const Manifest *manifest)
{
	for (guint i = 0; i < manifest->packages->len; i++) {
		if (((const Package *)manifest->packages->pdata[i])->origin == ORIGIN_EDITABLE)
			return TRUE;
	}
	return FALSE;
}

Manifest *nightly_read_manifest(const NightlyTrack *track, const NightSighting *sighting,
				GError **error)
{
	g_autoptr(Manifest) stored = manifest_from_text(sighting->manifest, STORED_NIGHT, error);

	if (!stored)
		return NULL;
	if (!has_checkout(stored))
		return finish(track->running, stored);

	g_autoptr(Manifest) partial = manifest_copy(stored);
	partial->partial = TRUE;

	/* Where this fails so does building it, which then says why. */
	g_autoptr(Manifest) current = prepare(track->running, partial, NULL);
	gboolean is_faithful = current && !nightly_lost_in_preparing(stored, current);

	return finish(track->running, is_faithful ? current : stored);
}

static Manifest *resolve(const Workspace *workspace, const Track *track, GError **error)
{
	const char *python = workspace->options->python;

	resolver_use_prereleases(workspace->resolver, track->prereleases);

	g_autoptr(Manifest) resolved =
		resolver_resolve(workspace->resolver, (const char *const *)track->requirements, 0,
				 python ? python : track->python, error);

	resolver_use_prereleases(workspace->resolver, FALSE);
	if (!resolved)
		return NULL;
	for (guint i = 0; i < track->variables->len; i++)
		manifest_put(resolved, package_ref(track->variables->pdata[i]));

	g_autoptr(Manifest) manifest = prepare(workspace, resolved, error);
	return manifest ? finish(workspace, manifest) : NULL;
}

/* A name that an earlier night found is not misspelt, so it is the index that has lost it. */
static gboolean had_every_requirement(const NightlyTrack *track)
{
	for (char **text = track->definition->requirements; track->previous && *text; text++) {
		g_autoptr(Requirement) requirement = requirement_parse(*text, NULL);

		if (requirement && !requirement->marker &&
		    !manifest_find(track->previous, KIND_PYPI, requirement->name))
			return FALSE;
	}
	return track->previous != NULL;
}

/*
 * Only a night writes the manifest. In CI it may be missing, as each job starts from a new
 * checkout.
 */
static gboolean may_have_had_nights(const NightlyTrack *track)
{
	return g_file_test(track->record->manifest_path, G_FILE_TEST_EXISTS) ||
	       g_strcmp0(g_getenv("CI"), "true") == 0;
}

static gboolean load_previous(const Nightly *nightly, NightlyTrack *track, GError **error)
{
	g_auto(NightSighting) last = { 0 };

	if (!store_find_resolution(nightly->store, track->record->name, G_MAXINT64, &last, error))
		return FALSE;
	track->record->first = !last.night;
	track->record->history_lost = !last.night && may_have_had_nights(track);
	if (!last.night)
		return TRUE;

	g_autoptr(Manifest) stored = manifest_from_text(last.manifest, STORED_NIGHT, error);

	track->previous = stored ? finish(nightly->workspace, stored) : NULL;
	return stored != NULL;
}

/* Against what git has, which need not be what the last night had. */
static char *commit_message(const NightlyTrack *track)
{
	const char *name = track->record->name;
	g_autofree char *location = g_strconcat("HEAD:./", track->record->manifest_path, NULL);
	g_autofree char *text = git_file_read(location, NULL);
	g_autoptr(Manifest) committed = text ? manifest_from_text(text, location, NULL) : NULL;
	g_autoptr(GPtrArray) changes = committed ? manifest_diff(committed, track->manifest) : NULL;

	if (!changes || changes->len == 0)
		return g_strdup_printf("Record the track %s\n", name);

	g_autofree char *list = night_describe_changes(changes);
	if (changes->len <= CHANGES_IN_SUBJECT)
		return g_strdup_printf("Track %s: %s\n", name, list);

	g_autoptr(GString) lines = g_string_new(list);
	g_string_replace(lines, ", ", "\n", 0);
	return g_strdup_printf("Track %s: %u changes\n\n%s\n", name, changes->len, lines->str);
}

/* A file that is not a manifest of ours may be someone's only copy. */
static gboolean check_replaceable(const NightlyTrack *track, const char *text, GError **error)
{
	if (!g_file_test(track->record->manifest_path, G_FILE_TEST_EXISTS) ||
	    (text && strstr(text, TRACK_SUFFIX)))
		return TRUE;
	return error_refuse(
		error, "the track %s would replace %s, which no night wrote; rename one of them",
		track->record->name, track->record->manifest_path);
}

/* A version that comes from git moves with every commit, those of the nights included. */
static gboolean differs_only_in_checkouts(const NightlyTrack *track, const char *present)
{
	g_autoptr(Manifest) written =
		present ? manifest_from_text(present, STORED_NIGHT, NULL) : NULL;

	for (guint i = 0; written && i < track->manifest->packages->len; i++) {
		Package *now = track->manifest->packages->pdata[i];
		const Package *then = manifest_find(written, now->kind, now->name);

		if (then && now->origin == ORIGIN_EDITABLE &&
		    g_strcmp0(then->source, now->source) == 0)
			manifest_put(written, package_ref(now));
	}

	g_autofree char *text = track_manifest_text(track->definition, track->manifest);
	g_autofree char *updated = written ? track_manifest_text(track->definition, written) : NULL;

	return g_strcmp0(text, updated) == 0;
}

static gboolean write_manifest(const NightlyTrack *track, GError **error)
{
	const char *path = track->record->manifest_path;
	g_autofree char *text = track_manifest_text(track->definition, track->manifest);
	g_autofree char *present = file_read_text(path, NULL);

	if (g_strcmp0(text, present) == 0 ||
	    (has_checkout(track->manifest) && differs_only_in_checkouts(track, present)))
		return TRUE;
	return check_replaceable(track, present, error) && file_write(path, text, -1, error);
}

static gboolean record_manifest(const Nightly *nightly, NightlyTrack *track, GError **error)
{
	NightTrack *record = track->record;
	g_autofree char *text = manifest_to_text(track->manifest);

	record->manifest_hash = manifest_hash(track->manifest);
	if (track->previous) {
		g_ptr_array_unref(record->changes);
		record->changes = manifest_diff(track->previous, track->manifest);
	}
	if (!store_put_manifest(nightly->store, record->manifest_hash, text, error) ||
	    !write_manifest(track, error))
		return FALSE;
	if (!nightly->options->commit)
		return TRUE;

	g_autofree char *message = commit_message(track);
	return git_file_commit(record->manifest_path, message, &record->commit, error);
}

gboolean nightly_resolve(Nightly *nightly, NightlyTrack *track, GError **error)
{
	const Context *context = nightly->workspace->context;
	const char *name = track->record->name;
	g_autoptr(GError) problem = NULL;

	if (!load_previous(nightly, track, error))
		return FALSE;
	context_report(context, PROGRESS_EVENT, "Resolving the track %s", name);
	track->manifest = resolve(track->resolving, track->definition, &problem);
	if (g_error_matches(problem, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT) &&
	    had_every_requirement(track))
		problem->code = LASTGOOD_ERROR_INFRASTRUCTURE;
	if (!track->manifest)
		return nightly_note_problem(nightly, track, problem, error);

	for (guint i = 0; i < track->manifest->notes->len; i++)
		context_report(context, PROGRESS_EVENT, "%s: %s", name,
			       (char *)track->manifest->notes->pdata[i]);
	return record_manifest(nightly, track, error);
}
