/* What --compare reads of one run: its standard output, or a file that it wrote, as values. */
#pragma once

#include <glib.h>

#define READOUT_STDOUT "stdout"
#define READOUT_LIMIT_MIB 4

/* A number agrees with good's if it is within `absolute + relative * |good's|` of it. */
typedef struct {
	double relative;
	double absolute;
} Tolerance;

/* Above what another order of summing does to float32. */
#define DEFAULT_TOLERANCE ((Tolerance){ 1e-5, 1e-12 })

/* A line of text, a row of a table, a field of JSON or an array. Its values are counted from 0. */
typedef struct {
	const char *kind; /* it is compared with the other run's row of this kind and occurrence */
	guint occurrence;
	char *place;        /* for people, such as "line 3" */
	char *line;         /* of text; else NULL */
	GPtrArray *cells;   /* the values that are texts, which may hold numbers */
	GArray *numbers;    /* the values after those, as doubles; or NULL */
	GArray *dimensions; /* guint, of an array, whose shape is also its first cell; or NULL */
} Row;

typedef struct {
	char *name;      /* as the user gave it */
	GBytes *content; /* that the rows were read from, to be stored; or NULL */
	GPtrArray *rows;
	GHashTable *by_kind; /* an array of Row */
	const Row *header;   /* names the columns of a table; or NULL */
} Readout;

Readout *readout_new(const char *name);
void readout_free(Readout *readout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Readout, readout_free)

/* An empty array that owns its readouts. */
GPtrArray *readout_list_new(void);

/* Each takes `place`, and lends the new row to be filled in. */
Row *readout_add_row(Readout *readout, const char *kind, char *place);
Row *readout_add_array(Readout *readout, char *place, const guint *dimensions, guint rank);

/* Adds a row for each line. Its words are its kind, so other lines may come and go around it. */
void readout_add_text(Readout *readout, const char *text);

guint readout_count(const Readout *readout, const char *kind);
/* The counterpart of another run's row, or NULL. */
const Row *readout_find(const Readout *readout, const Row *other);

/* Such as "loss in stdout, line 3". The caller owns it. */
char *readout_name_value(const Readout *readout, const Row *row, guint index);

guint row_count(const Row *row);
/* FALSE too if `row` has no such value. */
gboolean row_agrees(const Row *good, const Row *row, guint index, Tolerance tolerance);
/* Whether that value is NaN or infinite. */
gboolean row_is_non_finite(const Row *row, guint index);
/* NULL if it has no such value. The caller owns it. */
char *row_value(const Row *row, guint index);

/* A short text that reads back as the number. The caller owns it. */
char *number_to_text(double number);
/* Whether the text is one number and no more. NaN is one. */
gboolean number_from_text(const char *text, double *number);
