#include "workflow/reduce/helper.h"

#include "base/asset.h"
#include "base/error.h"
#include "base/lock.h"
#include "base/process/process.h"
#include "model/version.h"
#include "report/clip.h"

#define ASSETS "workflow/reduce/python/"
#define FOLDER STORE_FOLDER "/reduce"

enum {
	FIRST_MINOR_THAT_UNPARSES = 9,
	LINES_OF_A_CRASH = 6,
};

static guint minor_of(const Manifest *manifest)
{
	const char *python = manifest_python(manifest);

	return python ? (guint)version_release_part(python, 1) : 0;
}

/* The oldest that will do, since it writes code that the older environment must read too. */
static const Interpreter *choose_python(Tools *tools, guint oldest, GError **error)
{
	if (!tools_start(tools, error))
		return NULL;
	for (guint minor = oldest; minor <= MAX(oldest, NEWEST_MINOR); minor++) {
		g_autofree char *version = g_strdup_printf("3.%u", minor);
		const Interpreter *found = interpreters_find(tools_interpreters(tools), version);

		if (found)
			return found;
	}

	g_autofree char *version = g_strdup_printf("3.%u", oldest);
	return interpreters_get(tools_interpreters(tools), version, error);
}

static gboolean write_program(const Helper *helper, GError **error)
{
	for (const Asset *asset = asset_table; asset->name; asset++) {
		if (!g_str_has_prefix(asset->name, ASSETS))
			continue;

		g_autofree char *path = g_build_filename(helper->folder, "python",
							 asset->name + strlen(ASSETS), NULL);
		if (!file_write(path, asset->data, -1, error))
			return FALSE;
	}
	return TRUE;
}

Helper *helper_new(Workspace *workspace, const Manifest *one, const Manifest *other, GError **error)
{
	guint oldest = MAX(MIN(minor_of(one), minor_of(other)), FIRST_MINOR_THAT_UNPARSES);
	const Interpreter *python = choose_python(workspace->tools, oldest, error);

	if (!python)
		return NULL;
	context_report(workspace->context, PROGRESS_ACTIVITY, "waiting for another reduction");

	int lock = lock_wait(workspace->context, FOLDER ".lock", error);
	if (lock < 0)
		return NULL;

	g_autofree char *project = realpath(".", NULL);
	g_autoptr(Helper) helper = g_new(Helper, 1);

	*helper = (Helper){ workspace->context, python->path,
			    g_build_filename(project, FOLDER, NULL), lock };
	if (!file_remove_tree(helper->folder, error) || !write_program(helper, error))
		return NULL;
	return g_steal_pointer(&helper);
}

void helper_free(Helper *helper)
{
	file_remove_tree(helper->folder, NULL);
	close(helper->lock);
	g_free(helper->folder);
	g_free(helper);
}

json_t *helper_ask(const Helper *helper, json_t *message, GError **error)
{
	g_autoptr(json_t) taken = message;
	g_autofree char *input = json_to_text(taken, JSON_ENSURE_ASCII);
	g_autofree char *program = g_build_filename(helper->folder, "python", "main.py", NULL);
	const char *argv[] = { helper->python, "-EsS",         "-Xutf8", "-Wignore",
			       program,        helper->folder, NULL };

	context_report(helper->context, PROGRESS_ACTIVITY, "choosing what to leave out");

	g_autoptr(ProcessResult) result =
		process_run(helper->context, &(ProcessSpec){ .argv = argv, .input = input }, error);
	if (!result)
		return NULL;

	g_autoptr(json_t) answer =
		result->exit_status == 0 ? json_loads(result->out, 0, NULL) : NULL;
	g_autofree char *crash = clip_tail(result->err, LINES_OF_A_CRASH, G_MAXUINT16);

	if (!answer)
		error_infrastructure(error, "cannot cut the script down; please report this:\n%s",
				     crash);
	else if (json_get_text(answer, "refusal"))
		error_refuse(error, "%s", json_get_text(answer, "refusal"));
	else
		return g_steal_pointer(&answer);
	return NULL;
}
