#include "formats/notebook/script_metadata.h"

#include "base/error.h"
#include "base/redact.h"
#include "formats/python/scan.h"
#include "formats/toml.h"
#include "model/requirement.h"
#include "model/version.h"

#define OPENING "# /// script"
#define CLOSING "# ///"

typedef struct {
	GString *toml;
	guint line; /* of its opening, or of a fault; 0 if there is no block */
} Block;

static char *take_line(const char **rest)
{
	const char *end = strchrnul(*rest, '\n');
	char *line = g_strchomp(g_strndup(*rest, (size_t)(end - *rest)));

	*rest = *end ? end + 1 : end;
	return line;
}

/* The last closing line among the comments ends the block: an earlier one may be in a string. */
static gboolean read_block(const char *rest, GString *toml, GError **error)
{
	gssize length = -1;

	while (*rest == '#' && (!rest[1] || g_ascii_isspace(rest[1]))) {
		g_autofree char *line = take_line(&rest);

		if (length >= 0 && g_str_has_prefix(line, CLOSING " "))
			break;
		if (g_str_equal(line, CLOSING))
			length = (gssize)toml->len;
		g_string_append_printf(toml, "%s\n", line[1] ? line + 2 : "");
	}
	if (length < 0)
		return error_refuse(error,
				    "the block is not closed; end its comments with '" CLOSING "'");
	g_string_truncate(toml, (gsize)length);
	return TRUE;
}

static gboolean find_block(const char *source, Block *block, GError **error)
{
	PythonScan scan = { 0 };

	for (guint number = 1; *source; number++) {
		g_autofree char *line = take_line(&source);

		python_scan_line(&scan, line);
		if (!g_str_equal(line, OPENING) || !python_scan_is_between_statements(&scan))
			continue;

		gboolean is_second = block->line > 0;

		block->line = number;
		if (is_second)
			return error_refuse(error,
					    "this is a second '" OPENING "' block; keep one");
		if (!read_block(source, block->toml, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean read_fields(Case *subject, const json_t *root, GError **error)
{
	const json_t *dependencies = json_object_get(root, "dependencies");
	const char *pythons = json_get_text(root, "requires-python");
	g_auto(GStrv) texts = json_to_strv(dependencies);

	if (dependencies &&
	    (!json_is_array(dependencies) || g_strv_length(texts) != json_array_size(dependencies)))
		return error_refuse(error, "dependencies must be a list such as [\"numpy>=2\"]");
	if (json_object_get(root, "requires-python") && (!pythons || !specifier_is_valid(pythons)))
		return error_refuse(error, "requires-python must be text such as \">=3.10\"");
	for (char **text = texts; *text; text++) {
		g_autofree char *secret = *text;

		*text = redact_urls(secret);

		g_autoptr(Requirement) requirement = requirement_parse(*text, error);
		if (!requirement)
			return FALSE;
	}
	if (json_object_get(json_object_get(root, "tool"), "uv"))
		subject->notes = g_strsplit("left out [tool.uv]; name an index with --index-url, "
					    "and a date as the environment",
					    "\n", 1);
	g_strfreev(subject->requirements);
	subject->requirements = g_steal_pointer(&texts);
	subject->pythons = g_strdup(pythons);
	return TRUE;
}

gboolean script_metadata_read(Case *subject, const char *source, const char *where, GError **error)
{
	g_autoptr(GString) toml = g_string_new(NULL);
	Block block = { toml, 0 };
	guint offset = 0;
	g_autoptr(json_t) root =
		find_block(source, &block, error) ? toml_parse(toml->str, &offset, error) : NULL;

	if (root && read_fields(subject, root, error))
		return TRUE;
	g_prefix_error(error, "%s:%u: ", where, block.line + offset);
	return FALSE;
}
