#include "search/evidence/baseline.h"

typedef enum {
	VALUE_STEADY,
	VALUE_VARIES, /* but is always finite, so that a NaN still counts */
	VALUE_VARIES_WILDLY,
} ValueState;

/* What is known of one row of the first run. */
typedef struct {
	guint8 *values; /* ValueState; NULL while all are steady */
	gboolean width_varies;
} RowState;

struct Baseline {
	const Readout *first;
	Tolerance tolerance;
	RowState *rows;
	GHashTable *unsteady_kinds; /* of which some runs had more rows than others */
	gboolean kinds_vary;        /* some runs had a kind that others lacked */
};

typedef struct {
	const Baseline *baseline;
	const Readout *readout;
	gboolean numbers_only;
	Measurement *found;
} Comparison;

Baseline *baseline_new(const Readout *first, Tolerance tolerance)
{
	Baseline *baseline = g_new0(Baseline, 1);

	baseline->first = first;
	baseline->tolerance = tolerance;
	baseline->rows = g_new0(RowState, first->rows->len);
	baseline->unsteady_kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return baseline;
}

void baseline_free(Baseline *baseline)
{
	if (!baseline)
		return;
	for (guint i = 0; i < baseline->first->rows->len; i++)
		g_free(baseline->rows[i].values);
	g_free(baseline->rows);
	g_hash_table_unref(baseline->unsteady_kinds);
	g_free(baseline);
}

static ValueState state_of(const RowState *state, guint index)
{
	return state->values ? state->values[index] : VALUE_STEADY;
}

/* `other` is NULL where the repeat lacks the row. */
static void learn_row(const Baseline *baseline, RowState *state, const Row *row, const Row *other)
{
	state->width_varies |= !other || row_count(other) != row_count(row);
	for (guint i = 0; i < row_count(row); i++) {
		if (other && row_agrees(row, other, i, baseline->tolerance))
			continue;

		gboolean is_wild =
			!other || row_is_non_finite(row, i) || row_is_non_finite(other, i);

		if (!state->values)
			state->values = g_new0(guint8, row_count(row));
		state->values[i] =
			MAX(state->values[i], is_wild ? VALUE_VARIES_WILDLY : VALUE_VARIES);
	}
}

static void learn_missing_rows(Baseline *baseline, const Readout *one, const Readout *other)
{
	for (guint i = 0; i < one->rows->len; i++) {
		const Row *row = one->rows->pdata[i];

		if (readout_find(other, row))
			continue;
		g_hash_table_add(baseline->unsteady_kinds, g_strdup(row->kind));
		baseline->kinds_vary |= readout_count(other, row->kind) == 0;
	}
}

void baseline_learn(Baseline *baseline, const Readout *repeat)
{
	const Readout *first = baseline->first;

	for (guint i = 0; i < first->rows->len; i++)
		learn_row(baseline, &baseline->rows[i], first->rows->pdata[i],
			  readout_find(repeat, first->rows->pdata[i]));
	learn_missing_rows(baseline, first, repeat);
	learn_missing_rows(baseline, repeat, first);
}

/* Whether it is the first difference, which the caller is then to describe. */
static gboolean count_difference(const Comparison *comparison)
{
	if (comparison->found)
		comparison->found->others++;
	return comparison->found == NULL;
}

static gboolean is_number(const Row *row, guint index)
{
	g_autofree char *value = row_value(row, index);
	double number;

	return value && number_from_text(value, &number);
}

static gboolean differs_at(const Comparison *comparison, const RowState *state, const Row *good,
			   const Row *row, guint index)
{
	if (index >= row_count(good))
		return !state->width_varies;
	if (state_of(state, index) != VALUE_STEADY)
		return state_of(state, index) == VALUE_VARIES && row_is_non_finite(row, index);
	if (index >= row_count(row) && state->width_varies)
		return FALSE;
	return !row_agrees(good, row, index, comparison->baseline->tolerance);
}

static void compare_values(Comparison *comparison, const RowState *state, const Row *good,
			   const Row *row)
{
	for (guint i = 0; i < MAX(row_count(good), row_count(row)); i++) {
		if (!differs_at(comparison, state, good, row, i) ||
		    (comparison->numbers_only && !(is_number(good, i) && is_number(row, i))) ||
		    !count_difference(comparison))
			continue;

		char *what = i < row_count(row)
				     ? readout_name_value(comparison->readout, row, i)
				     : readout_name_value(comparison->baseline->first, good, i);

		comparison->found =
			measurement_new(what, row_value(good, i), row_value(row, i), NULL);
	}
}

static gboolean is_steady(const Baseline *baseline, const Row *row)
{
	return !g_hash_table_contains(baseline->unsteady_kinds, row->kind);
}

static gboolean is_new(const Baseline *baseline, const Row *row)
{
	if (readout_find(baseline->first, row) || !is_steady(baseline, row))
		return FALSE;
	return !baseline->kinds_vary || readout_count(baseline->first, row->kind) > 0;
}

static char *show_row(const Row *row)
{
	if (!row)
		return NULL;
	return row->line ? g_strdup(row->line) : row_value(row, 0);
}

/* Either may be NULL. */
static void note_row(Comparison *comparison, const Row *good, const Row *row)
{
	if (comparison->numbers_only || !count_difference(comparison))
		return;

	char *what = g_strdup_printf("%s in %s", row ? row->place : good->place,
				     comparison->readout->name);

	comparison->found = measurement_new(what, show_row(good), show_row(row), NULL);
}

static Measurement *compare(Comparison *comparison)
{
	const Baseline *baseline = comparison->baseline;
	const GPtrArray *rows = comparison->readout->rows;
	g_autoptr(GPtrArray) lost = g_ptr_array_new();
	g_autoptr(GPtrArray) added = g_ptr_array_new();

	for (guint i = 0; i < baseline->first->rows->len; i++) {
		const Row *good = baseline->first->rows->pdata[i];
		const Row *row = readout_find(comparison->readout, good);

		if (row)
			compare_values(comparison, &baseline->rows[i], good, row);
		else if (is_steady(baseline, good))
			g_ptr_array_add(lost, (Row *)good);
	}
	for (guint i = 0; i < rows->len; i++) {
		if (is_new(baseline, rows->pdata[i]))
			g_ptr_array_add(added, rows->pdata[i]);
	}

	/* A line whose words changed is one that is lost and one that is added. */
	guint paired = 0;
	for (guint i = 0; i < lost->len; i++) {
		const Row *good = lost->pdata[i];

		note_row(comparison, good,
			 good->line && paired < added->len ? added->pdata[paired++] : NULL);
	}
	for (guint i = paired; i < added->len; i++)
		note_row(comparison, NULL, added->pdata[i]);
	return comparison->found;
}

Measurement *baseline_compare(const Baseline *baseline, const Readout *readout)
{
	return compare(&(Comparison){ .baseline = baseline, .readout = readout });
}

Measurement *baseline_compare_numbers(const Baseline *baseline, const Readout *readout)
{
	return compare(
		&(Comparison){ .baseline = baseline, .readout = readout, .numbers_only = TRUE });
}

void baseline_count(const Baseline *baseline, Variation *variation)
{
	for (guint i = 0; i < baseline->first->rows->len; i++) {
		const Row *row = baseline->first->rows->pdata[i];
		const RowState *state = &baseline->rows[i];

		for (guint j = 0; j < MAX(row_count(row), 1); j++) {
			gboolean varies = row_count(row) ? state_of(state, j) != VALUE_STEADY
							 : state->width_varies;

			variation->steady += !varies;
			variation->varying += varies;
			if (varies && !variation->example)
				variation->example = readout_name_value(baseline->first, row, j);
		}
	}
}
