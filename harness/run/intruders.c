#include "run/intruders.h"

#include "base/walk.h"
#include "run/files/paths.h"
#include "run/shadow.h"
#include "run/user_code.h"

#define SITE_PATTERN "lib/python*/site-packages"

static gboolean same_folder(const char *a, const char *b)
{
	struct stat first;
	struct stat second;

	return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

static gboolean trial_has(const Lease *lease, const char *module)
{
	g_autofree char *path = g_strdelimit(g_strdup(module), ".", '/');
	g_autofree char *folder = g_strconcat(SITE_PATTERN "/", path, NULL);
	g_autofree char *file = g_strconcat(folder, ".*", NULL);
	g_auto(GStrv) folders = walk_matches(lease->prefix, folder);
	g_auto(GStrv) files = walk_matches(lease->prefix, file);

	return folders[0] || files[0];
}

static gboolean trial_started(const Lease *lease, const Record *record)
{
	for (size_t i = 0; record->prefixes[i]; i++) {
		if (same_folder(record->prefixes[i], lease->prefix))
			return TRUE;
	}
	return FALSE;
}

static gboolean trial_was_imported_from(const Lease *lease, const Record *record)
{
	for (guint i = 0; i < record->imports->len; i++) {
		const InstalledImport *import = record->imports->pdata[i];

		if (same_folder(import->prefix, lease->prefix))
			return TRUE;
	}
	return FALSE;
}

/* As opposed to the system's Python, or a venv that a build tool made and has removed. */
static gboolean is_users_environment(const Job *job, const char *prefix)
{
	return user_code_folder_holds(job, prefix) || path_is_environment(prefix);
}

/*
 * A tool with its own Python may import its own copy of a package that the trial has too. So such
 * an import alone does not show that another Python ran the case: there must be more evidence.
 */
static const char *find_other_python(const Job *job, const Lease *lease, const Record *record,
				     const Outcome *outcome)
{
	const char *failed = outcome->status == STATUS_FAIL && record->failure &&
					     !same_folder(record->last_prefix, lease->prefix)
				     ? record->last_prefix
				     : NULL;
	gboolean trial_was_used = trial_was_imported_from(lease, record);

	if (job->command && !trial_started(lease, record))
		return record->prefixes[0];
	if (failed && outcome->missing_module && trial_has(lease, outcome->missing_module))
		return failed;
	for (guint i = 0; i < record->imports->len; i++) {
		const InstalledImport *import = record->imports->pdata[i];

		if (same_folder(import->prefix, lease->prefix))
			continue;

		gboolean by_user = user_code_includes(job, import->importer) ||
				   strcmp(import->importer, "<string>") == 0;
		gboolean ran_the_case = g_strcmp0(import->prefix, failed) == 0 ||
					(by_user && is_users_environment(job, import->prefix)) ||
					(!trial_was_used &&
					 (by_user || user_code_folder_holds(job, import->prefix)));

		if (ran_the_case && trial_has(lease, import->module))
			return import->prefix;
	}
	return NULL;
}

/*
 * A command that sets PYTHONPATH or passes -I starts another Python without our recorder. If that
 * fails, its traceback still shows whose packages it had.
 */
static char *find_other_site(const Lease *lease, const Outcome *outcome)
{
	const Exception *exception = outcome_exception(outcome);

	for (guint i = 0; exception && i < exception->frames->len; i++) {
		const StackFrame *frame = exception->frames->pdata[i];
		const char *library = g_strrstr(frame->file, "/lib/python3");

		if (!library || !strstr(library, "-packages/") || !frame->module)
			continue;

		g_autofree char *prefix = g_strndup(frame->file, (size_t)(library - frame->file));

		if (g_path_is_absolute(prefix) && g_file_test(frame->file, G_FILE_TEST_EXISTS) &&
		    !same_folder(prefix, lease->prefix) && trial_has(lease, frame->module))
			return g_steal_pointer(&prefix);
	}
	return NULL;
}

char *intruders_find(const Job *job, const Lease *lease, const Record *record,
		     const Outcome *outcome)
{
	for (guint i = 0; i < record->imports->len; i++) {
		const InstalledImport *import = record->imports->pdata[i];
		char *reason = *import->shadow && same_folder(import->prefix, lease->prefix)
				       ? shadow_explain(import)
				       : NULL;

		if (reason)
			return reason;
	}

	g_autofree char *prefix = g_strdup(find_other_python(job, lease, record, outcome));

	if (!prefix && !record->failure)
		prefix = find_other_site(lease, outcome);
	if (!prefix)
		return NULL;
	return g_strdup_printf(
		"the command ran the Python of %s, not that of the trial environment; start it "
		"with plain `python`, and if it is a tool, add its package to both environments",
		prefix);
}
