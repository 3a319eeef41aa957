#include "formats/outputs/output_file.h"

#include "base/error.h"
#include "formats/outputs/readers.h"

static gboolean ends_in(const char *name, const char *endings)
{
	g_autofree char *pattern = g_strdup_printf("\\.(%s)$", endings);

	return g_regex_match_simple(pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

gboolean output_is_binary(const char *name)
{
	return ends_in(name, "npy|npz");
}

static gboolean read_rows(Readout *readout, GError **error)
{
	if (ends_in(readout->name, "npy"))
		return npy_read(readout, readout->content, error);
	if (ends_in(readout->name, "npz"))
		return npz_read(readout, readout->content, error);

	gsize size;
	const char *bytes = g_bytes_get_data(readout->content, &size);
	g_autofree char *text = g_utf8_make_valid(size ? bytes : "", (gssize)size);

	if (ends_in(readout->name, "json|jsonl|ndjson"))
		return json_values_read(readout, text, error);
	if (ends_in(readout->name, "csv|tsv"))
		return csv_read(readout, text, error);
	readout_add_text(readout, text);
	return TRUE;
}

Readout *output_read(const char *name, GBytes *content, GError **error)
{
	g_autoptr(Readout) readout = readout_new(name);

	readout->content = g_bytes_ref(content);
	return read_rows(readout, error) ? g_steal_pointer(&readout) : NULL;
}

json_t *outputs_to_json(const GPtrArray *readouts)
{
	json_t *list = json_array();

	for (guint i = 0; i < readouts->len; i++) {
		const Readout *readout = readouts->pdata[i];
		gsize size;
		const guchar *bytes = g_bytes_get_data(readout->content, &size);
		g_autofree char *encoded = g_base64_encode(bytes, size);

		json_array_append_new(list, json_pack("{s:o, s:s}", "name",
						      json_text(readout->name), "base64", encoded));
	}
	return list;
}

gboolean outputs_from_json(const json_t *json, GPtrArray **readouts, GError **error)
{
	*readouts = json_is_array(json) ? readout_list_new() : NULL;
	for (size_t i = 0; i < json_array_size(json); i++) {
		const char *name = json_get_text(json_array_get(json, i), "name");
		const char *encoded = json_get_text(json_array_get(json, i), "base64");
		gsize size;

		if (!name || !encoded)
			return error_refuse(error, "an output needs a 'name' and 'base64'");

		guchar *bytes = g_base64_decode(encoded, &size);
		g_autoptr(GBytes) content = g_bytes_new_take(bytes, size);
		Readout *readout = output_read(name, content, error);

		if (!readout)
			return FALSE;
		g_ptr_array_add(*readouts, readout);
	}
	return TRUE;
}
