#include "run/scratch.h"

#include "base/asset.h"
#include "base/error.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/sha256.h"
#include "formats/notebook/notebook.h"
#include "formats/notebook/script_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define PYTHON_ASSETS "run/python/"

/*
 * Without file_write()'s care: nobody reads these files before they are whole, or after a crash.
 * GLib would also reserve blocks on the disk, which they are seldom there long enough to need.
 */
static gboolean write_quickly(const char *path, const char *text, GError **error)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	gboolean written = fd >= 0 && file_write_all(fd, text, strlen(text));

	if (fd >= 0 && close(fd) == 0 && written)
		return TRUE;
	return error_infrastructure(error, "cannot write %s: %s", path, g_strerror(errno));
}

static gboolean is_python(const Asset *asset)
{
	return g_str_has_prefix(asset->name, PYTHON_ASSETS);
}

/* Named by its content, since several releases of lastgood may share a cache. */
static char *name_python_folder(const Context *context)
{
	Sha256 state;

	sha256_init(&state);
	for (const Asset *asset = asset_table; asset->name; asset++) {
		if (is_python(asset))
			sha256_update(&state, strlen(asset->data), (const guint8 *)asset->data);
	}

	g_autofree char *content_hash = sha256_finish(&state);
	return g_strdup_printf("%s/runner/%.16s", context->cache_dir, content_hash);
}

/* All runs share these files, so any that a case or a crash has changed is written again. */
static gboolean provide_python(const char *folder, GError **error)
{
	for (const Asset *asset = asset_table; asset->name; asset++) {
		if (!is_python(asset))
			continue;

		const char *name = asset->name + strlen(PYTHON_ASSETS);
		g_autofree char *path = g_build_filename(folder, name, NULL);
		g_autofree char *present = NULL;

		g_file_get_contents(path, &present, NULL, NULL);
		if (g_strcmp0(present, asset->data) != 0 &&
		    !file_write(path, asset->data, -1, error))
			return FALSE;
	}
	return TRUE;
}

static char *make_root(const Context *context, GError **error)
{
	g_autofree char *runs = g_build_filename(context->cache_dir, "runs", NULL);
	g_autofree char *root = g_build_filename(runs, "XXXXXX", NULL);

	if (!file_make_folder(runs, error))
		return NULL;
	if (!g_mkdtemp(root)) {
		error_infrastructure(error, "cannot make a folder in %s: %s", runs,
				     g_strerror(errno));
		return NULL;
	}
	return g_steal_pointer(&root);
}

Scratch *scratch_new(const Context *context, const Target *target, GError **error)
{
	char *root = make_root(context, error);
	if (!root)
		return NULL;

	g_autoptr(Scratch) scratch = g_new0(Scratch, 1);

	scratch->root = root;
	scratch->lock_fd = lock_existing(root, LOCK_SH);
	scratch->python = name_python_folder(context);
	scratch->runner = g_build_filename(scratch->python, "_lastgood_start.py", NULL);
	scratch->record = g_build_filename(root, "_lastgood_record", NULL);
	scratch->work = g_build_filename(root, "work", NULL);
	scratch->prelude =
		target->prelude ? g_build_filename(root, "prelude.py", NULL) : g_strdup("");
	scratch->check = target->check ? g_build_filename(root, "check.py", NULL) : g_strdup("");
	if (!provide_python(scratch->python, error) || !write_quickly(scratch->record, "", error) ||
	    !file_make_folder(scratch->work, error))
		return NULL;
	if (target->prelude && !write_quickly(scratch->prelude, target->prelude, error))
		return NULL;
	if (target->check && !write_quickly(scratch->check, target->check, error))
		return NULL;
	return g_steal_pointer(&scratch);
}

gboolean scratch_reset(const Scratch *scratch, GError **error)
{
	unlink(scratch->record);
	return write_quickly(scratch->record, "", error) &&
	       file_remove_tree(scratch->work, error) && file_make_folder(scratch->work, error);
}

gboolean scratch_convert_notebook(Scratch *scratch, const char *script, GError **error)
{
	if (!script || !notebook_is_path(script))
		return TRUE;

	g_autofree char *source = script_read_source(script, error);

	scratch->notebook = g_build_filename(scratch->root, "notebook.py", NULL);
	return source && write_quickly(scratch->notebook, source, error);
}

void scratch_free(Scratch *scratch)
{
	if (!scratch)
		return;
	/* Usually these are the only entries, so that the removal below need not list a folder. */
	unlink(scratch->record);
	rmdir(scratch->work);
	file_remove_tree(scratch->root, NULL);
	if (scratch->lock_fd >= 0)
		close(scratch->lock_fd);
	g_free(scratch->root);
	g_free(scratch->python);
	g_free(scratch->runner);
	g_free(scratch->record);
	g_free(scratch->work);
	g_free(scratch->prelude);
	g_free(scratch->check);
	g_free(scratch->notebook);
	g_free(scratch);
}
