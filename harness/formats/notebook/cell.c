#include "formats/notebook/cell.h"

#include "base/error.h"
#include "base/json.h"
#include "formats/notebook/install_command.h"
#include "formats/python/scan.h"

#define ESCAPE "^([\\w.,()\\[\\] ]++=\\s*+)?(!!?|%)\\s*+(.*)"
#define NO_OPERATOR "(?!(?:if|in|is|and|or|not) )[\\w/~\"-](?![ =])"
#define AUTOMAGIC "^(?:(?:pip3?|conda|cd|ls|cat|mkdir) +" NO_OPERATOR "|(?:ls|pwd)$)"
#define HELP "\\?.*|[\\w.*]++\\?\\??"
#define RESTART                                                       \
	"(?:exit|quit)\\(0?\\)|os\\.kill\\(os\\.getpid\\(\\), ?9\\)|" \
	"[\\w.()]{0,80}kernel\\.do_shutdown\\([\\w=]*\\)"
#define NEEDLESS "^(?:" HELP "|(?:" RESTART ")\\s*(?:#.*)?)$"
#define TIMER_OPTIONS "^(?:-[nrpl] ?\\d+\\s*|-[sTD] \\S+\\s*|-[tcqo]\\s+)*"

typedef enum {
	MAGIC_UNKNOWN,
	MAGIC_DISPLAY, /* changes only what is shown */
	MAGIC_TIMER,   /* wraps Python, which runs once */
	MAGIC_COMMAND, /* is the shell's command of that name */
	MAGIC_SHELL,
	MAGIC_WRITE,
	MAGIC_ENV,
	MAGIC_CD,
	MAGIC_RUN,
} Magic;

/* Each name has a space on both sides. */
static const char *const magic_names[] = {
	[MAGIC_DISPLAY] = " matplotlib config load_ext reload_ext autoreload aimport tensorboard "
			  "tensorflow_version xmode pdb who whos history lsmagic pinfo precision "
			  "watermark autosave html HTML javascript js markdown latex svg ",
	[MAGIC_TIMER] = " time timeit prun memit capture ",
	[MAGIC_COMMAND] = " pip pip3 uv conda mamba micromamba ls cat cp mv rm rmdir mkdir pwd ",
	[MAGIC_SHELL] = " bash sh shell system sx ",
	[MAGIC_WRITE] = " writefile file ",
	[MAGIC_ENV] = " env set_env ",
	[MAGIC_CD] = " cd ",
	[MAGIC_RUN] = " run ",
};

struct CellTranslator {
	Notebook *notebook;
	Installs *installs;
	size_t cell;
	GRegex *escape;    /* "!command" or "%magic", perhaps assigned */
	GRegex *automagic; /* a magic without its "%" */
	GRegex *needless;  /* asks for help, or restarts the kernel after an install */
	GRegex *timer_options;
};

CellTranslator *cell_translator_new(Notebook *notebook)
{
	CellTranslator *translator = g_new0(CellTranslator, 1);

	translator->notebook = notebook;
	translator->installs = installs_new(notebook->requirements, notebook->notes);
	translator->escape = g_regex_new(ESCAPE, G_REGEX_RAW, 0, NULL);
	translator->automagic = g_regex_new(AUTOMAGIC, G_REGEX_RAW, 0, NULL);
	translator->needless = g_regex_new(NEEDLESS, G_REGEX_RAW, 0, NULL);
	translator->timer_options = g_regex_new(TIMER_OPTIONS, G_REGEX_RAW, 0, NULL);
	return translator;
}

void cell_translator_free(CellTranslator *translator)
{
	if (!translator)
		return;
	installs_free(translator->installs);
	g_regex_unref(translator->escape);
	g_regex_unref(translator->automagic);
	g_regex_unref(translator->needless);
	g_regex_unref(translator->timer_options);
	g_free(translator);
}

static Magic find_magic(const char *line, const char **arguments)
{
	size_t length = strcspn(line, " \t");
	g_autofree char *name = g_strdup_printf(" %.*s ", (int)length, line);

	*arguments = line + length + strspn(line + length, " \t");
	for (Magic magic = MAGIC_DISPLAY; magic < G_N_ELEMENTS(magic_names); magic++) {
		if (strstr(magic_names[magic], name))
			return magic;
	}
	return MAGIC_UNKNOWN;
}

/* A JSON string is also one in Python. `second` may be NULL. */
static char *call(const char *function, const char *first, const char *second)
{
	g_autoptr(json_t) arguments = json_from_strv((const char *[]){ first, second, NULL });
	g_autofree char *list = json_to_text(arguments, 0);

	return g_strdup_printf("_magic_%s(%.*s)", function, (int)strlen(list) - 2, list + 1);
}

/* NULL if it only installs. */
static char *call_shell(CellTranslator *translator, const char *function, const char *commands)
{
	g_autofree char *rest = installs_take(translator->installs, commands, translator->cell);

	return rest ? call(function, rest, NULL) : NULL;
}

/* NULL if nothing is to be done. */
static char *translate_magic(CellTranslator *translator, const char *line, const char *shell)
{
	const char *arguments;

	switch (find_magic(line, &arguments)) {
	case MAGIC_DISPLAY:
		return NULL;
	case MAGIC_TIMER:
		return g_regex_replace_literal(translator->timer_options, arguments, -1, 0, "", 0,
					       NULL);
	case MAGIC_COMMAND:
		return call_shell(translator, shell, line);
	case MAGIC_SHELL:
		return call_shell(translator, shell, arguments);
	case MAGIC_ENV:
		return call("env", arguments, NULL);
	case MAGIC_CD:
		return call("cd", arguments, NULL);
	case MAGIC_RUN:
		return call("run", arguments, NULL);
	default:
		g_ptr_array_add(translator->notebook->notes,
				g_strdup_printf("cell %zu: left out %%%.*s, which needs IPython",
						translator->cell, (int)strcspn(line, " \t"), line));
		return NULL;
	}
}

static char *translate_escape(CellTranslator *translator, const GMatchInfo *match)
{
	g_autofree char *assignment = g_match_info_fetch(match, 1);
	g_autofree char *mark = g_match_info_fetch(match, 2);
	g_autofree char *line = g_match_info_fetch(match, 3);
	const char *shell = *assignment ? "output" : "shell";
	g_autofree char *python = *mark == '!' ? call_shell(translator, shell, line)
					       : translate_magic(translator, line, shell);

	if (!python || !*python)
		return g_strconcat(assignment, *assignment ? "[]" : "pass", NULL);
	return g_strconcat(assignment, python, NULL);
}

/* NULL for a line that is Python already. */
static char *translate_statement(CellTranslator *translator, const char *code, gboolean indented)
{
	g_autoptr(GMatchInfo) match = NULL;

	if (g_regex_match(translator->escape, code, 0, &match))
		return translate_escape(translator, match);
	if (!indented && g_regex_match(translator->needless, code, 0, NULL))
		return g_strdup("pass");
	if (g_regex_match(translator->automagic, code, 0, NULL)) {
		char *python = translate_magic(translator, code, "shell");

		return python ? python : g_strdup("pass");
	}
	if (g_str_has_prefix(code, "from google.colab") ||
	    g_str_has_prefix(code, "import google.colab"))
		g_ptr_array_add(
			translator->notebook->notes,
			g_strdup_printf("cell %zu imports google.colab, which only Colab has",
					translator->cell));
	return NULL;
}

/* Joins the lines that backslashes continue, and gives their number. */
static guint join_lines(char **lines, GString *joined)
{
	guint count = 1;

	for (g_string_assign(joined, lines[0]); lines[count] && joined->len > 0; count++) {
		if (joined->str[joined->len - 1] != '\\')
			break;
		joined->str[joined->len - 1] = ' ';
		g_string_append(joined, lines[count]);
	}
	return count;
}

static void translate_python(CellTranslator *translator, char **lines)
{
	GString *script = translator->notebook->script;
	g_autoptr(GString) joined = g_string_new(NULL);
	PythonScan scan = { 0 };

	while (*lines) {
		int indent = (int)strspn(*lines, " \t");
		gboolean starts = python_scan_is_between_statements(&scan);
		guint count = starts ? join_lines(lines, joined) : 1;
		g_autofree char *python =
			starts ? translate_statement(translator, g_strstrip(joined->str),
						     indent > 0)
			       : NULL;

		if (python) {
			g_string_append_printf(script, "%.*s%s", indent, *lines, python);
			python_scan_line(&scan, python);
		}
		for (; count > 0; count--, lines++) {
			if (!python)
				python_scan_line(&scan, *lines);
			g_string_append_printf(script, "%s\n", python ? "" : *lines);
		}
	}
}

static char *translate_whole_cell(CellTranslator *translator, Magic magic, const char *arguments,
				  char **lines)
{
	g_autofree char *joined = g_strjoinv("\n", lines);
	g_autofree char *body = g_strconcat(joined, "\n", NULL);

	if (magic == MAGIC_WRITE)
		return call("writefile", arguments, body);
	return magic == MAGIC_SHELL ? call_shell(translator, "script", body) : NULL;
}

static Magic find_cell_magic(const char *line, const char **arguments)
{
	Magic magic = find_magic(line, arguments);

	if (!g_str_has_prefix(line, "script "))
		return magic;
	/* "%%script false" is how people switch a cell off. */
	if (g_regex_match_simple("^(false|true|echo)\\b", *arguments, G_REGEX_RAW, 0))
		return MAGIC_DISPLAY;
	return find_magic(*arguments, arguments) == MAGIC_SHELL ? MAGIC_SHELL : MAGIC_UNKNOWN;
}

/* As IPython does, takes the first line's indentation from all. */
static GStrv split_lines(const char *source)
{
	GPtrArray *lines = g_ptr_array_new();
	const char *first = source + strspn(source, "\r\n");
	size_t margin = strspn(first, " \t");

	for (const char *line = source; *line;) {
		if (strncmp(line, first, margin) == 0)
			line += margin;

		size_t length = strcspn(line, "\r\n");

		g_ptr_array_add(lines, g_strndup(line, length));
		line += length;
		line += *line == '\r';
		line += *line == '\n';
	}
	g_ptr_array_add(lines, NULL);
	return (GStrv)g_ptr_array_free(lines, FALSE);
}

gboolean cell_translate(CellTranslator *translator, const char *source, size_t number,
			GError **error)
{
	GString *script = translator->notebook->script;
	g_auto(GStrv) all = split_lines(source);
	char **lines = all;

	translator->cell = number;
	/* Colab's forms put comments above a cell magic. */
	for (; *lines && (!**lines || **lines == '#' || g_str_has_prefix(*lines, "%%")); lines++) {
		const char *arguments;

		if (**lines != '%') {
			g_string_append_printf(script, "%s\n", *lines);
			continue;
		}

		Magic magic = find_cell_magic(*lines + 2, &arguments);

		/* What follows %%timeit on its line sets the scene. */
		if (magic == MAGIC_TIMER) {
			g_autofree char *setup =
				g_str_has_prefix(*lines, "%%timeit")
					? translate_magic(translator, *lines + 2, NULL)
					: NULL;

			g_string_append_printf(script, "%s\n", setup ? setup : "");
			continue;
		}
		if (magic != MAGIC_DISPLAY && magic != MAGIC_SHELL && magic != MAGIC_WRITE)
			return error_refuse(error,
					    "cell %zu: %.*s needs IPython; "
					    "rewrite the cell in Python, or tag it skip-execution",
					    number, (int)strcspn(*lines, " \t"), *lines);

		g_autofree char *python =
			translate_whole_cell(translator, magic, arguments, lines + 1);

		g_string_append_printf(script, "%s\n", python ? python : "pass");
		return TRUE;
	}
	translate_python(translator, lines);
	return TRUE;
}
