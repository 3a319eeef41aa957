#include "model/measurement.h"

#define LONGEST_SHOWN 60

Measurement *measurement_new(char *what, char *good, char *value, const char *unit)
{
	Measurement *measurement = g_new0(Measurement, 1);

	measurement->what = what;
	measurement->good = good;
	measurement->value = value;
	measurement->unit = g_strdup(unit);
	return measurement;
}

Measurement *measurement_copy(const Measurement *measurement)
{
	if (!measurement)
		return NULL;

	Measurement *copy =
		measurement_new(g_strdup(measurement->what), g_strdup(measurement->good),
				g_strdup(measurement->value), measurement->unit);

	copy->others = measurement->others;
	return copy;
}

void measurement_free(Measurement *measurement)
{
	if (!measurement)
		return;
	g_free(measurement->what);
	g_free(measurement->good);
	g_free(measurement->value);
	g_free(measurement->unit);
	g_free(measurement);
}

static char *show(const char *value, const char *unit)
{
	double number;

	if (!value)
		return g_strdup("absent");
	if (!number_from_text(value, &number)) {
		g_autofree char *start =
			g_utf8_substring(value, 0, MIN(g_utf8_strlen(value, -1), LONGEST_SHOWN));

		return g_strdup_printf("\"%s%s\"", start, value[strlen(start)] ? "..." : "");
	}
	if (g_strcmp0(unit, "bytes") == 0)
		return g_strdup_printf("%.1f MB", number / 1e6);
	return unit ? g_strdup_printf("%.2f %s", number, unit) : g_strdup(value);
}

char *measurement_to_text(const Measurement *measurement)
{
	g_autofree char *value = show(measurement->value, measurement->unit);
	g_autofree char *good = show(measurement->good, measurement->unit);
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%s: %s", measurement->what, value);
	if (measurement->good || !measurement->unit)
		g_string_append_printf(text, ", was %s", good);
	if (measurement->unit && measurement->good && measurement->value)
		g_string_append_printf(text, " (%.1f times)",
				       g_ascii_strtod(measurement->value, NULL) /
					       g_ascii_strtod(measurement->good, NULL));
	if (measurement->others > 0)
		g_string_append_printf(text, " (and %u more)", measurement->others);
	for (char *c = text->str; *c; c++)
		if (g_ascii_iscntrl(*c))
			*c = ' ';
	return g_string_free(text, FALSE);
}

gboolean signature_is_measured(const char *signature)
{
	static const char *const measured[] = { SIGNATURE_SLOWDOWN, SIGNATURE_MEMORY,
						SIGNATURE_CHANGED, SIGNATURE_UNREADABLE, NULL };

	return signature && g_strv_contains(measured, signature);
}
