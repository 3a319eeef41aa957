/*
 * The parser does not tell where a value is written. So a likely place is found by a pattern, and
 * tried: a probe is put there, and the parser says in which list it ends up.
 */
#include "formats/pins/pyproject.h"

#include "base/error.h"
#include "base/text_decode.h"
#include "formats/pins/entry.h"
#include "formats/toml.h"

#define PROBE "lastgood probe"
#define STRING "#.*|(\"(?:[^\"\\\\\r\n]|\\\\.)*+\"|'[^'\r\n]*+')"

/* Where a list of requirements is. In a key, "*" stands for any. */
typedef struct {
	const char *table;
	const char *key;
} ListName;

static const ListName dependencies = { "project", "dependencies" };
static const ListName constraints = { "tool.uv", "constraint-dependencies" };
static const ListName build_constraints = { "tool.uv", "build-constraint-dependencies" };
static const ListName other_lists[] = {
	{ "project.optional-dependencies", "*" },
	{ "dependency-groups", "*" },
	{ "tool.uv", "dev-dependencies" },
	{ "tool.uv", "override-dependencies" },
};

static json_t *parse(const Edit *edit, const char *text, GError **error)
{
	g_autofree char *plain = text_decode(text, strlen(text), error);
	guint line = 0;
	json_t *root = plain ? toml_parse(plain, &line, error) : NULL;

	if (!root)
		g_prefix_error(error, "%s:%u: ", edit->path, MAX(line, 1));
	return root;
}

static json_t *find_table(json_t *root, const char *name)
{
	g_auto(GStrv) keys = g_strsplit(name, ".", -1);

	for (char **key = keys; *key; key++)
		root = json_object_get(root, *key);
	return root;
}

static void gather(json_t *items, json_t *root, ListName name)
{
	const char *key;
	json_t *list;

	json_object_foreach (find_table(root, name.table), key, list) {
		if (strcmp(name.key, "*") == 0 || strcmp(name.key, key) == 0)
			json_array_extend(items, list);
	}
}

/* The items of one list, or with NULL of all. The caller owns the result. */
static json_t *items_of(json_t *root, const ListName *only)
{
	json_t *items = json_array();

	gather(items, root, only ? *only : dependencies);
	if (!only)
		gather(items, root, constraints);
	for (size_t i = 0; !only && i < G_N_ELEMENTS(other_lists); i++)
		gather(items, root, other_lists[i]);
	return items;
}

/* Whether a string in place of the span, followed by `after`, would be an item of that list. */
static gboolean probe(const Edit *edit, Span span, const char *after, const ListName *list)
{
	g_autofree char *text = g_strdup_printf("%.*s\"" PROBE "\"%s%s", (int)span.start,
						edit->text->str, after, edit->text->str + span.end);
	g_autoptr(json_t) root = parse(edit, text, NULL);
	g_autoptr(json_t) items = items_of(root, list);
	g_auto(GStrv) texts = json_to_strv(items);

	return g_strv_contains((const char *const *)texts, PROBE);
}

/* An entry keeps the string as it is written, so that its escapes stay. */
static void add_entry(GArray *entries, const Edit *edit, const Pin *pin, Span quoted,
		      const ListName *list)
{
	Span inner = { quoted.start + 1, quoted.end - 1 };
	g_autofree char *written = edit_copy(edit, inner);
	g_autoptr(GString) meant = g_string_new(written);
	guint known = entries->len;

	g_string_replace(meant, "\\\"", "\"", 0);
	entries_add(entries, pin->package, meant->str, inner, quoted);
	if (entries->len == known)
		return;

	PinEntry *entry = &g_array_index(entries, PinEntry, known);
	g_free(entry->text);
	entry->text = g_steal_pointer(&written);
	if (!probe(edit, quoted, "", list))
		g_array_remove_index(entries, known);
}

static GArray *find_entries(const Edit *edit, json_t *root, const Pin *pin, const ListName *list,
			    GError **error)
{
	g_autoptr(GArray) strings = edit_find(edit, STRING, 1);
	g_autoptr(GArray) entries = entries_new();
	g_autoptr(GArray) expected = entries_new();
	g_autoptr(json_t) items = items_of(root, list);
	g_auto(GStrv) texts = json_to_strv(items);

	for (guint i = 0; i < strings->len; i++)
		add_entry(entries, edit, pin, g_array_index(strings, Span, i), list);
	for (char **text = texts; *text; text++)
		entries_add(expected, pin->package, *text, (Span){ 0 }, (Span){ 0 });
	if (entries->len == expected->len)
		return g_steal_pointer(&entries);
	error_refuse(error,
		     "%s: a requirement of %s cannot be edited as it is written; make it a plain "
		     "string on one line",
		     edit->path, pin->package->name);
	return NULL;
}

/* Gives the offset of the last match after which an item of the list can go, or 0. */
static gsize find_room(const Edit *edit, const char *pattern, const ListName *list)
{
	g_autoptr(GArray) places = edit_find(edit, pattern, 1);

	for (guint i = places->len; i > 0; i--) {
		gsize end = g_array_index(places, Span, i - 1).end;

		if (probe(edit, (Span){ end, end }, ",", list))
			return end;
	}
	return 0;
}

static void add_list(Edit *edit, const ListName *list)
{
	g_autofree char *header = g_strdup_printf("[%s]", list->table);
	g_autofree char *pattern = g_strdup_printf("^[ \t]*\\[[ \t]*\\Q%s\\E[ \t]*]", list->table);
	g_autoptr(GArray) headers = edit_find(edit, pattern, 0);

	if (headers->len == 0)
		edit_append_line(edit, "");
	edit_add_line(edit,
		      headers->len > 0 ? g_array_index(headers, Span, 0).start
				       : edit_append_line(edit, header),
		      "%s = [\n]", list->key);
}

/* On a line of its own at the end of the list, or else where the list starts. */
static gboolean add_item(Edit *edit, json_t *root, const ListName *list, const Pin *pin,
			 const char *item, GError **error)
{
	if (!json_object_get(find_table(root, list->table), list->key))
		add_list(edit, list);

	gsize below = find_room(edit, "([,[])[ \t]*(#.*)?$", list);
	gsize start = below ? 0 : find_room(edit, "(\\[)", list);

	if (below) {
		g_autofree char *indent = edit_indent(edit, below);
		gboolean opens = !strchr(
			"\"'{", edit->text->str[edit_line(edit, below).start + strlen(indent)]);

		start = edit_add_line(edit, below, "%s%s\"%s\",", indent, opens ? "    " : "",
				      item);
	} else if (start) {
		edit_replace(edit, (Span){ start, start }, "\"%s\"%s", item,
			     edit->text->str[start] == ']' ? "" : ", ");
	} else {
		return error_refuse(error,
				    "%s: found no safe place for the pin; add \"%s\" to %s in [%s]",
				    edit->path, item, list->key, list->table);
	}
	edit_explain(edit, start, pin);
	return TRUE;
}

/* TRUE if it had a line of its own, which is now a comment with its reason. */
static gboolean remove_entry(Edit *edit, const PinEntry *entry, const Pin *pin)
{
	Span line = edit_line(edit, entry->whole.start);
	g_autofree char *before = edit_copy(edit, (Span){ line.start, entry->whole.start });
	g_autofree char *after = edit_copy(edit, (Span){ entry->whole.end, line.end });
	gsize gap = strspn(after, " \t");

	if (!*g_strchug(before) &&
	    g_regex_match_simple("^\\s*,?\\s*(#|$)", after, G_REGEX_RAW, 0)) {
		edit_comment_out(edit, entry->whole, pin);
		return TRUE;
	}
	if (after[gap] == ',')
		gap += 1 + strspn(after + gap + 1, " \t");
	edit_replace(edit, (Span){ entry->whole.start, entry->whole.end + gap }, "%s", "");
	return FALSE;
}

static gboolean pin_entries(Edit *edit, const GArray *entries, const Pin *pin, GError **error)
{
	/* Those that share a line share a comment, which would move the earlier ones. */
	for (guint i = entries->len; i > 0; i--) {
		const PinEntry *entry = &g_array_index(entries, PinEntry, i - 1);
		gboolean is_first =
			i == 1 || entry[-1].span.start < edit_line(edit, entry->span.start).start;

		if (pin->removes && remove_entry(edit, entry, pin))
			continue;
		if (!pin->removes && !entry_pin(edit, entry, pin, error))
			return FALSE;
		if (is_first)
			edit_explain(edit, entry->whole.start, pin);
	}
	return TRUE;
}

static gboolean check_kind(const Edit *edit, json_t *root, const Pin *pin, GError **error)
{
	g_autofree char *wanted = package_pin(pin->package);
	json_t *project = json_object_get(root, "project");
	g_auto(GStrv) dynamic = json_to_strv(json_object_get(project, "dynamic"));

	if (find_table(root, "tool.poetry.dependencies") &&
	    !json_object_get(project, "dependencies"))
		return error_refuse(error, "%s has Poetry's own tables; run `poetry %s '%s'`",
				    edit->path, pin->removes ? "remove" : "add",
				    pin->removes ? pin->package->name : wanted);
	if (g_strv_contains((const char *const *)dynamic, "dependencies"))
		return error_refuse(error,
				    "%s has dynamic dependencies; give the file that lists them",
				    edit->path);
	return project || find_table(root, "tool.uv") || find_table(root, "dependency-groups") ||
	       error_refuse(error, "%s has no [project]; give the file that lists the requirements",
			    edit->path);
}

static gboolean check_result(const Edit *edit, GError **error)
{
	g_autoptr(json_t) root = parse(edit, edit->text->str, NULL);

	return root ||
	       error_refuse(error, "%s cannot be edited safely; add the pin by hand", edit->path);
}

gboolean pyproject_pin(Edit *edit, const Pin *pin, gboolean for_uv, GError **error)
{
	g_autoptr(json_t) root = parse(edit, edit->text->str, error);

	if (!root || !check_kind(edit, root, pin, error))
		return FALSE;

	g_autoptr(GArray) entries = find_entries(edit, root, pin, NULL, error);
	g_autofree char *item = package_pin(pin->package);
	const ListName *list =
		for_uv || !json_object_get(root, "project") ? &constraints : &dependencies;

	if (!entries || !entries_keep_applying(entries, edit, pin, error) ||
	    !pin_entries(edit, entries, pin, error))
		return FALSE;
	if (entries->len == 0 && !pin->removes && !add_item(edit, root, list, pin, item, error))
		return FALSE;
	return check_result(edit, error);
}

static gboolean constrain(Edit *edit, const Pin *pin, const ListName *list, const char *item,
			  GError **error)
{
	g_autoptr(json_t) root = parse(edit, edit->text->str, error);
	g_autoptr(GArray) entries = root ? find_entries(edit, root, pin, list, error) : NULL;

	if (!entries)
		return FALSE;
	entries_keep_applying(entries, edit, pin, NULL);
	if (entries->len > 0 ? !pin_entries(edit, entries, pin, error)
			     : !add_item(edit, root, list, pin, item, error))
		return FALSE;
	return check_result(edit, error);
}

gboolean pyproject_constrain(Edit *edit, const Pin *pin, const char *marker, GError **error)
{
	g_autofree char *wanted = package_pin(pin->package);
	g_autofree char *item = g_strconcat(wanted, " ; ", marker, NULL);

	return constrain(edit, pin, &constraints, item, error);
}

gboolean pyproject_constrain_builds(Edit *edit, const Pin *pin, GError **error)
{
	g_autofree char *item = package_pin(pin->package);

	g_ptr_array_add(edit->notes, g_strdup_printf("only uv reads %s there; for pip, pin it in "
						     "build-constraints.txt",
						     item));
	return constrain(edit, pin, &build_constraints, item, error);
}
