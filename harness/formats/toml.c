#include "formats/toml.h"

#include "base/error.h"
#include "formats/environments/reading.h"

/* toml11 recurses without a limit, and goes over the whole line for each value on it. */
#define LINE_WORK_LIMIT (256 << 20)

typedef struct {
	guint line;
	const char *line_start;
	gsize values; /* on this line */
	int brackets;
	int dots;                                  /* in the key so far */
	int outer_dots[READING_NESTING_LIMIT + 1]; /* of the keys around each open bracket */
} Scan;

/* Gives the last character of the string that starts here. */
static const char *skip_string(Scan *scan, const char *start)
{
	const char fence[] = { *start, *start, *start, '\0' };
	size_t length = strncmp(start, fence, 3) == 0 ? 3 : 1;
	const char *c = start + length;

	for (; *c && strncmp(c, fence, length) != 0; c++) {
		if (*c == '\n' && length == 1)
			break;
		if (*c == '\\' && *start == '"' && c[1] && c[1] != '\n')
			c++;
		scan->line += *c == '\n';
	}
	if (*c != *start)
		return c - 1;
	/* A long string may end in quotes of its own. */
	return length == 1 ? c : c + strspn(c, fence) - 1;
}

static void scan_structure(Scan *scan, char c)
{
	if (c == '[' || c == '{') {
		scan->outer_dots[++scan->brackets] = scan->dots;
	} else if ((c == ']' || c == '}') && scan->brackets > 0) {
		scan->brackets--;
	} else if (c == '.') {
		scan->dots++;
	} else if (c == ',' || c == '\n') {
		scan->dots = scan->outer_dots[scan->brackets];
	}
	scan->values += strchr("[{,.=", c) != NULL;
}

static const char *find_excess(Scan *scan, const char *text)
{
	for (const char *c = text; *c; c++) {
		if (*c == '"' || *c == '\'')
			c = skip_string(scan, c);
		else if (*c == '#')
			c += strcspn(c, "\n") - 1;
		else
			scan_structure(scan, *c);

		if (scan->brackets + scan->dots >= READING_NESTING_LIMIT)
			return "this is nested over " G_STRINGIFY(READING_NESTING_LIMIT) " deep";
		if (scan->values * (gsize)(c - scan->line_start) > LINE_WORK_LIMIT)
			return "this line has too many values; put each on a line of its own";
		if (*c == '\n') {
			scan->line++;
			scan->line_start = c;
			scan->values = 0;
		}
	}
	return NULL;
}

json_t *toml_parse(const char *text, guint *line, GError **error)
{
	Scan scan = { .line = 1, .line_start = text };
	const char *excess = find_excess(&scan, text);

	if (!excess)
		return toml_parse_checked(text, line, error);
	*line = scan.line;
	error_refuse(error, "%s", excess);
	return NULL;
}
