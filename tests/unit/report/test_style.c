#include "report/text/style.h"

static const struct style_case {
	const char *label, *text;
	gboolean colour;
	const char *written;
	guint width;
} style_cases[] = {
	{ "plain", "fail", FALSE, "fail", 4 },
	{ "colour", "fail", TRUE, "\033[31mfail\033[0m", 4 },
	{ "terminal-command", "\033[2J\r", FALSE, "\uFFFD[2J\uFFFD", 5 },
	{ "not-utf-8", "a\xff", FALSE, "a\uFFFD", 2 },
	{ "wide", "環境", FALSE, "環境", 4 },
	{ "combining", "e\u0301", FALSE, "e\u0301", 1 },
};

static void test_style(const void *data)
{
	const struct style_case *c = data;
	g_autoptr(GString) out = g_string_new(NULL);

	style_append(out, c->colour, STYLE_BAD, "%s", c->text);
	g_assert_cmpstr(out->str, ==, c->written);
	g_assert_cmpuint(style_width(c->text), ==, c->width);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(style_cases); i++) {
		g_autofree char *path = g_strconcat("/style/", style_cases[i].label, NULL);

		g_test_add_data_func(path, &style_cases[i], test_style);
	}
	return g_test_run();
}
