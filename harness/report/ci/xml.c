#include "report/ci/xml.h"

#include "report/clip.h"

struct Xml {
	GString *text;
	gboolean in_attribute;
};

Xml *xml_new(void)
{
	Xml *xml = g_new0(Xml, 1);

	xml->text = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
	return xml;
}

char *xml_finish(Xml *xml)
{
	char *text = g_string_free(xml->text, FALSE);

	g_free(xml);
	return text;
}

static void append_escaped(Xml *xml, const char *text)
{
	/* A parser turns the white space of an attribute into blanks. */
	const char *special = xml->in_attribute ? "<>&\"\n\t" : "<>&";
	g_autofree char *printable = clip_printable(text);

	for (const char *at = printable; *at; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);

		if (strchr(special, *at))
			g_string_append_printf(xml->text, "&#%u;", character);
		else if (character == 0xFFFE || character == 0xFFFF)
			g_string_append_unichar(xml->text, 0xFFFD);
		else
			g_string_append_unichar(xml->text, character);
	}
}

static void append_number(Xml *xml, double number)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	g_string_append(xml->text, g_ascii_formatd(digits, sizeof(digits), "%.3f", number));
}

void xml_add_literal(Xml *xml, const char *markup, ...)
{
	va_list arguments;

	va_start(arguments, markup);
	for (const char *at = markup; *at; at++) {
		if (*at == '"')
			xml->in_attribute = !xml->in_attribute;
		if (*at != '%')
			g_string_append_c(xml->text, *at);
		else if (*++at == 's')
			append_escaped(xml, va_arg(arguments, const char *));
		else if (*at == 'u')
			g_string_append_printf(xml->text, "%u", va_arg(arguments, unsigned));
		else if (*at == 'f')
			append_number(xml, va_arg(arguments, double));
		else
			g_assert_not_reached();
	}
	va_end(arguments);
}
