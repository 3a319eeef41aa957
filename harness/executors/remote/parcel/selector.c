#include "executors/remote/parcel/selector.h"

#include "base/file.h"
#include "base/secrets.h"
#include "run/files/folders.h"
#include "run/files/sources.h"

/* A larger file that git does not track goes only if something names it. */
#define LARGEST_UNNAMED (16 << 20)
#define LARGEST_SEARCHED (4 << 20)
#define SECRET_NAME                                                                          \
	"(?i)/(\\.env(?!\\.(example|sample|template))(\\.[\\w.]+)?|[\\w.-]+\\.env|\\.envrc|" \
	"\\.(netrc|pypirc|pgpass|git-credentials|ssh|aws|kube|gnupg|docker)|"                \
	"id_(rsa|ecdsa|ed25519)|kaggle\\.json|credentials|"                                  \
	"[\\w.-]*(credentials|secrets?|client_secret[\\w.-]*)\\.(json|ya?ml|toml|ini|txt))$"
/* Too loose for code, where a test may well set a token. */
#define SECRET_SETTING                                                                   \
	"(?i)(secret|passw(or)?d|(api|access|private)_?key|(api|auth|access|hf)_?token)" \
	"['\"]?\\h*[=:]\\h*['\"]?(?=[A-Za-z._+/-]{0,200}\\d)[\\w.+/-]{8,}"

Selector *selector_new(const Context *context, Selection *selection, const Ledger *ledger)
{
	Selector *selector = g_new(Selector, 1);

	*selector = (Selector){
		.selection = selection,
		.ledger = ledger,
		.cache = context->cache_dir,
		.secrets = secrets_here(NULL),
		.secret_name = g_regex_new(SECRET_NAME, G_REGEX_RAW, 0, NULL),
		.secret_setting = g_regex_new(SECRET_SETTING, G_REGEX_RAW, 0, NULL),
		.entered = g_hash_table_new(g_str_hash, g_str_equal),
		.root = g_strdup("/"),
	};
	return selector;
}

void selector_free(Selector *selector)
{
	g_regex_unref(selector->secrets);
	g_regex_unref(selector->secret_name);
	g_regex_unref(selector->secret_setting);
	g_hash_table_unref(selector->entered);
	g_clear_pointer(&selector->ignore, git_ignore_close);
	g_free(selector->root);
	g_free(selector);
}

void selector_set_root(Selector *selector, const char *root)
{
	g_clear_pointer(&selector->ignore, git_ignore_close);
	g_free(selector->root);
	selector->root = g_strdup(root);
	selector->ignore = git_ignore_open(root);
}

gboolean selector_is_tracked(const Selector *selector, const char *path)
{
	const char *relative = path_below(path, selector->root);

	return relative && git_ignore_tracks(selector->ignore, relative);
}

static gboolean is_in_home(const char *path)
{
	g_autofree char *above = g_path_get_dirname(path);
	g_autofree char *home = realpath(g_get_home_dir(), NULL);

	return g_strcmp0(above, home) == 0;
}

static gboolean is_hidden(const char *path)
{
	return strrchr(path, '/')[1] == '.';
}

/* Hidden files of the home folder are the settings and credentials of all its programs. */
static gboolean is_secret_by_name(const Selector *selector, const char *path)
{
	return g_regex_match(selector->secret_name, path, 0, NULL) ||
	       (is_hidden(path) && is_in_home(path));
}

/* What the user has committed is theirs to hand on, and tests are full of made-up passwords. */
static gboolean holds_secret(const Selector *selector, const char *path, const struct stat *status)
{
	g_autofree char *real = realpath(path, NULL);
	g_autofree char *bytes = NULL;
	gsize size;

	if (!real || (S_ISDIR(status->st_mode) && selector_is_tracked(selector, real)))
		return FALSE;
	if (is_secret_by_name(selector, path) || is_secret_by_name(selector, real))
		return TRUE;
	if (!S_ISREG(status->st_mode) || status->st_size > LARGEST_SEARCHED ||
	    selector_is_tracked(selector, real) || !g_file_get_contents(real, &bytes, &size, NULL))
		return FALSE;
	return secrets_find(selector->secrets, bytes, size) > 0 ||
	       (!source_is_code(real) && secrets_find(selector->secret_setting, bytes, size) > 0);
}

/* Such as the _version.py that a build wrote. */
static gboolean is_module_of_package(const char *path)
{
	g_autofree char *marker = g_canonicalize_filename("../__init__.py", path);

	return source_is_code(path) && g_file_test(marker, G_FILE_TEST_EXISTS);
}

static gboolean is_usual(const Selector *selector, const char *path, const struct stat *status)
{
	gboolean is_folder = S_ISDIR(status->st_mode);

	if (is_folder && g_file_test(path, G_FILE_TEST_IS_SYMLINK))
		return FALSE;
	if (selector_is_tracked(selector, path) || is_module_of_package(path))
		return TRUE;
	/* The home folder is no project, even for someone who works in it. */
	if (is_in_home(path) || (is_folder && is_hidden(path)))
		return FALSE;
	return !git_ignore_matches(selector->ignore, path_below(path, selector->root)) &&
	       (is_folder || (status->st_size <= LARGEST_UNNAMED && !file_is_litter(path)));
}

static gboolean is_for_tools(const Selector *selector, const char *path)
{
	return folder_belongs_to_tool(path) || g_str_has_suffix(path, "/node_modules") ||
	       g_str_has_suffix(path, "/.pytest_cache") || g_str_equal(path, selector->cache);
}

gboolean selector_may_name(const Selector *selector, const char *path)
{
	g_autofree char *above = g_path_get_dirname(path);

	if (path_below(selector->root, path))
		return TRUE;
	if (is_for_tools(selector, path))
		return FALSE;
	return path_below(selector->root, above) ||
	       (!is_secret_by_name(selector, above) && selector_may_name(selector, above));
}

static void note(GTree *tree, const char *path, const char *value)
{
	g_tree_insert(tree, g_strdup(path), g_strdup(value));
}

/* Notes each link on the way that stays below the root, and gives the path that they lead to. */
static char *follow_links(Selector *selector, const char *path)
{
	const char *relative = path_below(path, selector->root);

	if (!relative || !*relative || g_str_equal(selector->root, "/"))
		return g_strdup(path);

	g_autofree char *above = g_path_get_dirname(path);
	g_autofree char *folder = follow_links(selector, above);
	g_autofree char *step = g_build_filename(folder, strrchr(path, '/') + 1, NULL);
	g_autofree char *real =
		g_file_test(step, G_FILE_TEST_IS_SYMLINK) ? realpath(step, NULL) : NULL;

	if (!real || !path_below(real, selector->root))
		return g_steal_pointer(&step);
	note(selector->selection->links, step, real);
	return g_steal_pointer(&real);
}

/* As a view would show it: without what earlier runs wrote here. */
static void choose(Selector *selector, const char *path, const struct stat *status, Take take)
{
	Selection *selection = selector->selection;
	OutputKind kind = ledger_find(selector->ledger, path);
	g_autofree char *original =
		kind == OUTPUT_REPLACING ? ledger_original(selector->ledger, path) : NULL;

	g_tree_remove(selection->left_out, path);
	g_tree_remove(selection->secret, path);
	if (kind && !original && (kind == OUTPUT_NEW || !source_is_code(path)))
		return;
	if (take != TAKE_WHOLE && !g_tree_lookup(selection->chosen, path)) {
		selector->bytes += (guint64)status->st_size;
		selector->is_too_much = selector->bytes > (guint64)SELECTION_MOST_GIB << 30 ||
					g_tree_nnodes(selection->chosen) > SELECTION_MOST_FILES;
	}
	note(selection->chosen, path, original ? original : path);
}

static void add_entries(Selector *selector, const char *folder, Take take)
{
	g_autofree char *real = realpath(folder, NULL);
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

	if (!entries || !real || g_hash_table_contains(selector->entered, real))
		return;
	g_hash_table_add(selector->entered, real);
	for (const char *name; (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (!is_for_tools(selector, path))
			selector_add(selector, path, take);
	}
	g_hash_table_remove(selector->entered, real);
}

/* A dangling link may resolve on the other machine, so it is sent as it is. */
static gboolean can_be_sent(const char *path, struct stat *status)
{
	return (stat(path, status) == 0 || lstat(path, status) == 0) &&
	       !file_is_our_output_stream(status) &&
	       (S_ISREG(status->st_mode) || S_ISDIR(status->st_mode) || S_ISLNK(status->st_mode));
}

void selector_add(Selector *selector, const char *given, Take take)
{
	Selection *selection = selector->selection;
	g_autofree char *path = follow_links(selector, given);
	gboolean is_new = !g_tree_lookup(selection->chosen, path);
	struct stat status;

	if (selector->is_too_much || !can_be_sent(path, &status))
		return;
	if (!g_utf8_validate(path, -1, NULL) ||
	    (take == TAKE_USUAL && is_new && !is_usual(selector, path, &status))) {
		if (!file_is_litter(path) && !g_tree_lookup(selection->secret, path))
			note(selection->left_out, path, "");
		return;
	}
	if (take != TAKE_WHOLE && is_new && holds_secret(selector, path, &status)) {
		g_tree_remove(selection->left_out, path);
		note(selection->secret, path, "");
		return;
	}
	choose(selector, path, &status, take);
	if (S_ISDIR(status.st_mode))
		add_entries(selector, path, take);
}

void selector_add_empty(Selector *selector, const char *folder)
{
	g_autofree char *path = follow_links(selector, folder);

	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		note(selector->selection->chosen, path, path);
}

void selector_add_tree(Selector *selector, const char *folder)
{
	selector_set_root(selector, folder);
	selector_add_empty(selector, folder);
	add_entries(selector, folder, TAKE_USUAL);
}
