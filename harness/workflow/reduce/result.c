#include "workflow/reduce/result.h"

#include "base/error.h"
#include "base/file.h"
#include "base/secrets.h"
#include "base/text_order.h"
#include "base/walk.h"
#include "capture/disk.h"
#include "formats/records/case_writer.h"
#include "model/manifest_pins.h"
#include "report/clip.h"
#include "report/json/bisection.h"
#include "run/files/copy.h"
#include "run/files/paths.h"
#include "workflow/case/record.h"
#include "workflow/reduce/packages.h"

#include <errno.h>
#include <unistd.h>

#define SCRIPT "failing.py"
#define TITLE_LENGTH 100
#define LOG_LINES 60
#define LOG_CHARACTERS 8000

static gboolean can_make(const char *path)
{
	g_autofree char *existing = path_nearest_existing(path);

	return g_file_test(existing, G_FILE_TEST_IS_DIR) && access(existing, W_OK) == 0;
}

gboolean result_check_folder(const char *folder, GError **error)
{
	g_auto(GStrv) names = disk_list(folder);

	if (names[0] ||
	    (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR)))
		return error_refuse(error, "%s exists already; give -o a new or empty folder",
				    folder);
	return can_make(folder) ||
	       error_refuse(error, "%s cannot be written; give -o another folder", folder);
}

static gboolean list_file(const char *path, const struct stat *status, void *paths)
{
	if (!S_ISDIR(status->st_mode))
		g_ptr_array_add(paths, g_strdup(path));
	return !g_str_has_suffix(path, "__pycache__");
}

/* A link becomes the file that it leads to. Gives their paths, sorted. */
static GPtrArray *copy_folder(const char *from, const char *to, GError **error)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	walk_tree(from, list_file, paths);
	text_sort(paths);
	for (guint i = 0; i < paths->len; i++) {
		g_autofree char *source = g_build_filename(from, paths->pdata[i], NULL);
		g_autofree char *real = realpath(source, NULL);
		g_autofree char *copy = g_build_filename(to, paths->pdata[i], NULL);

		if (!real || !copy_file(real, copy)) {
			error_infrastructure(error, "cannot write %s: %s", copy, g_strerror(errno));
			return NULL;
		}
	}
	return g_steal_pointer(&paths);
}

/* A target of the user's goes along, so that the folder can be handed on. */
static char *take_target(const Reopened *reopened, const char *folder, GError **error)
{
	const char *target = reopened->subject->target;

	if (!strchr(target, '/'))
		return g_strdup(target);

	g_autofree char *name = g_build_filename("targets", reopened->target->name, NULL);
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autoptr(GPtrArray) files = copy_folder(target, path, error);

	return files ? g_steal_pointer(&name) : NULL;
}

static gboolean define(const Original *original, const char *folder, const Tried *best, Sides sides,
		       GError **error)
{
	const Reopened *reopened = original->reopened;
	double timeout = reopened->workspace->options->timeout > 0
				 ? reopened->workspace->options->timeout
				 : reopened->subject->timeout;
	g_autofree char *target = take_target(reopened, folder, error);
	g_autofree char *title = clip_line(outcome_summary(tried_failure(best)), TITLE_LENGTH);
	g_autoptr(json_t) definition = json_pack(
		"{s:i, s:s, s:s*, s:o, s:s*, s:s*}", "schema", 1, "title", title, "source",
		reopened->subject->source, "requirements", packages_list_required(best, sides),
		"target", target, "pattern", reopened->subject->pattern);

	if (reopened->subject->devices > 0)
		json_object_set_new(definition, "devices",
				    json_integer(reopened->subject->devices));
	if (timeout > 0)
		json_object_set_new(definition, "timeout", json_real(timeout));

	g_autofree char *text = case_definition_to_text(definition);
	g_autofree char *path = g_build_filename(folder, "case.json", NULL);
	return target && file_write(path, text, -1, error);
}

/* The known failure is the one that the reduced script shows, whose words may differ. */
static gboolean record_boundary(const Original *original, const char *folder, const Tried *best,
				Sides sides, GError **error)
{
	g_autoptr(json_t) result = bisection_to_json(original->reopened->result);
	json_t *cause = json_array_get(json_object_get(result, "causes"), original->number - 1);
	const Outcome *failure = tried_failure(best);

	json_object_set_new(cause, "signature", json_text(failure->signature));
	json_object_set_new(cause, "message", json_text(failure->reason));
	json_object_del(cause, "stages");
	return case_record_boundary(original->reopened->workspace->context, folder, result, cause,
				    sides.passing, sides.failing, error);
}

static char *read_script(const Tried *tried, GError **error)
{
	g_autofree char *path = tried_path(tried, "case/" SCRIPT);

	return file_read_text(path, error);
}

static GStrv list_names(Sides sides)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) packages = manifest_distributions(sides.failing);

	g_ptr_array_extend_and_steal(packages, manifest_distributions(sides.passing));
	for (guint i = 0; i < packages->len; i++)
		g_hash_table_add(names, ((Package *)packages->pdata[i])->name);
	return text_sorted_keys(names);
}

/* Gives the others than the script. */
static GStrv copy_case(const Context *context, const Tried *best, const char *folder,
		       GError **error)
{
	g_autofree char *source = tried_path(best, "case");
	g_autoptr(GPtrArray) files = copy_folder(source, folder, error);
	g_autoptr(GStrvBuilder) others = g_strv_builder_new();
	g_autoptr(GRegex) secrets = secrets_here(NULL);

	for (guint i = 0; files && i < files->len; i++) {
		g_autofree char *path = g_build_filename(folder, files->pdata[i], NULL);
		g_autofree char *text = file_read_text(path, NULL);
		guint line = text ? secrets_find(secrets, text, strlen(text)) : 0;

		if (line > 0)
			context_report(
				context, PROGRESS_WARNING,
				"%s:%u seems to hold a secret; take it out before you share it",
				path, line);
		if (!g_str_equal(files->pdata[i], SCRIPT))
			g_strv_builder_add(others, files->pdata[i]);
	}
	return files ? g_strv_builder_end(others) : NULL;
}

static void report_cautions(const Context *context, const Tried *best)
{
	g_auto(GStrv) cautions = json_to_strv(json_object_get(best->described, "cautions"));

	for (char **caution = cautions; *caution; caution++)
		context_report(context, PROGRESS_WARNING, "%s", *caution);
}

Reduction *result_write(const Original *original, const char *folder, const Tried *best,
			const Tried *twin, Sides sides, GError **error)
{
	g_autoptr(Reduction) reduction = reduction_new();
	g_autofree char *script = read_script(best, error);
	g_autofree char *working = script && twin ? read_script(twin, error) : NULL;
	g_autofree char *working_path = g_build_filename(folder, "working.py", NULL);

	if (!script || (twin && !working) || !result_check_folder(folder, error))
		return NULL;
	reduction->files = copy_case(original->reopened->workspace->context, best, folder, error);
	if (!reduction->files || (working && !file_write(working_path, working, -1, error)) ||
	    !define(original, folder, best, sides, error) ||
	    !record_boundary(original, folder, best, sides, error))
		return NULL;

	report_cautions(original->reopened->workspace->context, best);
	reduction->folder = g_strdup(folder);
	reduction->cause = original->number;
	reduction->script = secrets_hide(script);
	reduction->twin = secrets_hide(working);
	reduction->log = clip_tail(tried_failure(best)->log, LOG_LINES, LOG_CHARACTERS);
	reduction->packages = list_names(sides);
	reduction->lines_after =
		(guint)json_integer_value(json_object_get(best->described, "lines"));
	return g_steal_pointer(&reduction);
}
