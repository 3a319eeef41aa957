#include "run/files/ledger.h"

#include "base/file.h"
#include "base/text_order.h"
#include "model/job.h"
#include "run/files/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define LEDGER_FILE "outputs"

/*
 * The file has a line for each output: its kind, its size and time, a tab, and its escaped path.
 * Lines are appended as outputs are written, so that a kill loses none, and the last one counts.
 */
struct Ledger {
	char *folder;
	char *project;
	char *file;
	int lock;
	GHashTable *entries; /* the part before the tab, by path */
	gboolean changed;
};

char *ledger_folder(const char *project)
{
	g_autofree char *folder = project ? g_build_filename(project, STORE_FOLDER, NULL) : NULL;

	return folder && g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&folder) : NULL;
}

static void read_entries(Ledger *ledger)
{
	g_autofree char *text = NULL;
	char *rest = NULL;

	if (!g_file_get_contents(ledger->file, &text, NULL, NULL))
		return;
	for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
		g_auto(GStrv) parts = g_strsplit(line, "\t", 2);
		g_autofree char *name = parts[1] ? g_strcompress(parts[1]) : NULL;

		if (name)
			g_hash_table_replace(ledger->entries,
					     g_canonicalize_filename(name, ledger->project),
					     g_strdup(parts[0]));
	}
}

Ledger *ledger_open(const char *folder, const char *project)
{
	Ledger *ledger = g_new0(Ledger, 1);

	ledger->lock = -1;
	ledger->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	if (!folder)
		return ledger;

	g_autofree char *lock = g_build_filename(folder, LEDGER_FILE ".lock", NULL);

	ledger->folder = g_strdup(folder);
	ledger->project = g_strdup(project);
	ledger->file = g_build_filename(folder, LEDGER_FILE, NULL);
	/* Ctrl-C does not end this wait, since an interrupted run has outputs too. */
	ledger->lock = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	TEMP_FAILURE_RETRY(flock(ledger->lock, LOCK_EX));
	read_entries(ledger);
	return ledger;
}

Ledger *ledger_read_project(const char *project)
{
	g_autofree char *folder = ledger_folder(project);
	g_autofree char *file = folder ? g_build_filename(folder, LEDGER_FILE, NULL) : NULL;

	/* Where nothing was recorded, a reader has no reason to leave a lock file. */
	return ledger_open(file && g_file_test(file, G_FILE_TEST_EXISTS) ? folder : NULL, project);
}

int ledger_begin_run(const Ledger *ledger)
{
	g_autofree char *path = g_build_filename(ledger->folder, "runs.lock", NULL);
	int run = ledger->folder ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;

	flock(run, LOCK_SH);
	return run;
}

gboolean ledger_is_only_run(G_GNUC_UNUSED const Ledger *ledger, int run)
{
	gboolean alone = flock(run, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;

	flock(run, LOCK_SH);
	return alone;
}

/* NULL if there is no such file. A folder changes with its files, so only its being one counts. */
static char *describe(const char *path, OutputKind kind)
{
	struct stat status;

	if (lstat(path, &status) != 0 || S_ISDIR(status.st_mode) != (kind == OUTPUT_FOLDER))
		return NULL;
	if (kind == OUTPUT_FOLDER)
		return g_strdup_printf("%c", kind);
	return g_strdup_printf("%c %" G_GINT64_FORMAT " %" G_GINT64_FORMAT, kind,
			       (gint64)status.st_size, nanoseconds(status.st_mtim));
}

OutputKind ledger_find(const Ledger *ledger, const char *path)
{
	const char *entry = g_hash_table_lookup(ledger->entries, path);
	g_autofree char *now = entry ? describe(path, (OutputKind)*entry) : NULL;

	return now && g_str_equal(now, entry) ? (OutputKind)*entry : OUTPUT_NONE;
}

GStrv ledger_list(const Ledger *ledger)
{
	g_autofree const char **paths =
		(const char **)g_hash_table_get_keys_as_array(ledger->entries, NULL);
	GPtrArray *outputs = g_ptr_array_new();

	for (const char **path = paths; *path; path++) {
		if (ledger_find(ledger, *path))
			g_ptr_array_add(outputs, g_strdup(*path));
	}
	return texts_to_sorted_strv(outputs);
}

/* Relative where it can be, so that the project may move. */
static const char *stored_name(const Ledger *ledger, const char *path)
{
	const char *relative = path_below(path, ledger->project);

	return relative ? relative : path;
}

char *ledger_original(const Ledger *ledger, const char *path)
{
	const char *name = stored_name(ledger, path);

	return g_build_filename(ledger->folder, *name == '/' ? "originals-elsewhere" : "originals",
				name, NULL);
}

OutputKind ledger_make_way(const Ledger *ledger, const char *path)
{
	OutputKind kind = ledger_find(ledger, path);
	g_autofree char *original = ledger_original(ledger, path);
	struct stat status;

	if (kind == OUTPUT_NEW || kind == OUTPUT_REPLACING)
		return kind;
	if (lstat(path, &status) != 0)
		return OUTPUT_NEW;
	return copy_file(path, original) ? OUTPUT_REPLACING : OUTPUT_NONE;
}

static char *format_line(const Ledger *ledger, const char *path)
{
	g_autofree char *name = g_strescape(stored_name(ledger, path), NULL);

	return g_strconcat(g_hash_table_lookup(ledger->entries, path), "\t", name, "\n", NULL);
}

void ledger_record(Ledger *ledger, const char *path, OutputKind kind)
{
	char *entry = ledger->folder ? describe(path, kind) : NULL;
	if (!entry)
		return;

	g_hash_table_replace(ledger->entries, g_strdup(path), entry);
	ledger->changed = TRUE;

	g_autofree char *line = format_line(ledger, path);
	int fd = open(ledger->file, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);

	if (fd >= 0) {
		file_write_all(fd, line, strlen(line));
		close(fd);
	}
}

static void drop_stale_lines(const Ledger *ledger)
{
	g_auto(GStrv) paths = ledger_list(ledger);
	g_autoptr(GString) text = g_string_new(NULL);

	for (char **path = paths; *path; path++) {
		g_autofree char *line = format_line(ledger, *path);

		g_string_append(text, line);
	}
	g_file_set_contents_full(ledger->file, text->str, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
				 NULL);
}

void ledger_close(Ledger *ledger)
{
	if (ledger->changed)
		drop_stale_lines(ledger);
	if (ledger->lock >= 0) {
		/* A child that another thread has just forked shares the descriptor. */
		flock(ledger->lock, LOCK_UN);
		close(ledger->lock);
	}
	g_hash_table_unref(ledger->entries);
	g_free(ledger->folder);
	g_free(ledger->project);
	g_free(ledger->file);
	g_free(ledger);
}
