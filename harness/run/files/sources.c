#include "run/files/sources.h"

#include "base/file.h"
#include "base/git/ignore.h"
#include "base/text_order.h"
#include "run/files/copy.h"
#include "run/files/folders.h"
#include "run/files/ledger.h"

#include <unistd.h>

/* Past either of these a file is known by its size and time, and is not read. */
#define LARGEST_HASHED (4 << 20)
#define MOST_HASHED_BYTES (32 << 20)
#define UNREAD_PREFIX "size "

typedef enum {
	TAKE_ALL,
	TAKE_CODE, /* and the other files that are named */
	TAKE_NAMED,
} Take;

typedef struct {
	const Job *job;
	const Ledger *ledger;
	GTree *files;
	const char *folder; /* that the keys of `files` start from */
	guint entries;
	gint64 hashed;         /* bytes */
	GPtrArray *candidates; /* Candidate */
	GHashTable *words;     /* of the command and of the files that count */
	GHashTable *names;     /* those of them that may name a data file */
} Listing;

/* A file that counts once something names it. */
typedef struct {
	char *path;
	size_t root_length;
} Candidate;

static gboolean has_ending(const char *name, const char *const *endings)
{
	while (*endings && !g_str_has_suffix(name, *endings))
		endings++;
	return *endings != NULL;
}

gboolean source_is_code(const char *name)
{
	static const char *const endings[] = {
		".py",       ".pyx",       ".pxd",    ".sh", ".c",  ".cc",      ".cpp",
		".cu",       ".h",         ".hpp",    ".rs", ".so", "Makefile", "pyproject.toml",
		"setup.cfg", "pytest.ini", "tox.ini", NULL,
	};

	return has_ending(name, endings);
}

static gboolean can_name_files(const char *name)
{
	static const char *const endings[] = {
		".py", ".ipynb", ".sh", "Makefile", ".toml", ".cfg", ".ini", ".yaml", ".yml", NULL,
	};

	return has_ending(name, endings);
}

gboolean file_is_litter(const char *path)
{
	static const char *const endings[] = {
		".log", ".out", ".pyc", ".swp", ".swo", ".swx", ".tmp", ".bak", "~", "#", NULL,
	};

	return has_ending(path, endings) || strstr(path, "/.#");
}

gboolean file_is_our_output_stream(const struct stat *status)
{
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
		struct stat stream;

		if (fstat(fd, &stream) == 0 && stream.st_dev == status->st_dev &&
		    stream.st_ino == status->st_ino)
			return TRUE;
	}
	return FALSE;
}

/* Runs change what is shared. But code still counts where the whole project is shared. */
static gboolean is_shared(const Job *job, const char *real)
{
	for (char **shared = job->place.shared; shared && *shared; shared++) {
		if (path_below(real, *shared) &&
		    !(path_below(job->place.project, *shared) && source_is_code(real)))
			return TRUE;
	}
	return FALSE;
}

/* The file whose content a run sees at `path`; NULL if there is none, or if runs made it. */
static char *find_content(const Job *job, const Ledger *ledger, const char *path)
{
	g_autofree char *real = realpath(path, NULL);
	OutputKind kind = real ? ledger_find(ledger, real) : OUTPUT_NONE;

	if (!real || is_shared(job, real))
		return NULL;
	if (kind == OUTPUT_REPLACING)
		return ledger_original(ledger, real);
	/* Code that changed during a run without a view may well be the user's. */
	if (kind == OUTPUT_NEW || (kind && !source_is_code(real)))
		return NULL;
	return g_steal_pointer(&real);
}

static char *identify(const char *content, const struct stat *status, gboolean by_reading)
{
	if (by_reading)
		return file_sha256(content, NULL);
	return g_strdup_printf(UNREAD_PREFIX "%" G_GINT64_FORMAT ", time %" G_GINT64_FORMAT,
			       (gint64)status->st_size, nanoseconds(status->st_mtim));
}

static gboolean is_word_part(char c)
{
	return g_ascii_isalnum(c) || c == '_' || c == '-' || c == '.' || c == '+' || c & 0x80;
}

/* Python names a data file only in a string, so there a name touches a quote or a slash. */
static void add_words(Listing *listing, const char *text, gboolean is_python)
{
	for (const char *start = text, *end; *start; start = end) {
		for (end = start; is_word_part(*end);)
			end++;
		if (end == start) {
			end++;
			continue;
		}
		if (!is_python || (*end && strchr("\"'/\\", *end)))
			g_hash_table_add(listing->names, g_strndup(start, (gsize)(end - start)));

		const char *dot = memchr(start, '.', (size_t)(end - start));

		g_hash_table_add(listing->words,
				 g_strndup(start, (gsize)((dot ? dot : end) - start)));
	}
}

static char *relative_path(const char *path, const char *folder)
{
	const char *below = path_below(path, folder);

	if (below)
		return g_strdup(below);

	g_autofree char *above = g_path_get_dirname(folder);
	g_autofree char *rest = relative_path(path, above);

	return g_strconcat("../", rest, NULL);
}

static void add_content(Listing *listing, const char *path, const char *content)
{
	g_autofree char *text = NULL;
	struct stat status;

	if (!content || stat(content, &status) != 0 || !S_ISREG(status.st_mode) ||
	    file_is_our_output_stream(&status))
		return;

	gboolean by_reading =
		status.st_size <= LARGEST_HASHED && listing->hashed < MOST_HASHED_BYTES;
	char *identity = identify(content, &status, by_reading);

	if (identity)
		g_tree_insert(listing->files, relative_path(path, listing->folder), identity);
	if (!by_reading)
		return;
	listing->hashed += status.st_size;
	if (can_name_files(path) && g_file_get_contents(content, &text, NULL, NULL))
		add_words(listing, text,
			  g_str_has_suffix(path, ".py") || g_str_has_suffix(path, ".ipynb"));
}

static void add_file(Listing *listing, const char *path)
{
	g_autofree char *key = relative_path(path, listing->folder);
	g_autofree char *content = g_tree_lookup(listing->files, key)
					   ? NULL
					   : find_content(listing->job, listing->ledger, path);

	add_content(listing, path, content);
}

static GPtrArray *list_entries(const char *folder)
{
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

	for (const char *name;
	     entries && paths->len <= SOURCES_MOST_ENTRIES && (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (!file_is_litter(path) && g_utf8_validate(name, -1, NULL))
			g_ptr_array_add(paths, g_steal_pointer(&path));
	}
	text_sort(paths);
	return paths;
}

static gboolean may_hold_sources(const char *path)
{
	const char *name = strrchr(path, '/') + 1;

	return *name != '.' && !g_str_equal(name, "node_modules") && !folder_belongs_to_tool(path);
}

/* A link to a folder is followed, unless it leads to one that was met before. */
static gboolean is_new_folder(GHashTable *met, const char *path)
{
	char *real = realpath(path, NULL);

	return real && g_hash_table_add(met, real);
}

/* Level by level, so that the limit costs the deepest files. */
static void add_folder(Listing *listing, const char *root, Take take)
{
	g_autoptr(GitIgnore) ignore = git_ignore_open(root);
	g_autoptr(GHashTable) met = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(folders, g_strdup(root));
	for (guint i = 0; i < folders->len && listing->entries <= SOURCES_MOST_ENTRIES; i++) {
		if (!is_new_folder(met, folders->pdata[i]))
			continue;

		g_autoptr(GPtrArray) paths = list_entries(folders->pdata[i]);

		for (guint j = 0; j < paths->len && listing->entries++ < SOURCES_MOST_ENTRIES;
		     j++) {
			const char *path = paths->pdata[j];
			gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
			gboolean is_ignored = git_ignore_matches(ignore, path_below(path, root));

			if (is_folder && (is_ignored || !may_hold_sources(path)))
				continue;
			if (is_folder)
				g_ptr_array_add(folders, g_strdup(path));
			else if (!is_ignored &&
				 (take == TAKE_ALL || (take == TAKE_CODE && source_is_code(path))))
				add_file(listing, path);
			else
				g_ptr_array_add(
					listing->candidates,
					g_memdup2(&(Candidate){ g_strdup(path), strlen(root) },
						  sizeof(Candidate)));
		}
	}
}

/* Data is named by its own name or a folder's, and a module by what an import begins with. */
static gboolean is_named(const Listing *listing, const Candidate *candidate)
{
	const char *rest = candidate->path + candidate->root_length;
	const char *relative = rest + (*rest == '/');
	g_auto(GStrv) parts = g_strsplit(relative, "/", -1);

	for (char **part = parts; *part; part++) {
		if (g_hash_table_contains(listing->names, *part))
			return TRUE;
	}

	g_autofree char *module = g_strndup(relative, strcspn(relative, "./"));

	return source_is_code(relative) && g_hash_table_contains(listing->words, module);
}

/* Each file that is added may name more. */
static void add_named(Listing *listing)
{
	for (gboolean added = TRUE; added;) {
		added = FALSE;
		for (guint i = 0; i < listing->candidates->len; i++) {
			Candidate *candidate = listing->candidates->pdata[i];

			if (!candidate->path || !is_named(listing, candidate))
				continue;
			add_file(listing, candidate->path);
			g_clear_pointer(&candidate->path, g_free);
			added = TRUE;
		}
	}
}

static void add_surroundings(Listing *listing, const char *project)
{
	const Job *job = listing->job;
	const char *variable = job->place.directory ? g_getenv("PYTHONPATH") : NULL;
	g_auto(GStrv) folders = g_strsplit(variable ? variable : "", ":", -1);
	g_autofree char *top = git_find_top(project);

	for (char **word = job->command; word && *word; word++) {
		g_autofree char *path = g_canonicalize_filename(*word, project);

		add_words(listing, *word, FALSE);
		if (source_is_code(path))
			add_file(listing, path);
	}
	add_folder(listing, project, TAKE_CODE);
	if (!path_below(job->place.folder, project))
		add_folder(listing, job->place.folder, TAKE_NAMED);
	if (top && !g_str_equal(top, project) && sources_mention(job, "sys.path"))
		add_folder(listing, top, TAKE_NAMED);
	for (char **folder = folders; *folder; folder++) {
		g_autofree char *path = g_canonicalize_filename(*folder, project);

		if (!path_below(path, project))
			add_folder(listing, path, TAKE_NAMED);
	}
	add_named(listing);
}

static void candidate_free(void *data)
{
	g_free(((Candidate *)data)->path);
	g_free(data);
}

gboolean sources_list(Job *job)
{
	g_autoptr(Ledger) ledger = ledger_read_project(job->place.project);
	g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(candidate_free);
	g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Listing listing = { job,        ledger, job->files, job->place.folder, 0, 0,
			    candidates, words,  names };
	g_autofree char *script = job_script_path(job);
	g_autofree char *here = g_get_current_dir();

	if (script)
		add_file(&listing, script);
	if (!job->place.directory)
		add_folder(&listing, job->place.folder, TAKE_ALL);
	/* A case's folder stands alone, unless its code reaches out for modules. */
	if (job->place.directory || (job->place.project && sources_mention(job, "sys.path")))
		add_surroundings(&listing, job->place.directory ? job->place.directory : here);
	if (job->place.target_folder) {
		listing.files = job->target_files;
		listing.folder = job->place.target_folder;
		add_folder(&listing, listing.folder, TAKE_ALL);
	}
	return listing.entries <= SOURCES_MOST_ENTRIES;
}

static SourceState compare_file(const Job *job, const Ledger *ledger, const char *path,
				const char *identity, gint64 since)
{
	g_autofree char *content = find_content(job, ledger, path);
	struct stat status;

	if (!content || stat(content, &status) != 0)
		return g_file_test(path, G_FILE_TEST_EXISTS) ? SOURCE_SAME : SOURCE_MISSING;

	g_autofree char *now =
		identify(content, &status, !g_str_has_prefix(identity, UNREAD_PREFIX));

	if (g_strcmp0(now, identity) != 0)
		return now ? SOURCE_EDITED : SOURCE_MISSING;
	return nanoseconds(status.st_mtim) > since && nanoseconds(status.st_mtim) <= file_clock()
		       ? SOURCE_REWRITTEN
		       : SOURCE_SAME;
}

SourceState sources_compare(const Job *job, GTree *files, const char *folder, gboolean with_data,
			    gint64 since, char **path)
{
	g_autoptr(Ledger) ledger = ledger_read_project(job->place.project);
	SourceState worst = SOURCE_SAME;

	for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file)) {
		const char *name = g_tree_node_key(file);
		gboolean is_code = source_is_code(name) || g_strcmp0(name, job->script) == 0;
		g_autofree char *whole = g_canonicalize_filename(name, folder);
		SourceState state =
			is_code || with_data
				? compare_file(job, ledger, whole, g_tree_node_value(file), since)
				: SOURCE_SAME;

		if (state > worst && (is_code || state == SOURCE_EDITED)) {
			worst = state;
			g_free(*path);
			*path = g_steal_pointer(&whole);
		}
	}
	return worst;
}

gboolean sources_has_code(const Job *job, const char *path)
{
	g_autofree char *folder = realpath(job->place.folder, NULL);
	g_autofree char *name = folder ? relative_path(path, folder) : NULL;

	return name && (source_is_code(name) || g_strcmp0(name, job->script) == 0) &&
	       g_tree_lookup(job->files, name);
}

gboolean sources_mention(const Job *job, const char *text)
{
	for (char **word = job->command; word && *word; word++) {
		if (strstr(*word, text))
			return TRUE;
	}
	for (GTreeNode *file = g_tree_node_first(job->files); file; file = g_tree_node_next(file)) {
		g_autofree char *path =
			g_canonicalize_filename(g_tree_node_key(file), job->place.folder);
		g_autofree char *code = NULL;

		if (can_name_files(path) && g_file_get_contents(path, &code, NULL, NULL) &&
		    strstr(code, text))
			return TRUE;
	}
	return FALSE;
}
