#include "formats/pins/conda.h"

#include "base/error.h"
#include "formats/environments/yaml_file.h"
#include "formats/pins/entry.h"
#include "formats/pins/requirements.h"

#include <yaml.h>

/* What may stand before an item on its line. */
#define BULLET "^[ \t]*-[ \t]+$"

/* The file as it was when it was parsed. */
typedef struct {
	Edit *edit;
	yaml_document_t document;
	GArray *lines; /* Span */
	yaml_node_t *dependencies;
	yaml_node_t *pip; /* the list, or NULL */
} Parsed;

static void parsed_clear(Parsed *parsed)
{
	yaml_document_delete(&parsed->document);
	g_clear_pointer(&parsed->lines, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parsed, parsed_clear)

static guint count_items(const yaml_node_t *list)
{
	return list ? (guint)(list->data.sequence.items.top - list->data.sequence.items.start) : 0;
}

static yaml_node_t *item_at(Parsed *parsed, const yaml_node_t *list, guint index)
{
	return yaml_document_get_node(&parsed->document, list->data.sequence.items.start[index]);
}

static yaml_node_t *find_list(Parsed *parsed, const yaml_node_t *map, const char *key)
{
	if (!map || map->type != YAML_MAPPING_NODE)
		return NULL;
	for (yaml_node_pair_t *pair = map->data.mapping.pairs.start;
	     pair < map->data.mapping.pairs.top; pair++) {
		yaml_node_t *name = yaml_document_get_node(&parsed->document, pair->key);
		yaml_node_t *value = yaml_document_get_node(&parsed->document, pair->value);

		if (g_strcmp0(yaml_text(name), key) == 0 && value->type == YAML_SEQUENCE_NODE)
			return value;
	}
	return NULL;
}

static gboolean parse(Parsed *parsed, Edit *edit, GError **error)
{
	yaml_parser_t parser;

	parsed->edit = edit;
	parsed->lines = edit_find(edit, "^.*", 0);
	yaml_parser_initialize(&parser);
	yaml_parser_set_input_string(&parser, (const guchar *)edit->text->str, edit->text->len);

	gboolean valid = yaml_parser_load(&parser, &parsed->document);
	if (!valid)
		error_refuse(error, "%s:%zu: not valid YAML: %s", edit->path,
			     parser.problem_mark.line + 1, parser.problem);
	yaml_parser_delete(&parser);
	if (!valid)
		return FALSE;

	parsed->dependencies =
		find_list(parsed, yaml_document_get_root_node(&parsed->document), "dependencies");
	for (guint i = 0; i < count_items(parsed->dependencies) && !parsed->pip; i++)
		parsed->pip = find_list(parsed, item_at(parsed, parsed->dependencies, i), "pip");
	return count_items(parsed->dependencies) > 0 ||
	       error_refuse(error, "%s lists no dependencies, as conda's environment.yml does",
			    edit->path);
}

/* libyaml counts characters. */
static gsize offset_of(const Parsed *parsed, yaml_mark_t mark)
{
	const char *text = parsed->edit->text->str;

	if (mark.line >= parsed->lines->len)
		return parsed->edit->text->len;

	Span line = g_array_index(parsed->lines, Span, mark.line);
	gsize offset = line.start;

	for (size_t i = 0; i < mark.column && offset < line.end; i++)
		offset = (gsize)(g_utf8_next_char(text + offset) - text);
	return offset;
}

/* What stands before an item, with which a new one can start too. NULL unless it has a line. */
static char *bullet_of(const Parsed *parsed, const yaml_node_t *item, GError **error)
{
	gsize start = offset_of(parsed, item->start_mark);
	g_autofree char *bullet =
		edit_copy(parsed->edit, (Span){ edit_line(parsed->edit, start).start, start });

	if (g_regex_match_simple(BULLET, bullet, G_REGEX_RAW, 0))
		return g_steal_pointer(&bullet);
	edit_refuse(
		parsed->edit, start, error,
		"this list cannot be edited safely; give each item a line that starts with '- '");
	return NULL;
}

/* Of a scalar's text, which must be written just as it reads. */
static gboolean find_span(const Parsed *parsed, const yaml_node_t *item, Span *span, GError **error)
{
	g_autofree char *bullet = bullet_of(parsed, item, error);

	if (!bullet)
		return FALSE;
	span->start = offset_of(parsed, item->start_mark) +
		      (item->data.scalar.style != YAML_PLAIN_SCALAR_STYLE);
	span->end = span->start + strlen(yaml_text(item));
	return (span->end <= edit_line(parsed->edit, span->start).end &&
		g_str_has_prefix(parsed->edit->text->str + span->start, yaml_text(item))) ||
	       edit_refuse(parsed->edit, span->start, error,
			   "this cannot be edited safely; write it as plain text on one line");
}

/* Below the last item, or above it if that is a list itself. Gives its start, or 0 on error. */
static gsize add_item(Parsed *parsed, const yaml_node_t *list, const char *text, GError **error)
{
	const yaml_node_t *last = item_at(parsed, list, count_items(list) - 1);
	g_autofree char *bullet = bullet_of(parsed, last, error);
	gsize start = edit_line(parsed->edit, offset_of(parsed, last->start_mark)).start;
	Span span = { 0 };

	if (!bullet || (yaml_text(last) && !find_span(parsed, last, &span, error)))
		return 0;
	if (yaml_text(last))
		return edit_add_line(parsed->edit, span.start, "%s%s", bullet, text);
	edit_replace(parsed->edit, (Span){ start, start }, "%s%s\n", bullet, text);
	return start;
}

/* Sets `name_end` to where the name ends in "[CHANNEL::]NAME[=VERSION...]", if it is that
 * package's. */
static gboolean spec_names(const char *spec, const char *name, gsize *name_end)
{
	const char *channel_end = spec ? g_strrstr(spec, "::") : NULL;
	const char *start = channel_end ? channel_end + strlen("::") : spec;

	if (!spec || strcspn(start, " =<>!~[") != strlen(name))
		return FALSE;
	*name_end = (gsize)(start - spec) + strlen(name);
	return g_ascii_strncasecmp(start, name, strlen(name)) == 0;
}

static char *spec_of(const Package *package)
{
	return package->kind == KIND_PYTHON ? g_strconcat("python=", package->version, NULL)
					    : package_pin(package);
}

/* A line that conda-lock's selectors keep for another system. */
static gboolean is_for_another_system(const Edit *edit, Span span)
{
	g_autofree char *rest = edit_copy(edit, (Span){ span.end, edit_line(edit, span.end).end });

	return g_regex_match_simple("#.*\\[(win|osx|not linux|not unix)\\w*]\\s*$", rest,
				    G_REGEX_RAW, 0);
}

static gboolean pin_conda_package(Parsed *parsed, const Pin *pin, GError **error)
{
	const Package *package = pin->package;
	g_autofree char *spec = spec_of(package);
	gboolean named = FALSE;

	for (guint i = count_items(parsed->dependencies); i > 0; i--) {
		const yaml_node_t *item = item_at(parsed, parsed->dependencies, i - 1);
		gsize name_end;
		Span span;

		if (!spec_names(yaml_text(item), package->name, &name_end))
			continue;
		if (!find_span(parsed, item, &span, error))
			return FALSE;
		if (is_for_another_system(parsed->edit, span))
			continue;
		named = TRUE;
		if (pin->removes) {
			edit_comment_out(parsed->edit, span, pin);
			continue;
		}
		/* A channel that the file names stays, unless the pin has its own. */
		span.start += package->source ? 0 : name_end - strlen(package->name);
		edit_replace(parsed->edit, span, "%s", spec);
		edit_explain(parsed->edit, span.start, pin);
	}
	if (named || pin->removes)
		return TRUE;

	gsize start = add_item(parsed, parsed->dependencies, spec, error);
	if (start)
		edit_explain(parsed->edit, start, pin);
	return start > 0;
}

static gboolean names_pip(Parsed *parsed)
{
	gsize name_end;

	for (guint i = 0; i < count_items(parsed->dependencies); i++) {
		if (spec_names(yaml_text(item_at(parsed, parsed->dependencies, i)), "pip",
			       &name_end))
			return TRUE;
	}
	return FALSE;
}

static gboolean add_pip_package(Parsed *parsed, const Pin *pin, GError **error)
{
	Edit *edit = parsed->edit;
	g_autofree char *wanted = package_pin(pin->package);
	gboolean has_list = count_items(parsed->pip) > 0;
	gsize start = has_list ? add_item(parsed, parsed->pip, wanted, error)
			       : add_item(parsed, parsed->dependencies,
					  names_pip(parsed) ? "pip:" : "pip", error);

	if (!start)
		return FALSE;
	if (!has_list) {
		g_autofree char *indent = edit_indent(edit, start);
		int depth = (int)strspn(edit->text->str + start, " -");

		if (!names_pip(parsed))
			start = edit_add_line(edit, start, "%s- pip:", indent);
		start = edit_add_line(edit, start, "%*s  - %s", depth, "", wanted);
	}
	edit_explain(edit, start, pin);
	return TRUE;
}

static gboolean find_pip_entries(Parsed *parsed, const Pin *pin, GArray *entries, GError **error)
{
	for (guint i = 0; i < count_items(parsed->pip); i++) {
		const yaml_node_t *item = item_at(parsed, parsed->pip, i);
		const char *text = yaml_text(item) ? yaml_text(item) : "";
		g_autoptr(Requirement) requirement = requirement_parse(text, NULL);
		Span span = { offset_of(parsed, item->start_mark), 0 };

		if (!requirement &&
		    !requirements_check_other(parsed->edit, span.start, text, pin, error))
			return FALSE;
		if (!requirement || strcmp(requirement->name, pin->package->name) != 0)
			continue;
		if (!find_span(parsed, item, &span, error))
			return FALSE;
		if (!is_for_another_system(parsed->edit, span))
			entries_add(entries, pin->package, text, span, span);
	}
	return entries_keep_applying(entries, parsed->edit, pin, error);
}

static gboolean pin_pip_package(Parsed *parsed, const Pin *pin, GError **error)
{
	Edit *edit = parsed->edit;
	g_autoptr(GArray) entries = entries_new();

	if (!find_pip_entries(parsed, pin, entries, error))
		return FALSE;
	if (entries->len == 0)
		return pin->removes ? pin_conda_package(parsed, pin, error)
				    : add_pip_package(parsed, pin, error);
	if (pin->removes && entries->len == count_items(parsed->pip))
		return edit_refuse(edit, g_array_index(entries, PinEntry, 0).span.start, error,
				   "the pin removes %s, and so all of this list; remove it by hand",
				   pin->package->name);
	for (guint i = entries->len; i > 0; i--) {
		const PinEntry *entry = &g_array_index(entries, PinEntry, i - 1);

		if (pin->removes)
			edit_comment_out(edit, entry->span, pin);
		else if (entry_pin(edit, entry, pin, error))
			edit_explain(edit, entry->span.start, pin);
		else
			return FALSE;
	}
	return TRUE;
}

gboolean conda_file_pin(Edit *edit, const Pin *pin, GError **error)
{
	g_auto(Parsed) before = { 0 };
	g_auto(Parsed) after = { 0 };

	if (!parse(&before, edit, error))
		return FALSE;
	if (pin->package->kind == KIND_PYPI ? !pin_pip_package(&before, pin, error)
					    : !pin_conda_package(&before, pin, error))
		return FALSE;
	return parse(&after, edit, NULL) ||
	       error_refuse(error, "%s cannot be edited safely; add the pin by hand", edit->path);
}
