#include "report/html/html.h"

static const struct {
	const char *text, *escaped;
} escapes[] = {
	{ "plain ünïcode → 100%s", "plain ünïcode → 100%s" },
	{ "<b>&\"'", "&#60;b&#62;&#38;&#34;&#39;" },
	{ "a\tb\nc\033[0m", "a\tb\nc\uFFFD[0m" },
	{ "\xe2<", "\uFFFD&#60;" },
	{ NULL, "" },
};

static void test_escape(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
		Html *html = html_new();

		html_add(html, "<p>%u%% %s</p>", 7U, escapes[i].text);

		g_autofree char *written = html_finish(html);
		g_autofree char *expected = g_strconcat("<p>7% ", escapes[i].escaped, "</p>", NULL);
		g_assert_cmpstr(written, ==, expected);
	}
}

static void test_data(void)
{
	Html *html = html_new();

	html_add_data(html, "a", "[\"</script><!--\"]");

	g_autofree char *written = html_finish(html);
	g_assert_cmpstr(written, ==,
			"<script type=\"application/json\" id=\"part-a\">"
			"[\"\\u003c/script>\\u003c!--\"]</script>\n");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/html/escape", test_escape);
	g_test_add_func("/html/data", test_data);
	return g_test_run();
}
