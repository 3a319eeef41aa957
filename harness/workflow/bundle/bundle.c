#include "workflow/bundle/bundle.h"

#include "base/error.h"
#include "base/file.h"
#include "base/secrets.h"
#include "base/text_order.h"
#include "formats/records/manifest_json.h"
#include "formats/records/recipe.h"
#include "model/manifest_pins.h"
#include "pool/cache.h"
#include "report/text/bisection.h"
#include "run/files/ledger.h"
#include "store/bisections.h"
#include "store/journal.h"
#include "workflow/bisect/reopen.h"
#include "workflow/bundle/case.h"
#include "workflow/bundle/checkouts.h"
#include "workflow/bundle/files.h"
#include "workflow/bundle/wheels.h"
#include "workflow/history/history.h"

#include <sys/stat.h>
#include <unistd.h>

#define GOOD_END "manifests/good.json"
#define BAD_END "manifests/bad.json"

typedef struct {
	Workspace *workspace;
	Journal journal;
	const Bisection *bisection;
	Case *subject;
	BundleWriter *writer;
	const GRegex *secrets;
	GPtrArray *replayed; /* Manifest of each side of each boundary */
	GHashTable *opened;  /* the paths of the files that any run read */
} Packing;

void bundle_summary_free(BundleSummary *summary)
{
	if (!summary)
		return;
	g_free(summary->id);
	g_free(summary->path);
	g_free(summary->sha256);
	g_strfreev(summary->files);
	g_ptr_array_unref(summary->notes);
	g_free(summary);
}

static void add_text(const Packing *packing, const char *path, const char *text)
{
	g_autofree char *public = secrets_mask(packing->secrets, text);

	bundle_add_text(packing->writer, path, public);
}

/* String by string, since masking the text of JSON could cut an escape in two. */
static void mask_json(const GRegex *secrets, json_t *json)
{
	const char *key;
	json_t *value;

	if (json_is_string(json)) {
		g_autofree char *public = secrets_mask(secrets, json_string_value(json));

		json_string_set(json, public);
	}
	for (size_t i = 0; i < json_array_size(json); i++)
		mask_json(secrets, json_array_get(json, i));
	json_object_foreach (json, key, value)
		mask_json(secrets, value);
}

static void add_json(const Packing *packing, const char *path, json_t *json)
{
	mask_json(packing->secrets, json);

	g_autofree char *text = json_to_text(json, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
	g_autofree char *lines = g_strconcat(text, "\n", NULL);
	bundle_add_text(packing->writer, path, lines);
}

static void add_manifest(const Packing *packing, const char *path, const Manifest *manifest)
{
	g_autoptr(Manifest) public = manifest_copy(manifest);

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (package->kind != KIND_VARIABLE)
			continue;

		g_autofree char *value = secrets_mask(packing->secrets, package->version);
		manifest_put(public, package_new(KIND_VARIABLE, package->name, value));
	}

	g_autofree char *text = manifest_to_text(public);
	bundle_add_text(packing->writer, path, text);
}

static Manifest *load_trial(const Packing *packing, guint number, GError **error)
{
	return journal_load_environment(&packing->journal, number, error);
}

/* Where the search went back in time for a good end, that is the first other that passed. */
static Manifest *find_good_end(const Packing *packing, GError **error)
{
	const GPtrArray *trials = packing->bisection->trials;

	for (guint i = 0; i < trials->len; i++) {
		const Trial *trial = trials->pdata[i];

		if (trial->environment != ((const Trial *)trials->pdata[0])->environment &&
		    trial->script == SCRIPT_FAILING && trial->outcome->status == STATUS_PASS)
			return load_trial(packing, trial->environment, error);
	}
	error_refuse(error, "it found no environment in which the case passes; bisect with --good");
	return NULL;
}

/* The signature of a run that passed but was worse than the good end; or NULL. */
static const char *find_measured(const Bisection *bisection)
{
	for (guint i = 0; i < bisection->trials->len; i++) {
		const Trial *trial = bisection->trials->pdata[i];
		const char *signature = trial->worse ? trial->worse : trial->outcome->signature;

		if (signature_is_measured(signature))
			return signature;
	}
	return NULL;
}

static void add_boundary(const Packing *packing, Boundary boundary)
{
	g_ptr_array_add(packing->subject->boundaries, g_memdup2(&boundary, sizeof(boundary)));
}

static gboolean add_ends(const Packing *packing, GError **error)
{
	g_autoptr(Manifest) bad = NULL;
	g_autoptr(Manifest) good = NULL;

	if (!journal_get_ends(&packing->journal, &bad, &good, error))
		return FALSE;
	if (!bad)
		return error_refuse(
			error,
			"the stored bisection lacks its good and bad environments; bisect again");
	if (!good && !(good = find_good_end(packing, error)))
		return FALSE;
	add_manifest(packing, GOOD_END, good);
	add_manifest(packing, BAD_END, bad);
	if (packing->bisection->causes->len > 0)
		return TRUE;

	const Boundary boundary = {
		.passes = g_strdup(GOOD_END),
		.fails = g_strdup(BAD_END),
		.change = g_strdup("good -> bad"),
		.signature = g_strdup(find_measured(packing->bisection)),
	};
	add_boundary(packing, boundary);
	g_ptr_array_add(packing->replayed, g_steal_pointer(&good));
	g_ptr_array_add(packing->replayed, g_steal_pointer(&bad));
	return TRUE;
}

/* Gives its path in the bundle. */
static char *add_side(const Packing *packing, Witness witness, const Manifest *manifest)
{
	char *path = g_strdup_printf("manifests/trial-%u.json", witness.environment);

	add_manifest(packing, path, manifest);
	g_ptr_array_add(packing->replayed, manifest_ref(manifest));
	return path;
}

static char *describe_change(const Change *change)
{
	g_autofree char *from = change->from ? package_release(change->from) : g_strdup("absent");
	g_autofree char *to = change->to ? package_release(change->to) : g_strdup("absent");

	return g_strdup_printf("%s %s -> %s", change_subject(change)->name, from, to);
}

/* Each culprit was proved by two environments, of which the one passed and the other failed. */
static gboolean add_blame(const Packing *packing, const Cause *cause, const Blame *blame,
			  GError **error)
{
	g_auto(Proof) proof = { 0 };

	if (!proof_load(&proof, &packing->journal, cause, blame, error))
		return FALSE;

	char *passes = add_side(packing, blame->good, proof.passing);
	const Boundary boundary = {
		.passes = passes,
		.fails = add_side(packing, blame->bad, proof.failing),
		.change = describe_change(blame->change),
		.test = proof.in_company ? NULL : g_strdup(proof.test),
		/* On the way to a fix, every failure counts. */
		.signature =
			packing->bisection->seeks_fix && !signature_is_measured(cause->signature)
				? NULL
				: g_strdup(cause->signature),
	};
	add_boundary(packing, boundary);
	return TRUE;
}

static gboolean add_causes(const Packing *packing, GError **error)
{
	for (guint i = 0; i < packing->bisection->causes->len; i++) {
		const Cause *cause = packing->bisection->causes->pdata[i];

		for (guint j = 0; j < cause->blames->len; j++) {
			const Blame *blame = cause->blames->pdata[j];

			if (!blame->coupled && !add_blame(packing, cause, blame, error))
				return FALSE;
		}
	}
	return TRUE;
}

static gboolean add_logs_of(const Packing *packing, const Trial *trial, GError **error)
{
	const Journal *journal = &packing->journal;
	g_autoptr(Manifest) manifest = load_trial(packing, trial->environment, error);
	g_autoptr(GPtrArray) outcomes =
		manifest ? journal_list_runs(journal, manifest, trial->script, error) : NULL;

	for (guint i = 0; outcomes && i < outcomes->len; i++) {
		const Outcome *outcome = outcomes->pdata[i];
		g_autofree char *path =
			g_strdup_printf("logs/trial-%u-%s-%u.log", trial->environment,
					script_name(trial->script), i + 1);

		add_text(packing, path, outcome->log ? outcome->log : "");
		for (char **file = outcome->opened; file && *file; file++)
			g_hash_table_add(packing->opened, g_strdup(*file));
	}
	return outcomes != NULL;
}

static gboolean add_logs(const Packing *packing, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < packing->bisection->trials->len; i++) {
		const Trial *trial = packing->bisection->trials->pdata[i];
		guint key = 2 * trial->environment + trial->script;

		if (g_hash_table_add(seen, GUINT_TO_POINTER(key)) &&
		    !add_logs_of(packing, trial, error))
			return FALSE;
	}
	return TRUE;
}

static void add_result(const Packing *packing, const Entry *entry, const GPtrArray *notes)
{
	g_autoptr(json_t) result = json_loads(entry->result, 0, NULL);
	g_autofree char *text = bisection_to_text(packing->bisection, FALSE);
	g_autoptr(GString) readme = g_string_new("This is a bundle of lastgood. `lastgood run "
						 "ARCHIVE` replays the case in case/ on\n"
						 "both sides of each boundary that " BUNDLE_REPLAY
						 " lists. It runs the code in here\n"
						 "with your rights.\n\n");

	for (guint i = 0; i < notes->len; i++)
		g_string_append_printf(readme, "Note: %s.\n\n", (const char *)notes->pdata[i]);
	add_text(packing, "README.txt", g_string_append(readme, text)->str);
	add_json(packing, "result.json", result);
}

static gboolean is_no_input(void *path, G_GNUC_UNUSED void *value, void *ledger)
{
	return !g_file_test(path, G_FILE_TEST_EXISTS) || ledger_find(ledger, path) == OUTPUT_NEW;
}

static void forget_outputs(GHashTable *paths)
{
	g_autofree char *project = realpath(".", NULL);
	g_autoptr(Ledger) ledger = ledger_read_project(project);

	g_hash_table_foreach_remove(paths, is_no_input, ledger);
}

static gboolean add_files(const Packing *packing, const BundleRequest *request,
			  const Manifest *packages, GPtrArray *notes, json_t *checkouts,
			  GError **error)
{
	const FileOrder order = {
		.writer = packing->writer,
		.tools = packing->workspace->tools,
		.secrets = packing->secrets,
		.notes = notes,
		.included = request->included,
		.opened = packing->opened,
		.packages = packages,
	};

	forget_outputs(packing->opened);
	return bundle_gather_files(&order, packing->subject, checkouts, error);
}

static json_t *add_wheels(const Packing *packing, const Manifest *packages, GPtrArray *notes,
			  GError **error)
{
	GPtrArray *build_tools =
		bundle_resolve_build_tools(packing->workspace->resolver, packages, error);

	if (!build_tools)
		return NULL;
	g_ptr_array_extend_and_steal(packing->replayed, build_tools);
	return bundle_add_wheels(packing->writer, packing->workspace->tools, packing->replayed,
				 notes, error);
}

static void note_whole_suite(const Packing *packing, GPtrArray *notes)
{
	const GPtrArray *causes = packing->bisection->causes;
	const GPtrArray *boundaries = packing->subject->boundaries;
	GStrv tests = causes->len > 0 ? ((const Cause *)causes->pdata[0])->tests : NULL;

	for (guint i = 0; tests && tests[0] && i < boundaries->len; i++) {
		if (!((const Boundary *)boundaries->pdata[i])->test)
			texts_add_once(notes,
				       "a replay checks only whether the whole suite passes, so an "
				       "unrelated failing test can change its result");
	}
}

static gboolean pack(const Packing *packing, const BundleRequest *request, GPtrArray *notes,
		     GError **error)
{
	g_autoptr(Manifest) packages = manifest_new();
	g_autoptr(json_t) checkouts = json_object();

	if (!add_ends(packing, error) || !add_causes(packing, error) || !add_logs(packing, error))
		return FALSE;
	for (guint i = 0; i < packing->replayed->len; i++)
		manifest_put_all(packages, packing->replayed->pdata[i]);
	if (!add_files(packing, request, packages, notes, checkouts, error))
		return FALSE;
	note_whole_suite(packing, notes);
	if (find_measured(packing->bisection))
		g_ptr_array_add(notes, g_strdup("a replay runs the case but does not compare its "
						"output, time or memory; for that, "
						"bisect between two of the manifests"));

	g_autoptr(json_t) replay =
		json_pack("{s:o}", "case", recipe_from_case(packing->subject, "/"));
	if (json_object_size(checkouts) > 0)
		json_object_set(replay, "checkouts", checkouts);
	if (request->with_wheels) {
		json_t *wheels = add_wheels(packing, packages, notes, error);

		if (!wheels)
			return FALSE;
		json_object_set_new(replay, "wheels", wheels);
	}
	add_json(packing, BUNDLE_REPLAY, replay);
	return TRUE;
}

static gboolean write_summarised(const Packing *packing, BundleSummary *summary, GError **error)
{
	struct stat status;

	if (!bundle_write(packing->writer, packing->workspace->context, summary->path, error))
		return FALSE;
	summary->files = bundle_list(packing->writer);
	summary->bytes = stat(summary->path, &status) == 0 ? status.st_size : 0;
	summary->sha256 = file_sha256(summary->path, error);
	return summary->sha256 != NULL;
}

static gboolean check_replayable(const Journal *journal, GError **error)
{
	g_autoptr(BisectRequest) request = store_load_request(journal->store, journal->id, error);

	if (request && request->junit_file)
		return error_refuse(error,
				    "a replay cannot judge the tests of a --junit-file; share the "
				    "two sides with `lastgood export trial:N`, or bisect a command "
				    "that runs one failing test");
	return request != NULL;
}

static gboolean make(Workspace *workspace, const BundleRequest *request, const Entry *entry,
		     BundleSummary *summary, GError **error)
{
	const Journal journal = { workspace->store, entry->number };
	g_autoptr(Bisection) bisection = history_load_bisection(journal.store, entry, error);

	if (!bisection || !check_replayable(&journal, error))
		return FALSE;

	g_autoptr(Case) subject = bundle_case_recall(&journal, summary->notes, error);
	g_autoptr(BundleWriter) writer = bundle_writer_new();
	g_autoptr(GRegex) secrets = secrets_here(NULL);
	g_autoptr(GPtrArray) replayed =
		g_ptr_array_new_with_free_func((GDestroyNotify)manifest_unref);
	g_autoptr(GHashTable) opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const Packing packing = { workspace, journal, bisection, subject,
				  writer,    secrets, replayed,  opened };

	if (!subject || !pack(&packing, request, summary->notes, error)) {
		g_prefix_error(error, "cannot bundle %s: ", summary->id);
		return FALSE;
	}
	add_result(&packing, entry, summary->notes);
	return write_summarised(&packing, summary, error);
}

BundleSummary *bundle_make(Workspace *workspace, const BundleRequest *request, GError **error)
{
	g_autoptr(Entry) entry = history_find_bisection(workspace, request->id, error);

	if (!entry)
		return NULL;

	g_autoptr(BundleSummary) summary = g_new0(BundleSummary, 1);
	summary->id = entry_id(entry->kind, entry->number);
	summary->notes = g_ptr_array_new_with_free_func(g_free);
	summary->path = request->output ? g_strdup(request->output)
					: g_strdup_printf("bisection-%" G_GINT64_FORMAT ".tar.gz",
							  entry->number);

	int hold = request->with_wheels ? cache_hold_wheels(workspace->context, error) : -1;
	if (request->with_wheels && hold < 0)
		return NULL;

	gboolean made = make(workspace, request, entry, summary, error);
	if (hold >= 0)
		close(hold);
	return made ? g_steal_pointer(&summary) : NULL;
}
