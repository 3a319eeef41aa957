#include "workflow/pin/pin.h"

#include "base/error.h"
#include "base/file.h"
#include "base/git/patch.h"
#include "base/secrets.h"
#include "base/text_decode.h"
#include "formats/pins/conda.h"
#include "formats/pins/pyproject.h"
#include "formats/pins/requirements.h"
#include "model/version.h"
#include "report/phrase.h"
#include "report/text/pins.h"
#include "workflow/history/history.h"
#include "workflow/pin/lock.h"

#include <errno.h>
#include <sys/stat.h>

typedef enum {
	FILE_REQUIREMENTS,
	FILE_CONSTRAINTS,
	FILE_BUILD_CONSTRAINTS,
	FILE_PYPROJECT,
	FILE_CONDA,
} FileKind;

typedef struct {
	Workspace *workspace;
	const PinRequest *request;
	const PinPlan *plan;
	PinResult *result;
	FileKind kind;
	GBytes *original;
	GPtrArray *pins; /* those of the plan that such a file can hold */
} Writing;

void pin_result_free(PinResult *result)
{
	g_free(result->id);
	g_free(result->diff);
	g_free(result->lock);
	g_ptr_array_unref(result->written);
	g_ptr_array_unref(result->by_hand);
	g_ptr_array_unref(result->notes);
	g_free(result);
}

static gboolean is_named(const char *path, const char *pattern)
{
	g_autofree char *name = g_path_get_basename(path);

	return g_regex_match_simple(pattern, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static FileKind kind_of_file(const char *path)
{
	if (is_named(path, "\\.toml$"))
		return FILE_PYPROJECT;
	if (is_named(path, "\\.ya?ml$"))
		return FILE_CONDA;
	if (is_named(path, "build.*constraint|constraint.*build"))
		return FILE_BUILD_CONSTRAINTS;
	return is_named(path, "constraint") ? FILE_CONSTRAINTS : FILE_REQUIREMENTS;
}

/* Only a constraints file is made anew: any other name that is not there is a typing error. */
static GBytes *read_original(const char *path, FileKind kind, GError **error)
{
	struct stat status;
	char *bytes = NULL;
	gsize size;

	if (is_named(path, "^(uv|poetry|pdm|Pipfile)\\.lock$|^pylock\\..*toml$|^conda-lock\\."))
		error_refuse(error,
			     "%s is a generated lock file; name the file that it is generated from",
			     path);
	else if ((kind == FILE_CONSTRAINTS || kind == FILE_BUILD_CONSTRAINTS) &&
		 lstat(path, &status) != 0 && errno == ENOENT)
		return g_bytes_new_static("", 0);
	else if (access(path, R_OK | W_OK) != 0)
		error_refuse(error, "cannot edit %s: %s", path, g_strerror(errno));
	else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
		 !g_file_get_contents(path, &bytes, &size, NULL))
		error_refuse(error, "cannot edit %s, which is not a plain file", path);
	return bytes ? g_bytes_new_take(bytes, size) : NULL;
}

static gboolean can_hold(FileKind kind, const Pin *pin)
{
	const Package *package = pin->package;

	if (package->kind == KIND_PYTHON || package->kind == KIND_CONDA)
		return kind == FILE_CONDA;
	if (package->kind == KIND_BUILD)
		return !pin->removes && (kind == FILE_BUILD_CONSTRAINTS || kind == FILE_PYPROJECT);
	return package->kind == KIND_PYPI && kind != FILE_BUILD_CONSTRAINTS &&
	       !(pin->removes && kind == FILE_CONSTRAINTS);
}

static gboolean sort_pins(const Writing *writing, GError **error)
{
	PinResult *result = writing->result;

	for (guint i = 0; i < writing->plan->pins->len; i++) {
		Pin *pin = writing->plan->pins->pdata[i];
		gboolean held = can_hold(writing->kind, pin);

		g_ptr_array_add(held ? result->written : result->by_hand,
				change_new(pin->package, pin->removes ? NULL : pin->package));
		if (held)
			g_ptr_array_add(writing->pins, pin);
	}
	if (writing->pins->len > 0)
		return TRUE;

	g_autofree char *commands = phrase_commands(result->by_hand, NULL);
	return error_refuse(error, "%s cannot hold this pin, so make it by hand:\n%s",
			    writing->request->path, commands);
}

static gboolean write_pin(const Writing *writing, Edit *edit, Pin *pin, const char *marker,
			  GError **error)
{
	const char *lock = writing->result->lock;

	if (writing->kind == FILE_CONDA)
		return conda_file_pin(edit, pin, error);
	if (writing->kind == FILE_PYPROJECT && pin->package->kind == KIND_BUILD)
		return pyproject_constrain_builds(edit, pin, error);
	if (marker && !pin->removes)
		return pyproject_constrain(edit, pin, marker, error);
	if (writing->kind == FILE_PYPROJECT)
		return pyproject_pin(edit, pin, lock && pin_lock_is_beside(lock, edit->path),
				     error);
	if (requirements_need_hashes(edit, pin) &&
	    !pin_find_hashes(writing->workspace, pin, edit->python, error))
		return FALSE;
	return requirements_pin(edit, pin, error);
}

/* With a marker, the pins become constraints for uv that hold only where it does. */
static GBytes *make_contents(const Writing *writing, const char *marker, GError **error)
{
	gsize size;
	const char *bytes = g_bytes_get_data(writing->original, &size);
	g_autoptr(Edit) edit = edit_new(writing->request->path, size ? bytes : "", size, error);

	if (!edit)
		return NULL;
	edit->python = writing->plan->python;
	for (guint i = 0; i < writing->pins->len; i++) {
		if (!write_pin(writing, edit, writing->pins->pdata[i], marker, error))
			return NULL;
	}
	g_ptr_array_set_size(writing->result->notes, 0);
	while (edit->notes->len > 0)
		g_ptr_array_add(writing->result->notes, g_ptr_array_steal_index(edit->notes, 0));
	return edit_to_bytes(edit, error);
}

/* file_write() makes a new file, which the umask and our own user would mark. */
static gboolean save(const char *path, GBytes *contents, GError **error)
{
	struct stat status;
	gboolean existed = stat(path, &status) == 0;
	gsize size;
	const char *bytes = g_bytes_get_data(contents, &size);

	if (!file_write(path, size ? bytes : "", (gssize)size, error))
		return FALSE;
	if (existed && (chown(path, status.st_uid, status.st_gid) == 0 || errno == EPERM))
		chmod(path, status.st_mode & ALLPERMS);
	return TRUE;
}

static char *decode(GBytes *contents)
{
	return text_decode(g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), NULL);
}

static gboolean describe(const Writing *writing, GBytes *contents, GError **error)
{
	g_autofree char *before = decode(writing->original);
	g_autofree char *after = decode(contents);
	g_autofree char *diff = git_diff_texts(before, after, error);

	g_free(writing->result->diff);
	writing->result->diff = secrets_hide(diff);
	return diff != NULL;
}

static gboolean try_writing(const Writing *writing, const char *marker, GError **error)
{
	const char *path = writing->request->path;
	const char *lock = writing->result->lock;
	g_autoptr(GBytes) contents = make_contents(writing, marker, error);

	if (!contents || !describe(writing, contents, error))
		return FALSE;
	if (writing->request->dry_run)
		return TRUE;

	gboolean differs = !g_bytes_equal(contents, writing->original);
	if (differs && !save(path, contents, error))
		return FALSE;
	if (!lock || pin_lock_update(writing->workspace->context, writing->request->lock_index,
				     lock, writing->pins, error))
		return TRUE;
	if (!differs || save(path, writing->original, NULL))
		g_prefix_error(error, "%s and its lock are left as they were: ", path);
	return FALSE;
}

/* uv locks for every Python that the project allows, and the pin may not exist for them all. */
static gboolean write_file(const Writing *writing, GError **error)
{
	const char *python = writing->plan->python;
	const char *lock = writing->result->lock;
	g_autoptr(GError) failure = NULL;

	if (try_writing(writing, NULL, &failure))
		return TRUE;
	if (failure->code != LASTGOOD_ERROR_UNAVAILABLE || !python || !lock ||
	    !pin_lock_is_beside(lock, writing->request->path))
		return error_pass_on(error, &failure);

	g_autofree char *marker = g_strdup_printf("python_version == '3.%" G_GUINT64_FORMAT "'",
						  version_release_part(python, 1));
	if (!try_writing(writing, marker, NULL))
		return error_pass_on(error, &failure);
	g_ptr_array_add(writing->result->notes,
			g_strdup_printf("uv cannot lock the pin for every Python that the project "
					"allows, so it is a constraint for %s",
					marker));
	return TRUE;
}

static void note_pins(const Writing *writing)
{
	const Bisection *bisection = writing->plan->bisection;
	GPtrArray *notes = writing->result->notes;

	for (guint i = 0; i < bisection->pins->len; i++) {
		const Change *change = bisection->pins->pdata[i];
		const char *advice = pins_reinstall(bisection->pins, change)
					     ? "%s shares files with another package, so reinstall "
					       "it after the others"
					     : "the pin removes %s: uninstall it, and check that "
					       "nothing else requires it";

		if (!change->to && change->from->kind != KIND_VARIABLE)
			g_ptr_array_add(notes, g_strdup_printf(advice, change->from->name));
	}
	if (bisection->narrowed)
		g_ptr_array_add(notes, g_strdup("the pin was verified with only what the case "
						"requires installed"));
}

static void note_other_files(const Writing *writing)
{
	static const char *const tools[] = { "poetry", "pdm" };
	const char *path = writing->request->path;
	g_autofree char *text = decode(writing->original);

	if (g_regex_match_simple("^#.*autogenerated by", text, G_REGEX_MULTILINE, 0))
		g_ptr_array_add(
			writing->result->notes,
			g_strdup_printf(
				"%s is generated, so also pin the file that it is generated from",
				path));
	for (size_t i = 0; writing->kind == FILE_PYPROJECT && i < G_N_ELEMENTS(tools); i++) {
		g_autofree char *name = g_strconcat(tools[i], ".lock", NULL);
		g_autofree char *lock = file_beside(path, name);

		if (g_file_test(lock, G_FILE_TEST_EXISTS))
			g_ptr_array_add(writing->result->notes,
					g_strdup_printf("run `%s lock` to bring the pin into %s",
							tools[i], lock));
	}
}

PinResult *pin_write(Workspace *workspace, const PinRequest *request, GError **error)
{
	FileKind kind = kind_of_file(request->path);
	g_autoptr(PinPlan) plan = pin_plan_load(workspace, request->id, error);
	g_autoptr(GBytes) original = plan ? read_original(request->path, kind, error) : NULL;

	if (!original)
		return NULL;

	g_autoptr(PinResult) result = g_new0(PinResult, 1);
	g_autoptr(GPtrArray) pins = g_ptr_array_new();
	const Writing writing = { workspace, request, plan, result, kind, original, pins };

	result->id = entry_id(ENTRY_BISECTION, plan->bisection->id);
	result->lock = kind == FILE_PYPROJECT ? pin_lock_find(request->path) : NULL;
	result->written = g_ptr_array_new_with_free_func((GDestroyNotify)change_free);
	result->by_hand = g_ptr_array_new_with_free_func((GDestroyNotify)change_free);
	result->notes = g_ptr_array_new_with_free_func(g_free);
	if (!sort_pins(&writing, error) || !write_file(&writing, error))
		return NULL;
	note_pins(&writing);
	note_other_files(&writing);
	return g_steal_pointer(&result);
}
