#include "run/shadow.h"

#include "base/file.h"
#include "pool/installed.h"

/* A checkout's modules may lie in src/, or in python/src/. */
#define DEEPEST_SOURCE_FOLDER 2
#define DEFINITION "^(?|(?:def|class) (\\w+)|(\\w+) ?[=:])"

static gboolean file_matches(const char *folder, const char *name, const char *pattern)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *text = file_read_text(path, NULL);

	return text && g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_MULTILINE, 0);
}

/* Matches every spelling of a normalised name, and no longer name. */
static char *name_pattern(const char *before, const char *name, const char *after)
{
	g_auto(GStrv) parts = g_strsplit(name, "-", -1);
	g_autofree char *spellings = g_strjoinv("[-_.]+", parts);

	return g_strconcat(before, spellings, "(?![\\w.-])", after, NULL);
}

/* `path` is the module's, without an ending. */
static gboolean has_module(Installed *installed, const char *path)
{
	GHashTableIter files;
	void *file;

	installed_read_files(installed);
	g_hash_table_iter_init(&files, installed->files);
	while (g_hash_table_iter_next(&files, &file, NULL)) {
		if (g_str_has_prefix(file, path) && strspn((char *)file + strlen(path), "/.") > 0)
			return TRUE;
	}
	return FALSE;
}

static Installed *find_owner(const GPtrArray *site, const char *path)
{
	for (guint i = 0; i < site->len; i++) {
		if (has_module(site->pdata[i], path))
			return site->pdata[i];
	}
	return NULL;
}

static gboolean is_checkout_of(const char *entry, const char *name)
{
	static const char *const files[] = { "pyproject.toml", "setup.cfg", "setup.py" };
	g_autofree char *pattern = name_pattern("name\\s*=\\s*[\"']?", name, "");
	g_autofree char *folder = g_strdup(entry);

	for (int depth = 0; depth <= DEEPEST_SOURCE_FOLDER; depth++) {
		g_autofree char *inner = folder;

		folder = g_path_get_dirname(inner);
		for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
			if (file_matches(inner, files[i], pattern))
				return TRUE;
		}
	}
	return FALSE;
}

static gboolean is_required(const GPtrArray *site, const char *name)
{
	g_autofree char *pattern = name_pattern("^Requires-Dist: *", name, "(?!.*\\bextra\\b)");

	for (guint i = 0; i < site->len; i++) {
		if (file_matches(((Installed *)site->pdata[i])->folder, "METADATA", pattern))
			return TRUE;
	}
	return FALSE;
}

/* Whether at least half of what the file defines is in the installed one of the same path. */
static gboolean is_copy(const char *file, const char *site, const char *path)
{
	g_autofree char *text = file_read_text(file, NULL);
	g_autoptr(GRegex) regex = g_regex_new(DEFINITION, G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *module = g_strconcat(path, ".py", NULL);
	g_autofree char *package = g_strconcat(path, "/__init__.py", NULL);
	guint defined = 0;
	guint shared = 0;

	for (g_regex_match(regex, text ? text : "", 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *name = g_match_info_fetch(match, 1);
		g_autofree char *pattern = g_strdup_printf("^((def|class) )?%s\\b", name);

		defined++;
		shared +=
			file_matches(site, module, pattern) || file_matches(site, package, pattern);
	}
	return shared > 0 && 2 * shared >= defined;
}

/* The folder on sys.path in which the module of that path was found. */
static char *find_entry(const char *file, const char *path)
{
	g_autofree char *tail = g_strconcat("/", path, NULL);
	g_autofree char *folder = g_path_get_dirname(file);
	g_autofree char *name = g_path_get_basename(file);
	const char *within = g_str_has_prefix(name, "__init__.") ? folder : file;
	const char *found = g_strrstr(within, tail);

	return found ? g_strndup(within, (size_t)(found - within)) : g_steal_pointer(&folder);
}

char *shadow_explain(const InstalledImport *import)
{
	g_autofree char *path = g_strdelimit(g_strdup(import->module), ".", '/');
	g_autofree char *entry = find_entry(import->shadow, path);
	g_autoptr(GPtrArray) site = installed_list(import->site);
	g_autoptr(GPtrArray) beside = installed_list(entry);
	const Installed *pinned = installed_is_stray(path) ? NULL : find_owner(site, path);

	if (!pinned || is_checkout_of(entry, pinned->name))
		return NULL;

	const Installed *copy = installed_find(beside, pinned->name);

	if (copy ? strcmp(copy->version, pinned->version) == 0
		 : !is_required(site, pinned->name) && !is_copy(import->shadow, import->site, path))
		return NULL;
	return g_strdup_printf(
		"%s was imported from %s, which hides the trial's %s %s; take that copy off "
		"PYTHONPATH and sys.path, or out of the working folder. If it is your own project, "
		"name it in its pyproject.toml",
		import->module, entry, pinned->name, pinned->version);
}
