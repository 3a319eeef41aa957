#include "report/text/diff.h"

#include "report/phrase.h"
#include "report/text/style.h"

#define WIDEST_NAME_COLUMN 40

static const char *const layer_titles[KIND_COUNT] = {
	[KIND_PYTHON] = "Interpreter",      [KIND_PYPI] = "Python packages",
	[KIND_CONDA] = "Conda packages",    [KIND_VARIABLE] = "Variables",
	[KIND_ACCELERATOR] = "Accelerator", [KIND_HOST] = "Host",
	[KIND_DEB] = "System packages",     [KIND_BUILD] = "Build tools",
};

static const char *const weight_titles[] = {
	[WEIGHT_INTERPRETER] = "Interpreter", [WEIGHT_ACCELERATOR] = "Accelerator stack",
	[WEIGHT_VARIABLE] = "Variables",      [WEIGHT_MAJOR] = "Major version changes",
	[WEIGHT_DOWNGRADE] = "Downgrades",    [WEIGHT_REBUILD] = "Same version, different build",
};

typedef struct {
	GString *out;
	gboolean colour;
	const Comparison *comparison;
	const char *const *labels;
} Printer;

static const char *source_of(const Package *package)
{
	return package->source ? package->source : origin_name(package->origin);
}

/* Values may be empty or span lines, which quotes and escapes make visible. */
static char *describe_version(const Package *package)
{
	if (package->kind != KIND_VARIABLE)
		return g_strdup(*package->version ? package->version : source_of(package));

	g_autofree char *escaped = g_strescape(package->version, NULL);
	return g_strconcat("\"", escaped, "\"", NULL);
}

static void append_detail(const Printer *printer, const char *what, const char *from,
			  const char *to)
{
	if (from && to && !g_str_equal(from, to))
		say(printer, STYLE_DIM, "\n      %s: %s -> %s", what, from, to);
}

static void append_remark(const Printer *printer, const char *remark)
{
	say(printer, STYLE_WARNING, "  (%s)", remark);
}

/* A remark is for what the heading does not say already. */
static void append_step(const Printer *printer, const Change *change)
{
	const Package *from = change->from;
	const Package *to = change->to;
	Weight weight = change_weight(change);
	g_autofree char *old = describe_version(from);
	g_autofree char *new = describe_version(to);

	if (change_is_rebuild(change)) {
		say(printer, STYLE_PLAIN, "%s", new);
		if (weight != WEIGHT_REBUILD)
			append_remark(printer, "another build");
		append_detail(printer, "source", source_of(from), source_of(to));
		append_detail(printer, "build", from->build, to->build);
		append_detail(printer, "hash", from->hash, to->hash);
		return;
	}
	say(printer, STYLE_PLAIN, "%s -> %s", old, new);
	if (weight != WEIGHT_DOWNGRADE && change_is_downgrade(change))
		append_remark(printer, "downgrade");
	if (weight != WEIGHT_MAJOR && change_is_major(change))
		append_remark(printer, "major");
	if (from->kind != to->kind)
		append_remark(printer,
			      to->kind == KIND_CONDA ? "now from conda" : "was from conda");
}

static void append_change(const Printer *printer, const Change *change, guint width)
{
	const Package *subject = change_subject(change);
	GString *out = printer->out;

	if (!change->from)
		say(printer, STYLE_GOOD, "  + %s", subject->name);
	else if (!change->to)
		say(printer, STYLE_BAD, "  - %s", subject->name);
	else
		say(printer, STYLE_PLAIN, "  ~ %s", subject->name);
	style_pad(out, subject->name, width);
	g_string_append(out, "  ");

	if (change->from && change->to) {
		append_step(printer, change);
	} else {
		g_autofree char *version = describe_version(subject);

		say(printer, STYLE_PLAIN, "%s", version);
	}
	if (subject->kind == KIND_DEB && change_weight(change) != WEIGHT_ORDINARY)
		say(printer, STYLE_DIM, "  (system)");
	g_string_append_c(out, '\n');
}

static void append_title(const Printer *printer, const char *title)
{
	say(printer, STYLE_BOLD, "%s", title);
	g_string_append_c(printer->out, '\n');
}

static int sign_of(const Change *change)
{
	return !change->from ? 1 : !change->to ? 2 : 0;
}

/* What changed, then what was added, then what was removed; each in the manifest's order. */
static int compare_signs(const void *a, const void *b)
{
	return sign_of(*(Change *const *)a) - sign_of(*(Change *const *)b);
}

/* `kind` matters for WEIGHT_ORDINARY alone. */
static void append_group(const Printer *printer, Weight weight, PackageKind kind)
{
	const GPtrArray *changes = printer->comparison->changes;
	g_autoptr(GPtrArray) own = g_ptr_array_new();
	gboolean ordinary = weight == WEIGHT_ORDINARY;
	guint candidates = 0;
	guint width = 0;

	for (guint i = 0; i < changes->len; i++) {
		const Package *subject = change_subject(changes->pdata[i]);

		if (ordinary && subject->kind != kind)
			continue;
		candidates++;
		if (change_weight(changes->pdata[i]) != weight)
			continue;
		g_ptr_array_add(own, changes->pdata[i]);
		width = MAX(width, style_width(subject->name));
	}
	if (own->len == 0)
		return;

	g_ptr_array_sort(own, compare_signs);

	g_autofree char *title =
		g_strconcat(ordinary ? layer_titles[kind] : weight_titles[weight],
			    ordinary && candidates > own->len ? ", the rest" : "", NULL);
	append_title(printer, title);
	for (guint i = 0; i < own->len; i++)
		append_change(printer, own->pdata[i], MIN(width, WIDEST_NAME_COLUMN));
	g_string_append_c(printer->out, '\n');
}

static void append_conflict(const Printer *printer, const Conflict *conflict)
{
	const Requirement *requirement = conflict->requirement;
	gboolean is_new = conflict->side == SIDE_TO && !conflict->on_both;

	say(printer, is_new ? STYLE_BAD : STYLE_PLAIN, "  ! %s", conflict->package->name);
	say(printer, STYLE_PLAIN, " %s requires %s%s%s, but ", conflict->package->version,
	    requirement->name,
	    g_ascii_isalnum(*requirement->specifier) || *requirement->specifier == '*' ? " " : "",
	    requirement->specifier);
	if (conflict->found)
		say(printer, STYLE_PLAIN, "has %s\n", conflict->found->version);
	else
		g_string_append(printer->out, "it is missing\n");
}

static void append_conflicts(const Printer *printer, int side, gboolean on_both)
{
	const GPtrArray *conflicts = printer->comparison->conflicts;
	g_autofree char *title = g_strconcat("Broken requirements in ",
					     on_both ? "both" : printer->labels[side], NULL);
	guint count = 0;

	for (guint i = 0; i < conflicts->len; i++) {
		const Conflict *conflict = conflicts->pdata[i];

		if (conflict->side != side || conflict->on_both != on_both)
			continue;
		if (count++ == 0)
			append_title(printer, title);
		append_conflict(printer, conflict);
	}
	if (count > 0)
		g_string_append_c(printer->out, '\n');
}

static void append_open_changes(const Printer *printer)
{
	const GPtrArray *changes = printer->comparison->open_changes;
	guint width = 0;

	if (changes->len == 0)
		return;
	append_title(printer, "Unpinned");
	for (guint i = 0; i < changes->len; i++)
		width = MAX(width, style_width(((const OpenChange *)changes->pdata[i])->name));
	for (guint i = 0; i < changes->len; i++) {
		const OpenChange *change = changes->pdata[i];
		const char *from = change->sides[SIDE_FROM];
		const char *to = change->sides[SIDE_TO];

		say(printer, STYLE_PLAIN, "  ? %s", change->name);
		style_pad(printer->out, change->name, MIN(width, WIDEST_NAME_COLUMN));
		say(printer, STYLE_PLAIN, "  %s -> %s\n", from ? from : "not named",
		    to ? to : "not named");
	}
	g_string_append_c(printer->out, '\n');
}

/* Whether a difference could lie in what one of the two does not tell. */
static gboolean has_blind_spot(const Comparison *comparison)
{
	const Manifest *from = comparison->sides[SIDE_FROM];
	const Manifest *to = comparison->sides[SIDE_TO];

	return memcmp(from->recorded, to->recorded, sizeof(from->recorded)) != 0 || from->paste ||
	       to->paste || from->unpinned->len > 0 || to->unpinned->len > 0;
}

static void append_counts(GString *out, const Comparison *comparison)
{
	const GPtrArray *changes = comparison->changes;
	guint open = comparison->open_changes->len;
	guint added = 0;
	guint removed = 0;

	for (guint i = 0; i < changes->len; i++) {
		const Change *change = changes->pdata[i];

		added += !change->from;
		removed += !change->to;
	}
	if (changes->len + open == 0) {
		g_string_append(out, has_blind_spot(comparison)
					     ? "No differences in what both sides record.\n"
					     : "No differences.\n");
		return;
	}
	g_string_append_printf(out, "%u changed, %u added, %u removed",
			       changes->len - added - removed, added, removed);
	if (open > 0)
		g_string_append_printf(out, ", %u unpinned", open);
	g_string_append(out, ".\n");
}

static void append_paste(const Printer *printer, int side)
{
	if (!printer->comparison->sides[side]->paste)
		return;
	say(printer, STYLE_DIM,
	    "%s is a pasted log or version report, so it may not list every package.",
	    printer->labels[side]);
	g_string_append_c(printer->out, '\n');
}

static void append_not_compared(const Printer *printer, int side)
{
	const Manifest *const *sides = printer->comparison->sides;
	g_autoptr(GString) layers = g_string_new(NULL);

	for (PackageKind kind = 0; kind < KIND_COUNT; kind++) {
		if (sides[!side]->recorded[kind] && !sides[side]->recorded[kind])
			g_string_append_printf(layers, "%s%s", layers->len > 0 ? ", " : "",
					       layer_titles[kind]);
	}
	if (layers->len == 0)
		return;
	say(printer, STYLE_DIM, "Not compared, as %s does not record them: %s.",
	    printer->labels[side], g_string_ascii_down(layers)->str);
	g_string_append_c(printer->out, '\n');
}

static void append_unchecked(const Printer *printer)
{
	const Comparison *comparison = printer->comparison;
	const guint *unchecked = comparison->unchecked;
	g_autoptr(GString) what = g_string_new(NULL);

	for (int side = SIDE_FROM; side <= SIDE_TO; side++) {
		if (unchecked[side] == 0)
			continue;
		g_string_append(what, what->len > 0 ? " and " : "");
		if (comparison->checked[side] > 0)
			g_string_append_printf(what, "%u package%s of ", unchecked[side],
					       phrase_plural(unchecked[side]));
		g_string_append(what, printer->labels[side]);
	}
	if (what->len == 0)
		return;
	if (unchecked[SIDE_FROM] && unchecked[SIDE_TO] &&
	    comparison->checked[SIDE_FROM] + comparison->checked[SIDE_TO] == 0)
		g_string_assign(what, "either side");
	say(printer, STYLE_DIM, "Declared requirements are not known for %s%s.", what->str,
	    comparison->asked ? "" : "; add --requirements to look them up");
	g_string_append_c(printer->out, '\n');
}

char *diff_to_text(const Comparison *comparison, const char *const *labels, gboolean colour)
{
	const Printer printer = { g_string_new(NULL), colour, comparison, labels };

	for (Weight weight = 0; weight < WEIGHT_ORDINARY; weight++)
		append_group(&printer, weight, KIND_COUNT);
	append_conflicts(&printer, SIDE_TO, FALSE);
	append_conflicts(&printer, SIDE_FROM, FALSE);
	append_conflicts(&printer, SIDE_TO, TRUE);
	for (PackageKind kind = 0; kind < KIND_COUNT; kind++)
		append_group(&printer, WEIGHT_ORDINARY, kind);
	append_open_changes(&printer);

	append_counts(printer.out, comparison);
	append_paste(&printer, SIDE_FROM);
	append_paste(&printer, SIDE_TO);
	append_not_compared(&printer, SIDE_FROM);
	append_not_compared(&printer, SIDE_TO);
	if (comparison->changes->len > 0 || comparison->asked)
		append_unchecked(&printer);
	return g_string_free(printer.out, FALSE);
}
