#include "formats/python/outline.h"

#include "formats/python/scan.h"

/* A function or class whose body is open. */
typedef struct {
	gsize indent;
	const char *name;     /* dotted */
	const char *function; /* the innermost function at or around it, or NULL */
} Block;

typedef struct {
	Outline *outline;
	GArray *blocks;
	guint decorated; /* the first line of the decorators above, or G_MAXUINT */
} Outliner;

const OutlineLine *outline_line(const Outline *outline, guint index)
{
	return &g_array_index(outline->lines, OutlineLine, index);
}

static Block innermost(const Outliner *outliner)
{
	guint depth = outliner->blocks->len;

	return depth > 0 ? g_array_index(outliner->blocks, Block, depth - 1) : (Block){ 0 };
}

/* What follows the word and its blanks; or NULL if the code does not start with it. */
static const char *after_word(const char *code, const char *word)
{
	gsize length = strlen(word);

	if (!g_str_has_prefix(code, word) || !g_ascii_isspace(code[length]))
		return NULL;
	return code + length + strspn(code + length, " \t");
}

static void open_block(Outliner *outliner, gsize indent, const char *header, gboolean is_function)
{
	Block outer = innermost(outliner);
	g_autofree char *dotted =
		g_strdup_printf("%s%s%.*s", outer.name ? outer.name : "", outer.name ? "." : "",
				(int)strcspn(header, "([: \t"), header);
	const char *name = g_string_chunk_insert(outliner->outline->names, dotted);
	const Block block = { indent, name, is_function ? name : outer.function };

	g_array_append_val(outliner->blocks, block);
}

static void begin_statement(Outliner *outliner, OutlineLine *line, const char *text)
{
	GArray *lines = outliner->outline->lines;
	gsize indent = strspn(text, " \t\f");
	const char *code = text + indent;
	const char *async = after_word(code, "async");
	const char *function = after_word(async ? async : code, "def");
	const char *class = after_word(code, "class");
	gboolean is_blank = !*code || *code == '#';

	while (!is_blank && outliner->blocks->len > 0 && innermost(outliner).indent >= indent)
		g_array_set_size(outliner->blocks, outliner->blocks->len - 1);
	line->is_local = innermost(outliner).function != NULL;
	line->is_inert = is_blank || (code[*code == 'r'] && strchr("\"'", code[*code == 'r']));
	if (function || class)
		open_block(outliner, indent, function ? function : class, function != NULL);
	line->function = innermost(outliner).function;

	if (*code == '@')
		outliner->decorated = MIN(outliner->decorated, lines->len);
	for (guint i = outliner->decorated; function && i < lines->len; i++)
		g_array_index(lines, OutlineLine, i).function = line->function;
	if (!is_blank && *code != '@')
		outliner->decorated = G_MAXUINT;
}

Outline *outline_new(const char *text, gboolean is_python)
{
	Outline *outline = g_new(Outline, 1);
	g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(Block));
	Outliner outliner = { outline, blocks, G_MAXUINT };
	PythonScan scan = { 0 };
	OutlineLine line = { 0 };

	outline->lines = g_array_new(FALSE, FALSE, sizeof(OutlineLine));
	outline->names = g_string_chunk_new(1024);
	for (; *text; text += line.size) {
		g_autofree char *bare = g_strndup(text, strcspn(text, "\r\n"));

		line.text = text;
		line.size = strcspn(text, "\n");
		line.size += text[line.size] == '\n';
		if (python_scan_is_between_statements(&scan))
			line.statement = outline->lines->len;
		if (is_python && line.statement == outline->lines->len)
			begin_statement(&outliner, &line, bare);
		if (is_python)
			python_scan_line(&scan, bare);
		g_array_append_val(outline->lines, line);
	}
	return outline;
}

void outline_free(Outline *outline)
{
	g_array_unref(outline->lines);
	g_string_chunk_free(outline->names);
	g_free(outline);
}
