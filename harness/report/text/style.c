#include "report/text/style.h"

static const char *const sequences[] = {
	[STYLE_BOLD] = "\033[1m", [STYLE_DIM] = "\033[2m",      [STYLE_GOOD] = "\033[32m",
	[STYLE_BAD] = "\033[31m", [STYLE_WARNING] = "\033[33m", [STYLE_ACCENT] = "\033[36m",
};

static gunichar printable(const char *position)
{
	gunichar character = g_utf8_get_char(position);

	if (g_unichar_iscntrl(character) && character != '\n' && character != '\t')
		return 0xFFFD;
	return character;
}

void style_append(GString *out, gboolean colour, Style style, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *valid = g_utf8_make_valid(text, -1);
	gboolean styled = colour && style != STYLE_PLAIN;

	if (styled)
		g_string_append(out, sequences[style]);
	for (const char *at = valid; *at; at = g_utf8_next_char(at))
		g_string_append_unichar(out, printable(at));
	if (styled)
		g_string_append(out, "\033[0m");
}

guint style_width(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	guint width = 0;

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar character = printable(at);

		if (!g_unichar_iszerowidth(character))
			width += g_unichar_iswide(character) ? 2 : 1;
	}
	return width;
}

void style_pad(GString *out, const char *text, guint width)
{
	for (guint used = style_width(text); used < width; used++)
		g_string_append_c(out, ' ');
}
