#include "model/hunk.h"

static void side_clear(HunkSide *side)
{
	g_free(side->text);
	g_strfreev(side->defines);
	g_strfreev(side->words);
}

static void hunk_free(void *data)
{
	Hunk *hunk = data;

	g_free(hunk->file);
	g_free(hunk->function);
	g_free(hunk->diff);
	side_clear(&hunk->removed);
	side_clear(&hunk->added);
	g_strfreev(hunk->scopes);
	g_free(hunk);
}

GPtrArray *hunk_list_new(void)
{
	return g_ptr_array_new_with_free_func(hunk_free);
}

GBytes *hunks_apply(const GPtrArray *hunks, const char *file, GBytes *before)
{
	gsize size;
	const char *bytes = g_bytes_get_data(before, &size);
	GString *text = g_string_new_len(bytes, (gssize)size);

	/* From the last, so that the offsets of the others still hold. */
	for (guint i = hunks->len; i-- > 0;) {
		const Hunk *hunk = hunks->pdata[i];

		if (!g_str_equal(hunk->file, file))
			continue;
		g_string_erase(text, (gssize)hunk->offset, (gssize)strlen(hunk->removed.text));
		g_string_insert(text, (gssize)hunk->offset, hunk->added.text);
	}
	return g_string_free_to_bytes(text);
}

static gboolean are_constants(char **words)
{
	static const char *const constants[] = { "True", "False", "None", "not", NULL };

	while (*words && g_strv_contains(constants, *words))
		words++;
	return !*words;
}

gboolean hunk_changes_only_values(const Hunk *hunk)
{
	return hunk->scopes[0] && !hunk->removed.defines[0] && !hunk->added.defines[0] &&
	       !hunk->is_whole && are_constants(hunk->removed.words) &&
	       are_constants(hunk->added.words);
}

gboolean hunk_undoes(const Hunk *hunk, const Hunk *earlier)
{
	return hunk->scopes[0] && g_strcmp0(hunk->removed.text, hunk->added.text) != 0 &&
	       g_strcmp0(hunk->removed.text, earlier->added.text) == 0 &&
	       g_strcmp0(hunk->added.text, earlier->removed.text) == 0 &&
	       g_str_equal(hunk->file, earlier->file);
}
