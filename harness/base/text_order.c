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

void texts_add_once(GPtrArray *texts, const char *text)
{
	if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
		g_ptr_array_add(texts, g_strdup(text));
}
