#include "workflow/case/record.h"

#include "base/error.h"
#include "base/file.h"
#include "formats/records/case_file.h"
#include "formats/records/case_writer.h"
#include "formats/records/manifest_json.h"
#include "model/bisection.h"
#include "model/version.h"
#include "report/json/bisection.h"
#include "store/journal.h"
#include "workflow/case/corpus.h"
#include "workflow/case/infer.h"
#include "workflow/history/history.h"

typedef struct {
	const Context *context;
	Journal journal;
	json_t *result; /* of the bisection */
	Case *subject;
	char *path; /* of its case.json */
	json_t *definition;
	json_t *boundaries; /* what was written */
	json_t *known_failures;
} Recording;

static void recording_clear(Recording *recording)
{
	json_decref(recording->result);
	case_free(recording->subject);
	g_free(recording->path);
	json_decref(recording->definition);
	json_decref(recording->boundaries);
	json_decref(recording->known_failures);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)

/* None in a folder that has no store, where none is made. */
static GPtrArray *list_bisections(Workspace *workspace, GError **error)
{
	if (!history_exists())
		return g_ptr_array_new();

	Store *store = workspace_store(workspace, error);
	return store ? store_list_bisections(store, NULL, error) : NULL;
}

/* With what `upstream` has found since. */
static gboolean load_result(Recording *recording, const Entry *entry, GError **error)
{
	g_autoptr(Bisection) bisection =
		history_load_bisection(recording->journal.store, entry, error);

	recording->result = bisection ? bisection_to_json(bisection) : NULL;
	return bisection != NULL;
}

static gboolean take_bisection(Recording *recording, Workspace *workspace, const char *id,
			       GError **error)
{
	g_autoptr(Entry) entry = history_find_bisection(workspace, id, error);

	if (!entry)
		return FALSE;
	recording->journal.store = workspace->store;
	recording->journal.id = entry->number;
	return load_result(recording, entry, error);
}

static gboolean find_bisection(Recording *recording, Workspace *workspace, GError **error)
{
	const char *wanted = recording->subject ? recording->subject->name : NULL;
	g_autoptr(GPtrArray) all = list_bisections(workspace, error);

	if (!all)
		return FALSE;
	for (guint i = 0; i < all->len; i++) {
		const StoredBisection *stored = all->pdata[i];
		g_autoptr(json_t) result =
			stored->result ? json_loads(stored->result, 0, NULL) : NULL;
		const char *name = json_get_text(result, "case");

		if (name && (!wanted || strcmp(name, wanted) == 0)) {
			recording->journal.store = workspace->store;
			recording->journal.id = stored->id;
			return load_result(
				recording,
				&(Entry){ .number = stored->id, .result = stored->result }, error);
		}
	}
	return error_refuse(
		error,
		"no bisection of %s has finished in this folder; run `lastgood bisect --good "
		"ENV --bad ENV %s` first",
		wanted ? wanted : "a case", wanted ? wanted : "CASE");
}

/* The case that the bisection ran. Its result has a name even if it ran no case. */
static Case *find_bisected_case(const Recording *recording, GError **error)
{
	const Journal *journal = &recording->journal;
	g_autoptr(BisectRequest) request = store_load_request(journal->store, journal->id, error);

	if (!request)
		return NULL;
	if (request->command)
		error_refuse(error,
			     "it ran a command, which has no case.json to write to; make a case "
			     "with `lastgood case new NAME -- COMMAND...`, and bisect that case");
	else if (!request->subject)
		error_refuse(error,
			     "it was started without a case, so there is no case.json to write to; "
			     "`lastgood pin FILE` saves its pin, or bisect again with a case");
	else if (request->twin)
		error_refuse(error, "it ran working.py (--twin), and a case records only where its "
				    "failing.py fails");
	else
		return corpus_find_own(json_get_text(recording->result, "case"), error);
	return NULL;
}

static gboolean check_recordable(const Recording *recording, GError **error)
{
	const json_t *cause = json_array_get(json_object_get(recording->result, "causes"), 0);
	const char *name = recording->subject->name;

	if (!recording->subject->folder)
		return error_refuse(
			error,
			"%s is a lone script; make a case of it with `lastgood case new`, and "
			"bisect that",
			name);
	if (!cause)
		return error_refuse(
			error,
			"the latest bisection of %s ended without a cause (%s), so there is no "
			"boundary to record",
			name, json_get_text(recording->result, "verdict"));
	if (g_strcmp0(json_get_text(cause, "signature"), SIGNATURE_SLOWDOWN) == 0)
		return error_refuse(
			error,
			"%s passes on both sides, only more slowly; make failing.py fail when "
			"it is slow, and bisect it without --slower",
			name);
	if (signature_is_measured(json_get_text(cause, "signature")))
		return error_refuse(
			error,
			"%s passes on both sides; make failing.py check its own result, "
			"and bisect it without --compare or --memory",
			name);
	return TRUE;
}

/* Any patch release of Python will do, unless it is what the boundary is about. */
static gboolean needs_exact_python(const Culprit *culprit)
{
	return strcmp(culprit->name, "python") == 0 && culprit->passing && culprit->failing &&
	       version_release_part(culprit->passing, 1) ==
		       version_release_part(culprit->failing, 1);
}

static Package *portable_package(const Package *package, const Culprit *culprit)
{
	g_autofree char *minor =
		g_strdup_printf("%u.%u", (guint)version_release_part(package->version, 0),
				(guint)version_release_part(package->version, 1));
	gboolean loosen = package->kind == KIND_PYTHON && !needs_exact_python(culprit);
	Package *copy =
		package_new(package->kind, package->name, loosen ? minor : package->version);

	if (package->kind == KIND_CONDA)
		copy->build = g_strdup(package->build);
	copy->origin = package->origin;
	copy->source = g_strdup(package->source);
	return copy;
}

/* One side of the boundary, without what ties it to this machine. */
static Manifest *portable_side(const Manifest *tried, const Culprit *culprit)
{
	Manifest *manifest = manifest_new();

	for (guint i = 0; i < tried->packages->len; i++) {
		const Package *package = tried->packages->pdata[i];

		if (kind_is_rebuildable(package->kind))
			manifest_put(manifest, portable_package(package, culprit));
	}
	return manifest;
}

static json_t *list_in(json_t *definition, const char *field)
{
	if (!json_is_array(json_object_get(definition, field)))
		json_object_set_new(definition, field, json_array());
	return json_object_get(definition, field);
}

/* Its position, or the end of the list. */
static size_t find_boundary(const json_t *boundaries, const char *change)
{
	size_t at = 0;

	while (at < json_array_size(boundaries) &&
	       g_strcmp0(json_get_text(json_array_get(boundaries, at), "change"), change) != 0)
		at++;
	return at;
}

/* A file that holds something else is overwritten only if it is the replaced boundary's alone. */
static gboolean may_write(const Recording *recording, const char *file, const char *text,
			  const char *side, size_t replaced)
{
	const json_t *boundaries = json_object_get(recording->definition, "boundaries");
	g_autofree char *path = g_build_filename(recording->subject->folder, file, NULL);
	g_autofree char *present = file_read_text(path, NULL);
	guint users = 0;

	if (!g_file_test(path, G_FILE_TEST_EXISTS) || g_strcmp0(present, text) == 0)
		return TRUE;
	for (size_t i = 0; i < json_array_size(boundaries); i++) {
		const json_t *boundary = json_array_get(boundaries, i);

		users += g_strcmp0(json_get_text(boundary, "passes"), file) == 0;
		users += g_strcmp0(json_get_text(boundary, "fails"), file) == 0;
	}
	return users == 1 &&
	       g_strcmp0(json_get_text(json_array_get(boundaries, replaced), side), file) == 0;
}

static char *name_side(const Culprit *culprit, const char *version)
{
	char *stem = version ? g_strdup_printf("%s-%.40s", culprit->name, version)
			     : g_strconcat("without-", culprit->name, NULL);

	return g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".+-_", '_');
}

/* Writes the manifest, and names its file under `side` in the entry. */
static gboolean write_side(const Recording *recording, const Manifest *manifest, const char *stem,
			   json_t *entry, const char *side, GError **error)
{
	size_t replaced = find_boundary(json_object_get(recording->definition, "boundaries"),
					json_get_text(entry, "change"));
	g_autofree char *text = manifest_to_text(manifest);
	g_autofree char *file = g_strdup_printf("envs/%s.json", stem);

	for (guint number = 2; !may_write(recording, file, text, side, replaced); number++) {
		g_free(file);
		file = g_strdup_printf("envs/%s-%u.json", stem, number);
	}
	json_object_set_new(entry, side, json_text(file));

	g_autofree char *path = g_build_filename(recording->subject->folder, file, NULL);
	return file_write(path, text, -1, error);
}

static gboolean entry_applies(const json_t *entry, const Manifest *manifest)
{
	g_auto(GStrv) when = json_to_strv(json_object_get(entry, "when"));

	return known_failure_applies(&(KnownFailure){ .when = when }, manifest);
}

static gboolean is_covered(const Recording *recording, const Manifest *manifest)
{
	const json_t *entries = json_object_get(recording->definition, "known_failures");

	for (size_t i = 0; i < json_array_size(entries); i++) {
		if (entry_applies(json_array_get(entries, i), manifest))
			return TRUE;
	}
	return FALSE;
}

static void cover_failure(Recording *recording, const json_t *cause, const Manifest *passing,
			  const Manifest *failing)
{
	g_autoptr(json_t) entries = known_failures_infer(cause, recording->subject->pattern);
	const json_t *entry = json_array_get(entries, json_array_size(entries) - 1);

	if (is_covered(recording, passing))
		context_report(recording->context, PROGRESS_WARNING,
			       "a known failure in %s covers the side that passed; narrow it",
			       recording->path);
	if (is_covered(recording, failing))
		return;
	if (!entry_applies(entry, failing) || entry_applies(entry, passing)) {
		context_report(recording->context, PROGRESS_WARNING,
			       "no version range separates the failing environment from the "
			       "passing one, so nothing was added to 'known_failures'");
		return;
	}
	json_array_extend(list_in(recording->definition, "known_failures"), entries);
	json_array_extend(recording->known_failures, entries);
}

/* The culprit's own, or else that of a package which cannot move apart from it. */
static void add_commit(json_t *entry, const json_t *cause, const Culprit *culprit)
{
	const json_t *changes = json_object_get(cause, "changes");
	const json_t *found = NULL;

	for (size_t i = 0; i < json_array_size(changes); i++) {
		const json_t *change = json_array_get(changes, i);
		const json_t *upstream = json_object_get(change, "upstream");
		gboolean is_own = g_strcmp0(json_get_text(change, "name"), culprit->name) == 0;
		gboolean is_coupled = g_strcmp0(json_get_text(change, "role"), "coupled") == 0;

		if (json_get_text(upstream, "commit") && (is_own || (is_coupled && !found)))
			found = upstream;
	}
	json_set_if_known(entry, "commit", json_get_text(found, "commit"));
	json_set_if_known(entry, "subject", json_get_text(found, "subject"));
	json_set_if_known(entry, "link", json_get_text(found, "commit_link"));
}

static gboolean record_culprit(Recording *recording, const json_t *cause, const Culprit *culprit,
			       const Manifest *passed, const Manifest *failed, GError **error)
{
	g_autoptr(Manifest) passing = portable_side(passed, culprit);
	g_autoptr(Manifest) failing = portable_side(failed, culprit);
	g_autofree char *passing_stem = name_side(culprit, culprit->passing);
	g_autofree char *failing_stem = name_side(culprit, culprit->failing);
	g_autofree char *change = culprit_describe(culprit);
	g_autoptr(json_t) entry =
		json_pack("{s:n, s:n, s:s, s:O*, s:O*}", "passes", "fails", "change", change,
			  "runs", json_object_get(recording->result, "runs"), "target",
			  json_object_get(recording->result, "target"));

	if (!write_side(recording, passing, passing_stem, entry, "passes", error) ||
	    !write_side(recording, failing, failing_stem, entry, "fails", error))
		return FALSE;
	add_commit(entry, cause, culprit);
	cover_failure(recording, cause, passing, failing);

	json_t *boundaries = list_in(recording->definition, "boundaries");
	size_t at = find_boundary(boundaries, change);

	json_array_remove(boundaries, at);
	json_array_insert(boundaries, at, entry);
	json_array_append(recording->boundaries, entry);
	return TRUE;
}

static gboolean record_as_tried(Recording *recording, const json_t *cause, const Culprit *culprit,
				GError **error)
{
	const Journal *journal = &recording->journal;
	g_autoptr(Manifest) passing =
		journal_load_environment(journal, culprit->passing_environment, error);
	g_autoptr(Manifest) failing =
		passing ? journal_load_environment(journal, culprit->failing_environment, error)
			: NULL;

	return failing && record_culprit(recording, cause, culprit, passing, failing, error);
}

static gboolean record_causes(Recording *recording, GError **error)
{
	const json_t *causes = json_object_get(recording->result, "causes");

	for (size_t i = 0; i < json_array_size(causes); i++) {
		const json_t *cause = json_array_get(causes, i);
		const json_t *changes = json_object_get(cause, "changes");

		for (size_t j = 0; j < json_array_size(changes); j++) {
			Culprit culprit;

			if (culprit_read(json_array_get(changes, j), &culprit) &&
			    !record_as_tried(recording, cause, &culprit, error))
				return FALSE;
		}
	}
	return TRUE;
}

static gboolean read_definition(Recording *recording, GError **error)
{
	recording->path = g_build_filename(recording->subject->folder, "case.json", NULL);

	g_autofree char *before = file_read_text(recording->path, error);

	recording->definition =
		before ? case_parse_definition(before, recording->path, error) : NULL;
	return recording->definition != NULL;
}

static gboolean write_definition(const Recording *recording, GError **error)
{
	g_autofree char *after = case_definition_to_text(recording->definition);

	return file_write(recording->path, after, -1, error);
}

json_t *case_record(Workspace *workspace, const char *typed, GError **error)
{
	const char *id = typed && history_is_id(typed) ? typed : NULL;
	const char *argument = id ? NULL : typed;
	g_auto(Recording) recording = {
		.context = workspace->context,
		.subject = argument ? corpus_find_own(argument, error) : NULL,
		.boundaries = json_array(),
		.known_failures = json_array(),
	};

	if (argument && !recording.subject)
		return NULL;
	if (id ? !take_bisection(&recording, workspace, id, error)
	       : !find_bisection(&recording, workspace, error))
		return NULL;
	if (!argument)
		recording.subject = find_bisected_case(&recording, error);
	if (!recording.subject) {
		g_prefix_error(error, "cannot record %s: ", id ? id : "the latest bisection");
		return NULL;
	}
	if (!check_recordable(&recording, error) || !read_definition(&recording, error) ||
	    !record_causes(&recording, error) || !write_definition(&recording, error))
		return NULL;
	return json_pack("{s:i, s:o, s:o, s:O, s:O}", "schema", 1, "case",
			 json_text(recording.subject->name), "file", json_text(recording.path),
			 "boundaries", recording.boundaries, "known_failures",
			 recording.known_failures);
}

gboolean case_record_boundary(const Context *context, const char *folder, json_t *result,
			      const json_t *cause, const Manifest *passing, const Manifest *failing,
			      GError **error)
{
	g_auto(Recording) recording = {
		.context = context,
		.result = json_incref(result),
		.subject = case_read(folder, error),
		.boundaries = json_array(),
		.known_failures = json_array(),
	};
	Culprit culprit;

	culprit_read(json_array_get(json_object_get(cause, "changes"), 0), &culprit);
	return recording.subject && read_definition(&recording, error) &&
	       record_culprit(&recording, cause, &culprit, passing, failing, error) &&
	       write_definition(&recording, error);
}
