#include "model/marker.h"

#include "model/version.h"

#include <sys/utsname.h>

#define NESTING_LIMIT 100

/* Evaluates while it parses. After a syntax error the value means nothing. */
typedef struct {
	const char *rest;
	const char *python;
	const char *extra;
	int depth;
	gboolean invalid;
	gboolean needs_python;
} Parser;

typedef enum {
	OPERAND_TEXT,
	OPERAND_VERSION,
	OPERAND_EXTRA,
} OperandType;

static const struct {
	const char *name;
	const char *value;
} constants[] = {
	{ "os_name", "posix" },
	{ "sys_platform", "linux" },
	{ "platform_system", "Linux" },
	{ "implementation_name", "cpython" },
	{ "platform_python_implementation", "CPython" },
	{ "python_implementation", "CPython" },
};

static gboolean is_word_character(char c)
{
	return g_ascii_isalnum(c) || c == '_' || c == '.';
}

static gboolean accept(Parser *parser, const char *token)
{
	size_t length = strlen(token);

	parser->rest += strspn(parser->rest, " \t");
	if (strncmp(parser->rest, token, length) != 0)
		return FALSE;
	if (is_word_character(token[0]) && is_word_character(parser->rest[length]))
		return FALSE;
	parser->rest += length;
	return TRUE;
}

static char *python_value(const char *python, gboolean full)
{
	if (!full)
		return python_series(python);
	/* A minor version stands for its last release, which is the one that gets installed. */
	return python_is_series(python) ? g_strconcat(python, ".99", NULL) : g_strdup(python);
}

static char *machine_value(const char *name, OperandType *type)
{
	struct utsname machine;

	if (uname(&machine) != 0)
		return NULL;
	if (g_str_equal(name, "platform_machine"))
		return g_strdup(machine.machine);
	if (g_str_equal(name, "platform_version"))
		return g_strdup(machine.version);
	*type = OPERAND_VERSION;
	return g_str_equal(name, "platform_release") ? g_strdup(machine.release) : NULL;
}

static char *variable_value(Parser *parser, const char *name, OperandType *type)
{
	for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
		if (g_str_equal(name, constants[i].name))
			return g_strdup(constants[i].value);
	}
	if (g_str_equal(name, "extra")) {
		*type = OPERAND_EXTRA;
		return g_strdup(parser->extra ? parser->extra : "");
	}

	gboolean full = g_str_equal(name, "python_full_version") ||
			g_str_equal(name, "implementation_version");
	if (!full && !g_str_equal(name, "python_version"))
		return machine_value(name, type);
	*type = OPERAND_VERSION;
	parser->needs_python = TRUE;
	return parser->python ? python_value(parser->python, full) : g_strdup("");
}

/* A variable sets `type`; a quoted string leaves it. */
static char *parse_operand(Parser *parser, OperandType *type)
{
	const char *start = parser->rest + strspn(parser->rest, " \t");

	if (*start == '"' || *start == '\'') {
		const char *end = strchr(start + 1, *start);

		if (!end)
			return NULL;
		parser->rest = end + 1;
		return g_strndup(start + 1, (size_t)(end - start - 1));
	}

	parser->rest = start;
	while (is_word_character(*parser->rest))
		parser->rest++;

	/* Old metadata writes "sys.platform". */
	g_autofree char *name = g_strndup(start, (size_t)(parser->rest - start));
	return variable_value(parser, g_strdelimit(name, ".", '_'), type);
}

static const char *parse_operator(Parser *parser)
{
	static const char *const symbols[] = {
		"===", "==", "!=", "~=", "<=", ">=", "<", ">", "in"
	};

	for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
		if (accept(parser, symbols[i]))
			return symbols[i];
	}
	return accept(parser, "not") && accept(parser, "in") ? "not in" : NULL;
}

static gboolean compare_text(const char *left, const char *symbol, const char *right)
{
	if (g_str_equal(symbol, "in"))
		return strstr(right, left) != NULL;
	if (g_str_equal(symbol, "not in"))
		return strstr(right, left) == NULL;
	if (g_str_equal(symbol, "!="))
		return !g_str_equal(left, right);
	/* Text has no order: "<=" and ">=" ask for equality, and "<" and ">" never hold. */
	return strchr(symbol, '=') && g_str_equal(left, right);
}

static gboolean parse_comparison(Parser *parser)
{
	OperandType type = OPERAND_TEXT;
	g_autofree char *left = parse_operand(parser, &type);
	const char *symbol = left ? parse_operator(parser) : NULL;
	g_autofree char *right = symbol ? parse_operand(parser, &type) : NULL;

	if (!right) {
		parser->invalid = TRUE;
		return FALSE;
	}
	if (type == OPERAND_EXTRA) {
		g_autofree char *left_name = name_normalise(left);
		g_autofree char *right_name = name_normalise(right);

		return compare_text(left_name, symbol, right_name);
	}

	g_autofree char *specifier = g_strconcat(symbol, right, NULL);
	if (type == OPERAND_VERSION && specifier_is_valid(specifier))
		return specifier_allows(specifier, left);
	return compare_text(left, symbol, right);
}

static gboolean parse_alternatives(Parser *parser);

static gboolean parse_term(Parser *parser)
{
	if (!accept(parser, "("))
		return parse_comparison(parser);
	if (++parser->depth > NESTING_LIMIT) {
		parser->invalid = TRUE;
		return FALSE;
	}

	gboolean value = parse_alternatives(parser);
	parser->depth--;
	if (!accept(parser, ")"))
		parser->invalid = TRUE;
	return value;
}

static gboolean parse_conjunction(Parser *parser)
{
	gboolean value = parse_term(parser);

	while (!parser->invalid && accept(parser, "and"))
		value = parse_term(parser) && value;
	return value;
}

static gboolean parse_alternatives(Parser *parser)
{
	gboolean value = parse_conjunction(parser);

	while (!parser->invalid && accept(parser, "or"))
		value = parse_conjunction(parser) || value;
	return value;
}

static gboolean parse_marker(Parser *parser)
{
	gboolean value = parse_alternatives(parser);

	if (parser->rest[strspn(parser->rest, " \t")] != '\0')
		parser->invalid = TRUE;
	return value && !parser->invalid;
}

gboolean marker_is_valid(const char *marker)
{
	Parser parser = { .rest = marker };

	parse_marker(&parser);
	return !parser.invalid;
}

gboolean marker_needs_python(const char *marker)
{
	Parser parser = { .rest = marker };

	parse_marker(&parser);
	return parser.needs_python;
}

gboolean marker_holds(const char *marker, const char *python_version, const char *extra)
{
	Parser parser = { .rest = marker, .python = python_version, .extra = extra };

	return parse_marker(&parser);
}
