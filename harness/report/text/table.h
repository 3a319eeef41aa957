/* Columns of text for a terminal, each as wide as its widest field. */
#pragma once

#include "report/text/style.h"

#define TABLE_USUAL_GAP 2

typedef struct Table Table;

/* `headings` ends with NULL, and gives the number of columns. `gap` spaces part them. */
Table *table_new(const char *const *headings, guint gap);

/* Fills the rows from left to right. NULL is shown as "-", and a long text is cut off. */
void table_add(Table *table, Style style, const char *text);

/* Frees the table and gives its text, which the caller owns. */
char *table_finish(Table *table, gboolean colour);
