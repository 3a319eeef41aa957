#include "model/readout.h"

#include <float.h>
#include <math.h>

#define DIGITS "0123456789"
/* Stands for a value in the kind of a line. */
#define VALUE_MARK "\x01"

static void row_free(void *data)
{
	Row *row = data;

	g_free(row->place);
	g_free(row->line);
	g_ptr_array_unref(row->cells);
	g_clear_pointer(&row->numbers, g_array_unref);
	g_clear_pointer(&row->dimensions, g_array_unref);
	g_free(row);
}

Readout *readout_new(const char *name)
{
	Readout *readout = g_new0(Readout, 1);

	readout->name = g_strdup(name);
	readout->rows = g_ptr_array_new_with_free_func(row_free);
	readout->by_kind = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						 (GDestroyNotify)g_ptr_array_unref);
	return readout;
}

void readout_free(Readout *readout)
{
	if (!readout)
		return;
	g_free(readout->name);
	g_bytes_unref(readout->content);
	g_ptr_array_unref(readout->rows);
	g_hash_table_unref(readout->by_kind);
	g_free(readout);
}

GPtrArray *readout_list_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)readout_free);
}

Row *readout_add_row(Readout *readout, const char *kind, char *place)
{
	Row *row = g_new0(Row, 1);
	void *key;
	void *alike;

	if (!g_hash_table_lookup_extended(readout->by_kind, kind, &key, &alike)) {
		key = g_strdup(kind);
		alike = g_ptr_array_new();
		g_hash_table_insert(readout->by_kind, key, alike);
	}
	row->kind = key;
	row->occurrence = ((GPtrArray *)alike)->len;
	row->place = place;
	row->cells = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(alike, row);
	g_ptr_array_add(readout->rows, row);
	return row;
}

Row *readout_add_array(Readout *readout, char *place, const guint *dimensions, guint rank)
{
	Row *row = readout_add_row(readout, place, place);
	GString *shape = g_string_new("(");

	for (guint i = 0; i < rank; i++)
		g_string_append_printf(shape, "%s%u", i ? ", " : "", dimensions[i]);
	g_ptr_array_add(row->cells, g_string_free(g_string_append_c(shape, ')'), FALSE));
	row->numbers = g_array_new(FALSE, FALSE, sizeof(double));
	row->dimensions = g_array_new(FALSE, FALSE, sizeof(guint));
	g_array_append_vals(row->dimensions, dimensions, rank);
	return row;
}

static gboolean is_word_part(char c)
{
	return c && (g_ascii_isalnum(c) || c & 0x80 || strchr("_.+-/", c));
}

/* Numbers, and what may be made up anew by each run: IDs and paths. */
static gboolean is_value(const char *word)
{
	char *end;

	g_ascii_strtod(word, &end);
	return strpbrk(word, DIGITS "/") || (end > word && !is_word_part(end[*end == '.']));
}

static void add_line(Readout *readout, const char *line, guint number)
{
	g_autoptr(GPtrArray) cells = g_ptr_array_new();
	g_autoptr(GString) kind = g_string_new(NULL);

	for (const char *start = line, *end; *start; start = end) {
		for (end = start + 1; is_word_part(*start) && is_word_part(*end);)
			end++;
		if (g_ascii_isspace(*start) || *start == *VALUE_MARK)
			continue;

		g_autofree char *word = g_strndup(start, (gsize)(end - start));
		gboolean counts = is_value(word);

		g_string_append_printf(kind, " %s", counts ? VALUE_MARK : word);
		if (counts)
			g_ptr_array_add(cells, g_steal_pointer(&word));
	}

	Row *row = readout_add_row(readout, kind->str, g_strdup_printf("line %u", number));

	row->line = g_strdup(line);
	g_ptr_array_extend(row->cells, cells, NULL, NULL);
}

void readout_add_text(Readout *readout, const char *text)
{
	for (guint number = 1; *text; number++) {
		size_t length = strcspn(text, "\n");
		g_autofree char *line = g_strchomp(g_strndup(text, length));
		/* A progress bar draws over its line, as often as time allows. */
		const char *redrawn = strrchr(line, '\r');

		if (*line)
			add_line(readout, redrawn ? redrawn + 1 : line, number);
		text += length + (text[length] == '\n');
	}
}

guint readout_count(const Readout *readout, const char *kind)
{
	const GPtrArray *alike = g_hash_table_lookup(readout->by_kind, kind);

	return alike ? alike->len : 0;
}

const Row *readout_find(const Readout *readout, const Row *other)
{
	const GPtrArray *alike = g_hash_table_lookup(readout->by_kind, other->kind);

	return alike && other->occurrence < alike->len ? alike->pdata[other->occurrence] : NULL;
}

/* The last word before that value of a line, or NULL. */
static char *find_word_before(const Row *row, guint index)
{
	const char *word = NULL;

	for (const char *space = strchr(row->kind, ' '); space; space = strchr(space + 1, ' ')) {
		if (space[1] == *VALUE_MARK && index-- == 0)
			break;
		if (g_ascii_isalpha(space[1]))
			word = space + 1;
	}
	return word ? g_strndup(word, strcspn(word, " ")) : NULL;
}

static char *name_element(const Row *row, guint index)
{
	g_autoptr(GString) position = g_string_new(NULL);

	if (index-- == 0)
		return g_strconcat("the shape of ", row->place, NULL);
	for (guint i = row->dimensions->len; i-- > 0;) {
		guint size = MAX(g_array_index(row->dimensions, guint, i), 1);
		g_autofree char *part = g_strdup_printf("[%u]", index % size);

		g_string_prepend(position, part);
		index /= size;
	}
	return g_strconcat(row->place, position->str, NULL);
}

char *readout_name_value(const Readout *readout, const Row *row, guint index)
{
	g_autofree char *label = NULL;

	if (row->dimensions) {
		label = name_element(row, index);
		return g_strdup_printf("%s in %s", label, readout->name);
	}
	if (row->line)
		label = find_word_before(row, index);
	else if (readout->header)
		label = row_value(readout->header, index);
	else
		return g_strdup_printf("%s in %s", row->place, readout->name);
	return g_strdup_printf("%s in %s, %s", label && *label ? label : "a value", readout->name,
			       row->place);
}

guint row_count(const Row *row)
{
	return row->cells->len + (row->numbers ? row->numbers->len : 0);
}

static double number_at(const Row *row, guint index)
{
	return g_array_index(row->numbers, double, index - row->cells->len);
}

static gboolean numbers_agree(double good, double other, Tolerance tolerance)
{
	if (!isfinite(good) || !isfinite(other))
		return good == other || (isnan(good) && isnan(other));
	return fabs(other - good) <= tolerance.absolute + tolerance.relative * fabs(good);
}

/* The length of a version such as 2.1.0rc1 at the start of the text, or 0. 1.234.567 is none. */
static size_t measure_version(const char *text)
{
	size_t major = strspn(text, DIGITS);
	size_t minor = major && text[major] == '.' ? strspn(text + major + 1, DIGITS) : 0;
	size_t length = major + 1 + minor;

	if (minor == 0 || minor == 3 || text[length] != '.' || !g_ascii_isdigit(text[length + 1]))
		return 0;
	while (g_ascii_isalnum(text[length]) || text[length] == '.' || text[length] == '+')
		length++;
	return length;
}

/* A script that prints the version of a package would otherwise blame its every release. */
static gboolean texts_agree(const char *good, const char *other, Tolerance tolerance)
{
	while (*good && *other) {
		char *good_end;
		char *other_end;
		double good_number = g_ascii_strtod(good, &good_end);
		double other_number = g_ascii_strtod(other, &other_end);

		if (measure_version(good) && measure_version(other)) {
			good += measure_version(good);
			other += measure_version(other);
		} else if (good_end > good && other_end > other && !g_ascii_isspace(*good)) {
			if (!numbers_agree(good_number, other_number, tolerance))
				return FALSE;
			good = good_end;
			other = other_end;
		} else if (*good++ != *other++) {
			return FALSE;
		}
	}
	return *good == *other;
}

gboolean row_agrees(const Row *good, const Row *row, guint index, Tolerance tolerance)
{
	if (index >= row_count(row))
		return FALSE;
	if (index >= good->cells->len && index >= row->cells->len)
		return numbers_agree(number_at(good, index), number_at(row, index), tolerance);

	g_autofree char *expected = row_value(good, index);
	g_autofree char *found = row_value(row, index);

	return strcmp(expected, found) == 0 || texts_agree(expected, found, tolerance);
}

gboolean row_is_non_finite(const Row *row, guint index)
{
	double number;

	if (index >= row->cells->len)
		return index < row_count(row) && !isfinite(number_at(row, index));

	/* An ID such as 12e45678 overflows, but is no infinity. */
	const char *cell = row->cells->pdata[index];
	return !strpbrk(cell, DIGITS) && number_from_text(cell, &number);
}

char *row_value(const Row *row, guint index)
{
	if (index < row->cells->len)
		return g_strdup(row->cells->pdata[index]);
	return index < row_count(row) ? number_to_text(number_at(row, index)) : NULL;
}

char *number_to_text(double number)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(text, sizeof(text), "%." G_STRINGIFY(DBL_DIG) "g", number);
	if (g_ascii_strtod(text, NULL) != number)
		g_ascii_dtostr(text, sizeof(text), number);
	return g_strdup(isnan(number) ? "nan" : text);
}

gboolean number_from_text(const char *text, double *number)
{
	char *end;

	*number = g_ascii_strtod(text, &end);
	return end > text && !*end;
}
