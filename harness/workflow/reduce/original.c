#include "workflow/reduce/original.h"

#include "base/error.h"
#include "base/text_order.h"
#include "formats/environments/project.h"
#include "formats/notebook/script_file.h"
#include "model/tests.h"
#include "run/files/ledger.h"

void original_clear(Original *original)
{
	proof_clear(&original->proof);
	outcome_unref(original->failure);
	g_clear_pointer(&original->roots, g_ptr_array_unref);
}

static void add_root(GPtrArray *roots, const char *folder)
{
	g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
	g_autofree char *sources = g_build_filename(absolute, "src", NULL);

	texts_add_once(roots, absolute);
	texts_add_once(roots, sources);
}

/* Their modules are copied instead. */
static void take_checkouts(Manifest **side, GPtrArray *roots)
{
	g_autoptr(Manifest) whole = *side;

	*side = manifest_copy(whole);
	for (guint i = 0; i < whole->packages->len; i++) {
		const Package *pin = whole->packages->pdata[i];
		g_autofree char *folder = project_folder_of(pin);

		if (!folder)
			continue;
		add_root(roots, folder);
		manifest_remove(*side, pin->kind, pin->name);
	}
}

/* A case's folder stands alone, and anything else may import from where it runs. */
static void list_roots(Original *original)
{
	const char *variable = g_getenv("PYTHONPATH");
	g_auto(GStrv) path = g_strsplit(variable ? variable : "", ":", -1);
	const char *directory = original->reopened->subject->directory;

	original->roots = g_ptr_array_new_with_free_func(g_free);
	for (char **folder = path; directory && *folder; folder++)
		add_root(original->roots, *folder);
	take_checkouts(&original->proof.passing, original->roots);
	take_checkouts(&original->proof.failing, original->roots);
	if (directory)
		add_root(original->roots, directory);
}

static const Outcome *part_in_question(const Outcome *outcome, const char *test)
{
	const TestResult *result = test && outcome->tests ? tests_find(outcome->tests, test) : NULL;

	if (test)
		return result ? result->failure : NULL;
	return outcome->status == STATUS_FAIL ? outcome : NULL;
}

static gboolean find_failure(Original *original, GError **error)
{
	const Reopened *reopened = original->reopened;
	g_autoptr(GPtrArray) runs = journal_list_runs(&reopened->journal, original->proof.failing,
						      SCRIPT_FAILING, error);
	const Outcome *best = NULL;

	for (guint i = 0; runs && i < runs->len; i++) {
		const Outcome *failure = part_in_question(runs->pdata[i], original->proof.test);

		if (failure &&
		    (!best || g_str_equal(failure->signature, original->cause->signature)))
			best = failure;
	}
	if (runs && (!best || reopened->request->manual))
		return error_refuse(error,
				    "%s has no record of the failure; bisect again, with lastgood "
				    "running the case instead of you",
				    reopened->id);
	original->failure = best ? outcome_ref(best) : NULL;
	return runs != NULL;
}

gboolean original_load(Original *original, const Reopened *reopened, guint number, GError **error)
{
	const GPtrArray *causes = reopened->result->causes;

	if (number > causes->len)
		return error_refuse(
			error,
			"--cause: the last cause of %s is number %u, so there is no cause %u",
			reopened->id, causes->len, number);
	original->reopened = reopened;
	original->number = number;
	original->cause = causes->pdata[number - 1];
	if (signature_is_measured(original->cause->signature))
		return error_refuse(error,
				    "the case of %s passes on both sides; make it check its own "
				    "result or time, and bisect it without --compare, --memory or "
				    "--slower",
				    reopened->id);
	if (!proof_load(&original->proof, &reopened->journal, original->cause,
			original->cause->blames->pdata[0], error) ||
	    !find_failure(original, error))
		return FALSE;
	if (original->failure->unbuilt)
		return error_refuse(error,
				    "in %s the failure is that %s does not build, so there is no "
				    "script to reduce",
				    reopened->id, original->failure->unbuilt);
	list_roots(original);
	return TRUE;
}

static void add_opened(GHashTable *paths, const Journal *journal, guint environment)
{
	g_autoptr(Manifest) end = journal_load_environment(journal, environment, NULL);
	g_autoptr(GPtrArray) runs =
		end ? journal_list_runs(journal, end, SCRIPT_FAILING, NULL) : NULL;

	for (guint i = 0; runs && i < runs->len; i++) {
		for (char **path = ((const Outcome *)runs->pdata[i])->opened; path && *path; path++)
			g_hash_table_add(paths, g_strdup(*path));
	}
}

/* Only the runs of the ends have listed them. */
static json_t *list_opened(const Reopened *reopened)
{
	g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < reopened->result->trials->len; i++) {
		const Trial *trial = reopened->result->trials->pdata[i];

		if (trial->purpose == PURPOSE_ENDS &&
		    g_hash_table_add(seen, GUINT_TO_POINTER(trial->environment)))
			add_opened(paths, &reopened->journal, trial->environment);
	}

	g_auto(GStrv) sorted = text_sorted_keys(paths);
	return json_from_strv((const char *const *)sorted);
}

static json_t *list_outputs(void)
{
	g_autofree char *project = realpath(".", NULL);
	g_autoptr(Ledger) ledger = ledger_read_project(project);
	g_auto(GStrv) paths = ledger_list(ledger);
	json_t *outputs = json_array();

	for (char **path = paths; *path; path++) {
		if (ledger_find(ledger, *path) == OUTPUT_NEW)
			json_array_append_new(outputs, json_text(*path));
	}
	return outputs;
}

json_t *original_to_order(const Original *original, GError **error)
{
	const Case *subject = original->reopened->subject;
	const char *const *command = (const char *const *)subject->command;
	const char *script = subject->scripts[SCRIPT_FAILING];
	g_autofree char *source = script ? script_read_source(script, error) : NULL;

	if (script && !source)
		return NULL;

	g_autofree char *directory = realpath(subject->directory ? subject->directory
					      : subject->folder  ? subject->folder
								 : ".",
					      NULL);
	gboolean is_pytest = command_is_pytest(command) && !original->reopened->request->junit_file;

	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "directory",
			 json_text(directory), "script", json_text(script), "source",
			 json_text(source), "command", json_from_strv(command), "test",
			 json_text(is_pytest ? original->proof.test : NULL), "roots",
			 json_from_texts(original->roots), "opened",
			 list_opened(original->reopened), "outputs", list_outputs(), "failure",
			 json_text(original->failure->signature));
}
