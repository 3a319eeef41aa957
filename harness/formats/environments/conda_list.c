#include "formats/environments/readers.h"

#include "formats/environments/conda_entry.h"
#include "formats/environments/rows.h"

#define HEADING "(?:# *)?Name +Version +Build\\b|# packages in environment |List of packages in "
#define URL_ROW "\\S+\\.(?:conda|tar\\.bz2#\\w+)(?:#\\S+)?$"
#define SPEC_ROW "(?:\\S+::)?[\\w.-]+=[^= ]+(?:=[^= ]+)?$"
#define TABLE_ROW "\\w[\\w.-]* +\\d\\S* +[\\w<][\\w.>]*(?: +\\S+)?$"

/* Without its heading too, as `conda list | grep jax` leaves it. */
gboolean conda_list_recognise(const char *text)
{
	if (rows_any(text, "^(?:" HEADING "|@EXPLICIT$|# \\$ conda create )"))
		return TRUE;
	/* A freeze file with one "=" missing is none of conda's. */
	return rows_first(text, "^(?:" URL_ROW "|" TABLE_ROW ")") ||
	       (rows_first(text, "^" SPEC_ROW) && rows_any(text, "^[^= ]+=[^= ]+=[^= ]+$") &&
		!strstr(text, "=="));
}

static gboolean is_heading(char **words)
{
	if (!words[1])
		return g_ascii_strcasecmp(words[0], "@EXPLICIT") == 0;
	return (g_str_equal(words[0], "List") && g_str_equal(words[1], "of")) ||
	       (g_str_equal(words[0], "Name") && g_str_equal(words[1], "Version"));
}

static gboolean read_row(Reading *reading, char **words, G_GNUC_UNUSED void *data, GError **error)
{
	guint count = g_strv_length(words);

	if (is_heading(words))
		return TRUE;
	if (count == 1 && strchr(words[0], '/') && !strstr(words[0], "::"))
		return conda_entry_add_url(reading, words[0], error);
	if (count == 1)
		return conda_entry_add_spec(reading, words[0], NULL, error);
	if (count != 3 && count != 4)
		return rows_refuse(reading, words, "NAME VERSION BUILD CHANNEL", error);

	/* conda leaves the column empty for its own channel. */
	const CondaEntry entry = { words[0], words[1], words[2], words[3] ? words[3] : "defaults",
				   NULL };
	return conda_entry_add(reading, &entry, error);
}

gboolean conda_list_read(Reading *reading, const char *text, GError **error)
{
	return rows_read(reading, text, read_row, NULL, error);
}

/* micromamba wraps the list in an object. */
static json_t *find_entries(json_t *root)
{
	return json_is_object(root) ? json_object_get(root, "packages") : root;
}

gboolean conda_list_recognise_json(json_t *root)
{
	return json_object_get(json_array_get(find_entries(root), 0), "build_string") != NULL;
}

gboolean conda_list_read_json(Reading *reading, json_t *root, GError **error)
{
	size_t i;
	json_t *json;

	json_array_foreach (find_entries(root), i, json) {
		const CondaEntry entry = {
			.name = json_get_text(json, "name"),
			.version = json_get_text(json, "version"),
			.build = json_get_text(json, "build_string"),
			.channel = json_get_text(json, "channel"),
			.sha256 = json_get_text(json, "sha256"),
		};

		reading->entry = json;
		if (!conda_entry_add(reading, &entry, error))
			return FALSE;
	}
	return TRUE;
}
