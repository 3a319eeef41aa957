#include "base/text_order.h"

#include <string.h>

int text_compare(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void text_sort(GPtrArray *texts)
{
	g_ptr_array_sort(texts, text_compare);
}

GStrv texts_to_sorted_strv(GPtrArray *texts)
{
	text_sort(texts);
	g_ptr_array_add(texts, NULL);
	return (GStrv)g_ptr_array_free(texts, FALSE);
}

GStrv text_sorted_keys(GHashTable *table)
{
	guint count;
	g_autofree char **keys = (char **)g_hash_table_get_keys_as_array(table, &count);

	qsort(keys, count, sizeof(*keys), text_compare);
	return g_strdupv(keys);
}

void texts_add_once(GPtrArray *texts, const char *text)
{
	if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
		g_ptr_array_add(texts, g_strdup(text));
}
