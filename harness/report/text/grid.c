#include "report/grid.h"
#include "report/clip.h"
#include "report/text/table.h"

#define GAP 3 /* wide, since a judgement may be two words */
#define LOG_LINES 8
#define LOG_COLUMNS 160

static const struct {
	const char *words, *one, *many;
	Style style;
} looks[] = {
	[JUDGEMENT_PASS] = { "pass", "passed", "passed", STYLE_GOOD },
	[JUDGEMENT_KNOWN_FAILURE] = { "known failure", "known failure", "known failures",
				      STYLE_WARNING },
	[JUDGEMENT_NEW_FAILURE] = { "new failure", "new failure", "new failures", STYLE_BAD },
	[JUDGEMENT_UNEXPECTED_PASS] = { "unexpected pass", "unexpected pass", "unexpected passes",
					STYLE_ACCENT },
	[JUDGEMENT_UNTESTABLE] = { "untestable", "untestable", "untestable", STYLE_DIM },
};

typedef struct {
	GString *out;
	gboolean colour;
	const Grid *grid;
} Printer;

const char *judgement_words(Judgement judgement)
{
	return looks[judgement].words;
}

static guint count_not_installed(const Grid *grid)
{
	guint count = 0;

	/* A list of runs has their counts alone. */
	for (guint i = 0; grid->lines && i < grid->lines->len; i++) {
		const GPtrArray *cells = ((const GridLine *)grid->lines->pdata[i])->cells;

		for (guint column = 0; column < cells->len; column++)
			count += cell_was_not_installed(cells->pdata[column]);
	}
	return count;
}

char *grid_summary(const Grid *grid)
{
	GString *summary = g_string_new(NULL);
	guint not_installed = count_not_installed(grid);

	for (Judgement each = 0; each < JUDGEMENT_COUNT; each++) {
		guint count =
			grid->counts[each] - (each == JUDGEMENT_UNTESTABLE ? not_installed : 0);

		if (count > 0)
			g_string_append_printf(summary, "%s%u %s", summary->len ? ", " : "", count,
					       count == 1 ? looks[each].one : looks[each].many);
	}
	if (not_installed > 0)
		g_string_append_printf(summary, "%s%u could not be installed here",
				       summary->len ? ", " : "", not_installed);
	return g_string_free(summary, FALSE);
}

static GStrv list_headings(const Grid *grid)
{
	g_autoptr(GStrvBuilder) headings = g_strv_builder_new();

	g_strv_builder_add_many(headings, "case", "target", NULL);
	if (grid->kind == RUN_BOUNDARIES)
		g_strv_builder_add(headings, "boundary");
	for (guint i = 0; i < grid->labels->len; i++)
		g_strv_builder_add(headings, grid->labels->pdata[i]);
	return g_strv_builder_end(headings);
}

static void add_line(Table *table, const Grid *grid, const GridLine *line)
{
	table_add(table, STYLE_PLAIN, line->name);
	table_add(table, STYLE_PLAIN, line->target);
	if (grid->kind == RUN_BOUNDARIES)
		table_add(table, STYLE_PLAIN, line->boundary);
	for (guint column = 0; column < line->cells->len; column++) {
		const Cell *cell = line->cells->pdata[column];

		if (cell_was_not_installed(cell))
			table_add(table, STYLE_DIM, "not installed");
		else if (cell)
			table_add(table, looks[cell->judgement].style,
				  looks[cell->judgement].words);
		else
			table_add(table, STYLE_DIM, "not run");
	}
}

static void print_table(const Printer *printer)
{
	const Grid *grid = printer->grid;
	g_auto(GStrv) headings = list_headings(grid);
	Table *table = table_new((const char *const *)headings, GAP);

	for (guint i = 0; i < grid->lines->len; i++)
		add_line(table, grid, grid->lines->pdata[i]);

	g_autofree char *text = table_finish(table, printer->colour);
	g_string_append(printer->out, text);
}

static void print_indented(const Printer *printer, Style style, const char *prefix,
			   const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);

	for (size_t i = 0; lines[i]; i++) {
		g_string_append(printer->out, "  ");
		say(printer, style, "%s%s", i == 0 ? prefix : "", lines[i]);
		g_string_append_c(printer->out, '\n');
	}
}

static void print_log_tail(const Printer *printer, const char *log)
{
	g_autofree char *trimmed = clip_log(log);
	g_auto(GStrv) lines = g_strsplit(trimmed, "\n", -1);
	guint count = g_strv_length(lines);

	for (guint i = count > LOG_LINES ? count - LOG_LINES : 0; i < count; i++) {
		if (g_utf8_strlen(lines[i], -1) > LOG_COLUMNS)
			g_strlcpy(g_utf8_offset_to_pointer(lines[i], LOG_COLUMNS - 3), "...", 4);
		print_indented(printer, STYLE_DIM, "| ", *lines[i] ? g_strchomp(lines[i]) : " ");
	}
}

static const char *cell_failure(const Cell *cell)
{
	const Outcome *outcome = cell->outcomes[SCRIPT_FAILING];

	return outcome && outcome->signature ? outcome_summary(outcome) : NULL;
}

static const char *cell_signature(const Cell *cell)
{
	return cell_failure(cell) ? cell->outcomes[SCRIPT_FAILING]->signature : NULL;
}

static gboolean same_finding(const Cell *a, const Cell *b)
{
	return a && b && a->judgement == b->judgement && g_strcmp0(a->detail, b->detail) == 0 &&
	       g_strcmp0(cell_signature(a), cell_signature(b)) == 0;
}

/* The environments of a line with the same finding as `column`; NULL unless it is their first. */
static char *list_places(const Grid *grid, const GridLine *line, guint column)
{
	g_autoptr(GString) places = g_string_new(NULL);

	for (guint i = 0; i < line->cells->len; i++) {
		if (!same_finding(line->cells->pdata[i], line->cells->pdata[column]))
			continue;
		if (i < column)
			return NULL;
		g_string_append_printf(places, "%s%s", i > column ? ", " : "",
				       (const char *)grid->labels->pdata[i]);
	}
	if (grid->kind == RUN_BOUNDARIES)
		return g_strdup_printf("at %s (%s)",
				       line->boundary ? line->boundary : "its boundary",
				       places->str);
	return g_strconcat("in ", places->str, NULL);
}

static void print_finding(const Printer *printer, const GridLine *line, guint column)
{
	const Cell *cell = line->cells->pdata[column];
	g_autofree char *places = list_places(printer->grid, line, column);
	GString *out = printer->out;

	if (!places)
		return;
	g_string_append_c(out, '\n');
	say(printer, STYLE_BOLD, "%s: ", line->name);
	say(printer, looks[cell->judgement].style, "%s", looks[cell->judgement].words);
	style_append(out, FALSE, STYLE_PLAIN, " %s, on %s\n", places, line->target);

	if (cell->judgement == JUDGEMENT_UNEXPECTED_PASS)
		print_indented(printer, STYLE_PLAIN, "",
			       printer->grid->kind == RUN_BOUNDARIES
				       ? "the case failed here when this boundary was recorded"
				       : "case.json expects a failure here; if the failure is "
					 "fixed, update case.json");
	if (cell->judgement != JUDGEMENT_UNTESTABLE)
		print_indented(printer, STYLE_PLAIN, "", cell_failure(cell));
	print_indented(printer, STYLE_PLAIN, "", cell->detail);
	if (cell->judgement == JUDGEMENT_KNOWN_FAILURE)
		print_indented(printer, STYLE_PLAIN, "Workaround: ", line->workaround);
	if (cell->judgement == JUDGEMENT_NEW_FAILURE && cell->outcomes[SCRIPT_FAILING])
		print_log_tail(printer, cell->outcomes[SCRIPT_FAILING]->log);
}

static void print_findings(const Printer *printer, Judgement judgement)
{
	for (guint i = 0; i < printer->grid->lines->len; i++) {
		const GridLine *line = printer->grid->lines->pdata[i];

		for (guint column = 0; column < line->cells->len; column++) {
			const Cell *cell = line->cells->pdata[column];

			if (cell && cell->judgement == judgement &&
			    (judgement != JUDGEMENT_PASS || cell->detail))
				print_finding(printer, line, column);
		}
	}
}

char *grid_to_text(const Grid *grid, gboolean colour)
{
	/* The worst comes last, where the eye is when the command ends. */
	static const Judgement order[] = {
		JUDGEMENT_PASS,        JUDGEMENT_KNOWN_FAILURE,
		JUDGEMENT_UNTESTABLE,  JUDGEMENT_UNEXPECTED_PASS,
		JUDGEMENT_NEW_FAILURE,
	};
	const Printer printer = { g_string_new(NULL), colour, grid };
	g_autofree char *summary = grid_summary(grid);

	print_table(&printer);
	for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
		print_findings(&printer, order[i]);

	g_string_append_c(printer.out, '\n');
	style_append(printer.out, colour, grid_is_as_expected(grid) ? STYLE_BOLD : STYLE_BAD,
		     "%s%s", summary, grid_count_judged(grid) ? "" : ": nothing could be judged");
	g_string_append_c(printer.out, '\n');
	return g_string_free(printer.out, FALSE);
}
