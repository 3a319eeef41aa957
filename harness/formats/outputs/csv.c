#include "formats/outputs/readers.h"

#include "base/error.h"

#define LINES_THAT_TELL 20

typedef struct {
	const char *next;
	guint line;
	char separator;
} Cursor;

/* How many of the first lines have the character outside of quotes. */
static guint count_lines_with(const char *text, char wanted)
{
	gboolean quoted = FALSE;
	gboolean found = FALSE;
	guint count = 0;

	for (guint lines = 0; *text && lines < LINES_THAT_TELL; text++) {
		quoted ^= *text == '"';
		if (*text == wanted && !quoted && !found) {
			found = TRUE;
			count++;
		} else if (*text == '\n' && !quoted) {
			found = FALSE;
			lines++;
		}
	}
	return count;
}

/* The comma loses a tie, since it may be that of decimals. */
static char find_separator(const char *text)
{
	char best = ',';

	for (const char *other = "|;\t"; *other; other++) {
		if (count_lines_with(text, *other) >= MAX(count_lines_with(text, best), 1))
			best = *other;
	}
	return best;
}

static gboolean read_quoted(Cursor *cursor, GString *cell, GError **error)
{
	guint first_line = cursor->line;

	for (cursor->next++; *cursor->next; cursor->next++) {
		if (*cursor->next == '"' && *++cursor->next != '"')
			return TRUE;
		cursor->line += *cursor->next == '\n';
		g_string_append_c(cell, *cursor->next);
	}
	return error_refuse(error, "line %u: a quotation mark is never closed", first_line);
}

static void mend_decimal_comma(char *cell)
{
	g_autofree char *mended = g_strdelimit(g_strdup(cell), ",", '.');
	double number;

	if (number_from_text(mended, &number))
		g_strdelimit(cell, ",", '.');
}

static char *read_cell(Cursor *cursor, GError **error)
{
	const char ends[] = { cursor->separator, '\n', '\0' };
	g_autoptr(GString) cell = g_string_new(NULL);

	cursor->next += strspn(cursor->next, " ");
	if (*cursor->next == '"' && !read_quoted(cursor, cell, error))
		return NULL;

	size_t length = strcspn(cursor->next, ends);

	g_string_append_len(cell, cursor->next, (gssize)length);
	cursor->next += length;
	mend_decimal_comma(g_strstrip(cell->str));
	return g_strdup(cell->str);
}

/* Without the empty cells at its end. */
static GPtrArray *read_row(Cursor *cursor, GError **error)
{
	g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
	guint filled = 0;
	char end;

	do {
		char *cell = read_cell(cursor, error);

		if (!cell)
			return NULL;
		g_ptr_array_add(cells, cell);
		filled = *cell ? cells->len : filled;
		end = *cursor->next;
		cursor->next += end != '\0';
	} while (end == cursor->separator);
	cursor->line++;
	g_ptr_array_set_size(cells, (int)filled);
	return g_steal_pointer(&cells);
}

gboolean csv_read(Readout *readout, const char *text, GError **error)
{
	Cursor cursor = { text, 1, find_separator(text) };

	while (*cursor.next) {
		guint line = cursor.line;
		GPtrArray *cells = read_row(&cursor, error);

		if (!cells)
			return FALSE;
		if (cells->len == 0) {
			g_ptr_array_unref(cells);
			continue;
		}

		Row *row = readout_add_row(readout, "", g_strdup_printf("line %u", line));

		g_ptr_array_extend_and_steal(row->cells, cells);
		/* A title may stand above the header. */
		if (!readout->header || row->cells->len > readout->header->cells->len)
			readout->header = row;
	}
	return TRUE;
}
