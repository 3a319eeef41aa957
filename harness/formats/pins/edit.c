#include "formats/pins/edit.h"

#include "base/error.h"
#include "base/text_decode.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define OUR_COMMENT "# lastgood: "

#define FORMAT_INTO(variable, format)                       \
	va_list arguments;                                  \
	va_start(arguments, format);                        \
	(variable) = g_strdup_vprintf((format), arguments); \
	va_end(arguments)

Edit *edit_new(const char *path, const char *bytes, size_t size, GError **error)
{
	g_autofree char *checked = text_decode(bytes, size, error);

	if (!checked) {
		g_prefix_error(error, "%s: ", path);
		return NULL;
	}

	Edit *edit = g_new0(Edit, 1);
	edit->path = path;
	edit->notes = g_ptr_array_new_with_free_func(g_free);
	edit->encoding = text_encoding(bytes, size);

	g_autofree char *text =
		g_convert(bytes, (gssize)size, "UTF-8", edit->encoding, NULL, NULL, NULL);
	const char *line_end = text + strcspn(text, "\r\n");

	edit->has_mark = g_str_has_prefix(text, BYTE_ORDER_MARK);
	edit->text = g_string_new(text + (edit->has_mark ? strlen(BYTE_ORDER_MARK) : 0));
	edit->newline = "\n";
	if (*line_end == '\r')
		edit->newline = line_end[1] == '\n' ? "\r\n" : "\r";
	return edit;
}

void edit_free(Edit *edit)
{
	g_string_free(edit->text, TRUE);
	g_ptr_array_unref(edit->notes);
	g_free(edit);
}

GBytes *edit_to_bytes(const Edit *edit, GError **error)
{
	g_autofree char *text =
		g_strconcat(edit->has_mark ? BYTE_ORDER_MARK : "", edit->text->str, NULL);
	gsize size;
	char *bytes = g_convert(text, -1, edit->encoding, "UTF-8", NULL, &size, NULL);

	if (bytes)
		return g_bytes_new_take(bytes, size);
	error_refuse(error, "%s is in %s, which cannot hold the pin; save it as UTF-8", edit->path,
		     edit->encoding);
	return NULL;
}

GArray *edit_find(const Edit *edit, const char *pattern, int group)
{
	g_autoptr(GRegex) regex = g_regex_new(
		pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));

	for (g_regex_match(regex, edit->text->str, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		int start;
		int end;

		if (g_match_info_fetch_pos(match, group, &start, &end) && start >= 0)
			g_array_append_vals(spans, &(Span){ (gsize)start, (gsize)end }, 1);
	}
	return spans;
}

char *edit_copy(const Edit *edit, Span span)
{
	return g_strndup(edit->text->str + span.start, span.end - span.start);
}

Span edit_line(const Edit *edit, gsize offset)
{
	const char *text = edit->text->str;
	Span line = { offset, offset + strcspn(text + offset, "\r\n") };

	while (line.start > 0 && !strchr("\r\n", text[line.start - 1]))
		line.start--;
	return line;
}

/* An offset in the line above, which there must be. */
static gsize line_above(const Edit *edit, Span line)
{
	gboolean two = line.start > 1 && strncmp(edit->text->str + line.start - 2, "\r\n", 2) == 0;

	return line.start - (two ? 2 : 1);
}

char *edit_indent(const Edit *edit, gsize offset)
{
	const char *start = edit->text->str + edit_line(edit, offset).start;

	return g_strndup(start, strspn(start, " \t"));
}

gsize edit_replace(Edit *edit, Span span, const char *format, ...)
{
	g_autofree char *text = NULL;
	FORMAT_INTO(text, format);
	g_autoptr(GString) native = g_string_new(text);

	g_string_replace(native, "\n", edit->newline, 0);
	g_string_erase(edit->text, (gssize)span.start, (gssize)(span.end - span.start));
	g_string_insert(edit->text, (gssize)span.start, native->str);
	return span.start + native->len;
}

gsize edit_add_line(Edit *edit, gsize offset, const char *format, ...)
{
	g_autofree char *line = NULL;
	FORMAT_INTO(line, format);
	gsize end = edit_line(edit, offset).end;

	edit_replace(edit, (Span){ end, end }, "\n%s", line);
	return end + strlen(edit->newline);
}

gsize edit_append_line(Edit *edit, const char *line)
{
	gsize end = edit->text->len;

	if (edit_line(edit, end).start < end)
		return edit_add_line(edit, end, "%s", line);
	edit_replace(edit, (Span){ end, end }, "%s\n", line);
	return end;
}

/* In ASCII, since pip reads a file in the encoding of the user's locale. */
static char *make_comment(const Pin *pin)
{
	g_autofree char *ascii = g_str_to_ascii(pin->why, "C");
	GString *comment = g_string_new(OUR_COMMENT);

	for (const char *c = ascii; *c; c++)
		g_string_append_c(comment, g_ascii_iscntrl(*c) ? ' ' : *c);
	/* Near the top of a file, pip would take these to name its encoding. */
	g_string_replace(comment, "coding:", "coding :", 0);
	g_string_replace(comment, "coding=", "coding =", 0);
	return g_string_free(comment, FALSE);
}

void edit_explain(Edit *edit, gsize offset, const Pin *pin)
{
	g_autofree char *comment = make_comment(pin);
	g_autofree char *indent = edit_indent(edit, offset);
	g_autofree char *earlier = g_strconcat(OUR_COMMENT, pin->package->name, " ", NULL);
	const Span line = edit_line(edit, offset);

	/* Several pins may share a line, and then each has a comment above it. */
	for (Span above = line; above.start > 0;) {
		above = edit_line(edit, line_above(edit, above));

		g_autofree char *text = g_strchug(edit_copy(edit, above));
		if (!g_str_has_prefix(text, OUR_COMMENT))
			break;
		if (g_str_has_prefix(text, earlier)) {
			edit_replace(edit, above, "%s%s", indent, comment);
			return;
		}
	}
	edit_replace(edit, (Span){ line.start, line.start }, "%s%s\n", indent, comment);
}

void edit_comment_out(Edit *edit, Span span, const Pin *pin)
{
	for (Span line = edit_line(edit, span.end);;
	     line = edit_line(edit, line_above(edit, line))) {
		gsize start = line.start + strspn(edit->text->str + line.start, " \t");

		edit_replace(edit, (Span){ start, start }, "# ");
		if (line.start <= span.start) {
			edit_explain(edit, start, pin);
			return;
		}
	}
}

static char *locate(const Edit *edit, gsize offset, const char *message)
{
	const char *text = edit->text->str;
	guint line = 1;

	for (gsize i = 0; i < offset; i++)
		line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
	return g_strdup_printf("%s:%u: %s", edit->path, line, message);
}

void edit_note(Edit *edit, gsize offset, const char *format, ...)
{
	g_autofree char *message = NULL;
	FORMAT_INTO(message, format);

	g_ptr_array_add(edit->notes, locate(edit, offset, message));
}

gboolean edit_refuse(const Edit *edit, gsize offset, GError **error, const char *format, ...)
{
	g_autofree char *message = NULL;
	FORMAT_INTO(message, format);
	g_autofree char *located = locate(edit, offset, message);

	return error_refuse(error, "%s", located);
}
