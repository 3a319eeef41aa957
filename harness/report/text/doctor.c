#include "report/text/doctor.h"

#include "report/text/style.h"

enum {
	STATUS_WIDTH = 9,
	NAME_WIDTH = 12,
};

static Style style_of(const char *status)
{
	if (g_str_equal(status, "ok"))
		return STYLE_GOOD;
	return g_str_equal(status, "warning") ? STYLE_WARNING : STYLE_BAD;
}

static void append_check(GString *out, gboolean colour, const json_t *check)
{
	const char *status = json_get_text(check, "status");
	const char *remedy = json_get_text(check, "remedy");

	style_append(out, colour, style_of(status), "%s", status);
	style_pad(out, status, STATUS_WIDTH);
	style_append(out, colour, STYLE_PLAIN, "%-*s%s\n", NAME_WIDTH, json_get_text(check, "name"),
		     json_get_text(check, "detail"));
	if (remedy)
		g_string_append_printf(out, "%*s%s\n", STATUS_WIDTH + NAME_WIDTH, "", remedy);
}

char *doctor_to_text(const json_t *findings, gboolean colour)
{
	const json_t *checks = json_object_get(findings, "checks");
	gboolean ready = json_is_true(json_object_get(findings, "ready"));
	GString *out = g_string_new(NULL);

	for (size_t i = 0; i < json_array_size(checks); i++)
		append_check(out, colour, json_array_get(checks, i));
	g_string_append(
		out,
		ready ? "\nReady to bisect.\n"
		      : "\nNo environment can be built until you fix what is marked missing.\n");
	return g_string_free(out, FALSE);
}
