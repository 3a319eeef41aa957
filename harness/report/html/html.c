#include "report/html/html.h"

#include "base/asset.h"
#include "report/phrase.h"

#define WEB "report/html/web/"

struct Html {
	GString *text;
};

Html *html_new(void)
{
	Html *html = g_new0(Html, 1);

	html->text = g_string_new(NULL);
	return html;
}

char *html_finish(Html *html)
{
	char *text = g_string_free(html->text, FALSE);

	g_free(html);
	return text;
}

static void append_escaped(GString *out, const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);

		if (strchr("<>&\"'", *at))
			g_string_append_printf(out, "&#%u;", character);
		else if (g_unichar_iscntrl(character) && !strchr("\t\n\r", *at))
			g_string_append_unichar(out, 0xFFFD);
		else
			g_string_append_unichar(out, character);
	}
}

void html_add_literal(Html *html, const char *markup, ...)
{
	va_list arguments;

	va_start(arguments, markup);
	for (const char *at = markup; *at; at++) {
		if (*at != '%' || *++at == '%')
			g_string_append_c(html->text, *at);
		else if (*at == 's')
			append_escaped(html->text, va_arg(arguments, const char *));
		else if (*at == 'u')
			g_string_append_printf(html->text, "%u", va_arg(arguments, unsigned));
		else
			g_assert_not_reached();
	}
	va_end(arguments);
}

char *html_join_assets(const char *suffix)
{
	GString *joined = g_string_new(NULL);

	for (const Asset *asset = asset_table; asset->name; asset++) {
		if (g_str_has_prefix(asset->name, WEB) && g_str_has_suffix(asset->name, suffix))
			g_string_append(joined, asset->data);
	}
	return g_string_free(joined, FALSE);
}

void html_add_assets(Html *html, const char *suffix)
{
	g_autofree char *joined = html_join_assets(suffix);

	g_string_append(html->text, joined);
}

void html_add_data(Html *html, const char *name, const char *json)
{
	html_add(html, "<script type=\"application/json\" id=\"part-%s\">", name);
	/* It can occur only in a string, and without it nothing ends the element. */
	for (const char *at = json; *at; at++) {
		if (*at == '<')
			g_string_append(html->text, "\\u003c");
		else
			g_string_append_c(html->text, *at);
	}
	html_add(html, "</script>\n");
}

void html_add_copyable(Html *html, const char *caption, const char *text)
{
	html_add(html,
		 "<figure class=\"copyable\"><figcaption>%s</figcaption>"
		 "<pre tabindex=\"0\">%s</pre></figure>\n",
		 caption, text);
}

void html_add_time(Html *html, gint64 unix_time)
{
	g_autofree char *text = phrase_time(unix_time);

	html_add(html, "<span class=\"time\">%s UTC</span>", text);
}
