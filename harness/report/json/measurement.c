#include "report/json/measurement.h"

#include <math.h>

/* JSON has no NaN, so that stays a text. */
static json_t *value_to_json(const char *value)
{
	double number;

	return value && number_from_text(value, &number) && isfinite(number) ? json_real(number)
									     : json_text(value);
}

json_t *measurement_to_json(const Measurement *measurement)
{
	if (!measurement)
		return json_null();

	g_autofree char *text = measurement_to_text(measurement);

	return json_pack("{s:o, s:o, s:o, s:o, s:i, s:o}", "what", json_text(measurement->what),
			 "good", value_to_json(measurement->good), "value",
			 value_to_json(measurement->value), "unit", json_text(measurement->unit),
			 "others", measurement->others, "text", json_text(text));
}

static char *value_from_json(const json_t *json)
{
	return json_is_number(json) ? number_to_text(json_number_value(json))
				    : g_strdup(json_string_value(json));
}

Measurement *measurement_from_json(const json_t *json)
{
	if (!json_get_text(json, "what"))
		return NULL;

	Measurement *measurement = measurement_new(g_strdup(json_get_text(json, "what")),
						   value_from_json(json_object_get(json, "good")),
						   value_from_json(json_object_get(json, "value")),
						   json_get_text(json, "unit"));

	measurement->others = (guint)json_integer_value(json_object_get(json, "others"));
	return measurement;
}
