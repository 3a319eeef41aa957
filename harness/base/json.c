#include "base/json.h"

json_t *json_text(const char *text)
{
	if (!text)
		return json_null();

	g_autofree char *valid = g_utf8_make_valid(text, -1);
	return json_string(valid);
}

void json_set_if_known(json_t *object, const char *key, const char *text)
{
	if (text)
		json_object_set_new(object, key, json_text(text));
}

void json_set_texts_if_known(json_t *object, const char *key, char **texts)
{
	if (texts)
		json_object_set_new(object, key, json_from_strv((const char *const *)texts));
}

json_t *json_from_strv(const char *const *strings)
{
	json_t *array = json_array();

	for (size_t i = 0; strings && strings[i]; i++)
		json_array_append_new(array, json_text(strings[i]));
	return array;
}

json_t *json_from_texts(const GPtrArray *texts)
{
	json_t *array = json_array();

	for (guint i = 0; texts && i < texts->len; i++)
		json_array_append_new(array, json_text(texts->pdata[i]));
	return array;
}

GStrv json_to_strv(const json_t *array)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	for (size_t i = 0; i < json_array_size(array); i++) {
		const char *text = json_string_value(json_array_get(array, i));

		if (text)
			g_strv_builder_add(builder, text);
	}
	return g_strv_builder_end(builder);
}

GStrv json_keys(const json_t *object)
{
	g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
	const char *key;
	json_t *value;

	json_object_foreach ((json_t *)object, key, value)
		g_strv_builder_add(keys, key);
	return g_strv_builder_end(keys);
}

const char *json_get_text(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

GStrv json_get_texts(const json_t *object, const char *key)
{
	const json_t *list = json_object_get(object, key);

	return json_array_size(list) > 0 ? json_to_strv(list) : NULL;
}

char *json_to_text(const json_t *json, size_t flags)
{
	/* Ten digits print 0.1 as 0.1, and are more than any measurement has. */
	char *text = json_dumps(json, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));

	return text ? text : g_strdup("");
}

json_t *json_time(gint64 unix_time)
{
	g_autoptr(GDateTime) time = unix_time ? g_date_time_new_from_unix_utc(unix_time) : NULL;
	g_autofree char *text = time ? g_date_time_format_iso8601(time) : NULL;

	return json_text(text);
}
