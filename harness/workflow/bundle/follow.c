/* Finds what a command or a script needs by reading it. Nothing is run. */
#include "workflow/bundle/gathering.h"

#include "base/file.h"
#include "base/json.h"
#include "formats/notebook/script_file.h"
#include "workflow/case/inputs.h"

#define WORDS "[\\w./+@~-]+"
#define QUOTED_FILE_NAMES "(?<=[\"'])[\\w./+-]*\\.\\w+(?=[\"'])"
/* What a notebook's "!", "%%bash" and "%run" become. */
#define MAGIC_COMMAND "_magic_(?:shell|output|script|run)\\((\"(?:[^\"\\\\]++|\\\\.)*+\")"

static gboolean add_module(Gathering *gathering, const char *folder, const char *name,
			   GError **error)
{
	g_autofree char *top = g_strndup(name, strcspn(name, "./"));
	g_autofree char *package = g_build_filename(folder, top, NULL);
	g_autofree char *module = g_strconcat(package, ".py", NULL);

	if (g_file_test(module, G_FILE_TEST_EXISTS))
		return gathering_add_found(gathering, module, error);
	return !*top || gathering_add_folder(gathering, package, TAKE_SCRIPTS, error);
}

/* Data is never taken unasked: it may be the command's own output, huge, or private. */
static gboolean follow_word(Gathering *gathering, const char *word, GError **error)
{
	g_autofree char *path = g_canonicalize_filename(word, gathering->root);
	gboolean inside = path_below(path, gathering->root) != NULL;

	if (inside && g_file_test(path, G_FILE_TEST_IS_DIR))
		return gathering_add_folder(gathering, path, TAKE_SCRIPTS, error);
	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return TRUE;
	if (inside && path_is_script(path))
		return gathering_add_file(gathering, path, error);
	if (inside || !g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
		g_ptr_array_add(gathering->mentioned, g_steal_pointer(&path));
	return TRUE;
}

static gboolean follow_words(Gathering *gathering, const char *text, const char *pattern,
			     GError **error)
{
	g_autoptr(GRegex) words = g_regex_new(pattern, 0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	gboolean names_module = FALSE;

	for (g_regex_match(words, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *word = g_match_info_fetch(match, 0);

		if (g_str_equal(word, ".")) /* in a shell, that is `source` */
			continue;
		if (names_module ? !add_module(gathering, gathering->root, word, error)
				 : !follow_word(gathering, word, error))
			return FALSE;
		names_module = g_str_equal(word, "-m");
	}
	return TRUE;
}

static gboolean follow_imports(Gathering *gathering, const char *text, const char *folder,
			       GError **error)
{
	g_auto(GStrv) names = case_inputs_imports(text);

	for (char **name = names; *name; name++) {
		if (!add_module(gathering, folder, *name, error) ||
		    !add_module(gathering, gathering->root, *name, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean follow_magics(Gathering *gathering, const char *text, GError **error)
{
	g_autoptr(GRegex) magics = g_regex_new(MAGIC_COMMAND, 0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	for (g_regex_match(magics, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *literal = g_match_info_fetch(match, 1);
		g_autoptr(json_t) command = json_loads(literal, JSON_DECODE_ANY, NULL);

		if (command && !follow_words(gathering, json_string_value(command), WORDS, error))
			return FALSE;
	}
	return TRUE;
}

gboolean gathering_follow_scripts(Gathering *gathering, GError **error)
{
	for (guint i = 0; i < gathering->scripts->len; i++) {
		const char *path = gathering->scripts->pdata[i];
		const char *pattern = g_str_has_suffix(path, ".sh") ? WORDS : QUOTED_FILE_NAMES;
		g_autofree char *text = script_read_source(path, NULL);
		g_autofree char *folder = g_path_get_dirname(path);

		if (text && (!follow_imports(gathering, text, folder, error) ||
			     !follow_words(gathering, text, pattern, error) ||
			     !follow_magics(gathering, text, error)))
			return FALSE;
	}
	return TRUE;
}

gboolean gathering_follow_command(Gathering *gathering, GStrv command, GError **error)
{
	g_autofree char *root = g_strconcat(gathering->root, "/", NULL);
	g_autofree char *joined = g_strjoinv("\n", command);
	g_autofree char *line = g_utf8_make_valid(joined, -1);

	if (!follow_words(gathering, line, WORDS, error) ||
	    !follow_imports(gathering, g_strdelimit(line, ";", '\n'), gathering->root, error))
		return FALSE;
	for (char **word = command; *word; word++) {
		/* A whole word may have a space in it. */
		if (**word && !follow_word(gathering, *word, error))
			return FALSE;

		GString *moved = g_string_new(*word);
		g_string_replace(moved, root, "./", 0);
		g_free(*word);
		*word = g_string_free(moved, FALSE);
	}
	return TRUE;
}
