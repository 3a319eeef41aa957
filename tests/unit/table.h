/* Tests that are written as tables. */
#pragma once

#include <glib.h>

static inline void add_row(const char *path, const char *label, const void *row,
			   GTestDataFunc function)
{
	g_autofree char *full = g_strconcat(path, "/", label, NULL);

	g_test_add_data_func(full, row, function);
}

/* Adds a test for each row of a table whose rows start with a label. */
#define ADD_TABLE(path, table, function)                       \
	for (size_t row = 0; row < G_N_ELEMENTS(table); row++) \
	add_row(path, (table)[row].label, &(table)[row], function)
