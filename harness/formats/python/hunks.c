#include "formats/python/hunks.h"

#include "base/git/patch.h"
#include "base/text_order.h"
#include "formats/python/outline.h"

enum {
	LINES_AROUND = 2,
	WIDEST_GAP = 3, /* within a hunk */
	MOST_LINES_SHOWN = 200,
};

#define NAME_START G_CSET_a_2_z G_CSET_A_2_Z "_"
#define NAME_PART NAME_START G_CSET_DIGITS

/* The changed lines of a hunk on one side, as they are read. */
typedef struct {
	const Outline *outline;
	GHashTable *defines;
	GHashTable *words;
} Reading;

static GHashTable *set_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void reading_clear(Reading *reading)
{
	g_hash_table_unref(reading->defines);
	g_hash_table_unref(reading->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

static void add_names(GHashTable *names, const char *code, guint most)
{
	for (code = strpbrk(code, NAME_START); code && most-- > 0;
	     code = strpbrk(code, NAME_START)) {
		gsize length = strspn(code, NAME_PART);

		g_hash_table_add(names, g_strndup(code, length));
		code += length;
	}
}

static gboolean starts_with(const OutlineLine *line, const char *start)
{
	return strncmp(line->text + strspn(line->text, " \t"), start, strlen(start)) == 0;
}

/* Gives whether it is a definition that other modules may import. */
static gboolean read_definitions(Reading *reading, guint index, const char *code)
{
	const OutlineLine *line = outline_line(reading->outline, index);
	const OutlineLine *first = outline_line(reading->outline, line->statement);
	const char *after_name = code + strspn(code, NAME_PART " ");
	const char *imported = strstr(code, "import ");

	if (starts_with(first, "import ") || starts_with(first, "from "))
		add_names(reading->defines, imported ? imported + strlen("import ") : code,
			  G_MAXUINT);
	else if (line != first)
		return FALSE;
	else if (starts_with(line, "def ") || starts_with(line, "class "))
		add_names(reading->defines, strchrnul(code, ' '), 1);
	else if (*after_name == '=' || (*after_name == ':' && strchr(after_name, '=')))
		add_names(reading->defines, code, 1);
	return !g_ascii_isspace(*first->text) && !starts_with(first, "import ") &&
	       !starts_with(first, "from ");
}

static void read_lines(Hunk *hunk, GHashTable *scopes, Reading *reading, LineRange range)
{
	for (guint i = range.start; i < range.end; i++) {
		const OutlineLine *line = outline_line(reading->outline, i);
		g_autofree char *code = g_strstrip(g_strndup(line->text, line->size));
		const char *dot = line->function ? strrchr(line->function, '.') : NULL;

		if (line->is_inert)
			continue;
		if (!hunk->function && line->function && !hunk->is_whole)
			hunk->function = g_utf8_make_valid(line->function, -1);
		g_hash_table_add(scopes, g_strdup(dot              ? dot + 1
						  : line->function ? line->function
								   : ""));
		add_names(reading->words, code, G_MAXUINT);
		if (!line->is_local)
			hunk->exports |= read_definitions(reading, i, code);
	}
}

static GStrv list_lacking(GHashTable *own, GHashTable *other)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	g_auto(GStrv) all = text_sorted_keys(own);

	for (char **name = all; *name; name++) {
		if (!g_hash_table_contains(other, *name))
			g_strv_builder_add(names, *name);
	}
	return g_strv_builder_end(names);
}

static char *join_lines(const Outline *outline, LineRange range)
{
	GString *text = g_string_new(NULL);

	for (guint i = range.start; i < range.end; i++)
		g_string_append_len(text, outline_line(outline, i)->text,
				    (gssize)outline_line(outline, i)->size);
	return g_string_free(text, FALSE);
}

static void fill_side(HunkSide *side, const Reading *own, const Reading *other, LineRange range)
{
	side->text = join_lines(own->outline, range);
	side->defines = list_lacking(own->defines, other->defines);
	side->words = list_lacking(own->words, other->words);
}

static void show_lines(GString *diff, char sign, const Outline *outline, LineRange range)
{
	guint shown = MIN(range.end - range.start, MOST_LINES_SHOWN);

	for (guint i = range.start; i < range.start + shown; i++) {
		const char *text = outline_line(outline, i)->text;

		g_string_append_printf(diff, "%c%.*s\n", sign, (int)strcspn(text, "\r\n"), text);
	}
	if (range.start + shown < range.end)
		g_string_append_printf(diff, "%c... and %u more lines\n", sign,
				       range.end - range.start - shown);
}

/* As a unified diff. `edits` are one hunk's. */
static char *show_edits(const Outline *before, const Outline *after, const LineEdit *edits,
			guint count)
{
	const LineEdit *last = &edits[count - 1];
	guint above = MIN(edits->before.start, LINES_AROUND);
	guint below = MIN(before->lines->len - last->before.end, LINES_AROUND);
	guint at = edits->before.start - above;
	guint start_after = edits->after.start - MIN(edits->after.start, above);
	g_autoptr(GString) diff = g_string_new(NULL);

	g_string_printf(diff, "@@ -%u,%u +%u,%u @@\n", at + 1, last->before.end + below - at,
			start_after + 1, last->after.end - edits->after.start + above + below);
	for (const LineEdit *edit = edits; edit <= last; at = edit++->before.end) {
		show_lines(diff, ' ', before, (LineRange){ at, edit->before.start });
		show_lines(diff, '-', before, edit->before);
		show_lines(diff, '+', after, edit->after);
	}
	show_lines(diff, ' ', before, (LineRange){ at, at + below });
	return g_utf8_make_valid(diff->str, -1);
}

/* A file that comes or goes defines its own name too. */
static void name_module(Reading *reading, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *name =
		g_path_get_basename(g_str_has_suffix(path, "/__init__.py") ? folder : path);

	add_names(reading->defines, name, 1);
	add_names(reading->words, name, 1);
}

static void fill_hunk(Hunk *hunk, const Outline *before, const Outline *after,
		      const LineEdit *edits, guint count)
{
	const LineRange removed = { edits->before.start, edits[count - 1].before.end };
	const LineRange added = { edits->after.start, edits[count - 1].after.end };
	g_auto(Reading) old = { before, set_new(), set_new() };
	g_auto(Reading) new = { after, set_new(), set_new() };
	g_autoptr(GHashTable) scopes = set_new();

	for (guint i = 0; i < count; i++) {
		read_lines(hunk, scopes, &old, edits[i].before);
		read_lines(hunk, scopes, &new, edits[i].after);
	}
	if (hunk->is_whole) {
		name_module(before->lines->len > 0 ? &old : &new, hunk->file);
		g_hash_table_add(scopes, g_strdup(""));
		hunk->exports = TRUE;
	}
	if (removed.start > 0) {
		const OutlineLine *above = outline_line(before, removed.start - 1);

		hunk->offset = (gsize)(above->text - outline_line(before, 0)->text) + above->size;
	}
	fill_side(&hunk->removed, &old, &new, removed);
	fill_side(&hunk->added, &new, &old, added);
	hunk->scopes = text_sorted_keys(scopes);
	hunk->diff = show_edits(before, after, edits, count);
}

static Hunk *add_hunk(GPtrArray *hunks, const char *path)
{
	Hunk *hunk = g_new0(Hunk, 1);

	hunk->file = g_strdup(path);
	g_ptr_array_add(hunks, hunk);
	return hunk;
}

/* Edits seldom work apart if they are in one signature, or close in one function or statement. */
static gboolean belong_together(const Outline *before, const LineEdit *edit, const LineEdit *next)
{
	/* Some unchanged line lies between any two edits. */
	const OutlineLine *first = outline_line(before, edit->before.end);
	const OutlineLine *last =
		outline_line(before, MIN(next->before.start, before->lines->len - 1));
	gboolean in_one_statement = last->statement < edit->before.end;

	if (next->before.start - edit->before.end > WIDEST_GAP)
		return in_one_statement && last->function && !last->is_local;
	return in_one_statement || (first->is_local && first->function == last->function);
}

static gsize indent_of(const OutlineLine *line)
{
	return strspn(line->text, " \t");
}

static gboolean opens_definition(const OutlineLine *line)
{
	return starts_with(line, "@") || starts_with(line, "def ") ||
	       starts_with(line, "async def ") || starts_with(line, "class ");
}

/* Where the first definition of the range ends, or else where that begins; or the range's end. */
static guint find_cut(const Outline *outline, LineRange range)
{
	const OutlineLine *above = NULL; /* the last statement that is as far out as any so far */

	for (guint i = range.start; i < range.end; i++) {
		const OutlineLine *line = outline_line(outline, i);

		if (line->statement != i || line->is_inert ||
		    (above && indent_of(line) > indent_of(above)))
			continue;
		if (above && !line->is_local && !starts_with(above, "@") &&
		    (opens_definition(line) || opens_definition(above)))
			return i;
		above = line;
	}
	return range.end;
}

/* Several definitions that come or go together are a hunk each. */
static void add_pieces(GPtrArray *hunks, const char *path, const Outline *before,
		       const Outline *after, LineEdit rest)
{
	gboolean both_have_several = find_cut(before, rest.before) < rest.before.end &&
				     find_cut(after, rest.after) < rest.after.end;

	while (rest.before.start < rest.before.end || rest.after.start < rest.after.end) {
		LineEdit piece = rest;

		if (!both_have_several) {
			piece.before.end = find_cut(before, rest.before);
			piece.after.end = find_cut(after, rest.after);
		}
		fill_hunk(add_hunk(hunks, path), before, after, &piece, 1);
		rest.before.start = piece.before.end;
		rest.after.start = piece.after.end;
	}
}

/* NULL if there is no such file, or it is not text. */
static char *text_of(GBytes *bytes)
{
	gsize size = 0;
	const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;

	if (!bytes || (size > 0 && memchr(data, '\0', size)))
		return NULL;
	return g_strndup(size > 0 ? data : "", size);
}

static void add_whole(Hunk *hunk, const Outline *old, const Outline *new, GBytes *before,
		      GBytes *after)
{
	const LineEdit all = { { 0, old->lines->len }, { 0, new->lines->len } };

	hunk->is_whole = TRUE;
	fill_hunk(hunk, old, new, &all, 1);
	if (!before)
		g_clear_pointer(&hunk->removed.text, g_free);
	if (!after)
		g_clear_pointer(&hunk->added.text, g_free);
	if (all.before.end + all.after.end > 0)
		return;
	g_free(hunk->diff);
	hunk->diff = g_strdup_printf("The file is %s.\n", !before ? "new"
							  : after ? "replaced"
								  : "removed");
}

gboolean hunks_add_file(GPtrArray *hunks, const char *path, GBytes *before, GBytes *after,
			GError **error)
{
	gboolean is_python = g_str_has_suffix(path, ".py");
	g_autofree char *old_text = text_of(before);
	g_autofree char *new_text = text_of(after);
	g_autoptr(Outline) old = outline_new(old_text ? old_text : "", is_python);
	g_autoptr(Outline) new = outline_new(new_text ? new_text : "", is_python);

	if (!old_text || !new_text) {
		add_whole(add_hunk(hunks, path), old, new, before, after);
		return TRUE;
	}

	g_autoptr(GArray) list = git_list_edits(old_text, new_text, error);
	const LineEdit *edits = list ? (const LineEdit *)(void *)list->data : NULL;

	for (guint first = 0, end = 1; list && end <= list->len; end++) {
		if (end < list->len && belong_together(old, &edits[end - 1], &edits[end]))
			continue;
		if (is_python && end - first == 1)
			add_pieces(hunks, path, old, new, edits[first]);
		else
			fill_hunk(add_hunk(hunks, path), old, new, edits + first, end - first);
		first = end;
	}
	return list != NULL;
}
