#include "formats/pins/entry.h"

#include "model/marker.h"
#include "model/version.h"

#define FROM_ELSEWHERE \
	"this installs %s from a path or a URL, which the pin %s would replace; edit it by hand"

static void entry_clear(void *data)
{
	PinEntry *entry = data;

	g_free(entry->text);
	requirement_free(entry->requirement);
}

GArray *entries_new(void)
{
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(PinEntry));

	g_array_set_clear_func(entries, entry_clear);
	return entries;
}

void entries_add(GArray *entries, const Package *package, const char *text, Span span, Span whole)
{
	g_autoptr(Requirement) requirement = requirement_parse(text, NULL);

	if (!requirement || strcmp(requirement->name, package->name) != 0)
		return;

	const PinEntry entry = { span, whole, g_strdup(text), g_steal_pointer(&requirement) };
	g_array_append_val(entries, entry);
}

static gboolean applies(const Edit *edit, const Requirement *requirement)
{
	if (requirement->marker && !edit->python && marker_needs_python(requirement->marker))
		return TRUE;
	return requirement_applies(requirement, edit->python, NULL);
}

gboolean entries_keep_applying(GArray *entries, const Edit *edit, const Pin *pin, GError **error)
{
	if (entries->len == 0)
		return TRUE;

	gsize first = g_array_index(entries, PinEntry, 0).span.start;
	g_autofree char *wanted = package_pin(pin->package);

	for (guint i = entries->len; i > 0; i--) {
		if (!applies(edit, g_array_index(entries, PinEntry, i - 1).requirement))
			g_array_remove_index(entries, i - 1);
	}
	return entries->len > 0 || pin->removes ||
	       edit_refuse(edit, first, error,
			   "%s is named only for another Python or system than the bisection's; "
			   "add %s by hand, with a marker that keeps the two apart",
			   pin->package->name, wanted);
}

gboolean entry_is_pinned(const PinEntry *entry, const Package *pin)
{
	const char *specifier = entry->requirement->specifier;

	if (pin->source)
		return g_strcmp0(entry->requirement->url, pin->source) == 0;
	return g_str_has_prefix(specifier, "==") && version_is_valid(specifier + strlen("==")) &&
	       version_compare(specifier + strlen("=="), pin->version) == 0;
}

gboolean entry_pin(Edit *edit, const PinEntry *entry, const Pin *pin, GError **error)
{
	const Requirement *asked = entry->requirement;
	const Package *package = pin->package;
	g_autofree char *wanted = package_pin(package);

	if (entry_is_pinned(entry, package))
		return TRUE;
	if (asked->url && !package->source)
		return edit_refuse(edit, entry->span.start, error, FROM_ELSEWHERE, package->name,
				   wanted);
	if (!package->source && !g_str_has_prefix(asked->specifier, "==") &&
	    !requirement_admits(asked, package))
		edit_note(edit, entry->span.start,
			  "this asked for %s%s, so check that nothing needs more than %s",
			  asked->name, asked->specifier, wanted);

	/* The name with its extras, and the marker with the spaces before it. */
	g_auto(GStrv) kept = g_regex_split_simple(
		"^(\\s*[\\w.-]+(?:\\s*\\[[^]]*])?)(?:\\s*@\\s*\\S+|[^;]*?)(\\s*;.*|\\s*)$",
		entry->text, G_REGEX_RAW, 0);
	gboolean needs_space = package->source && *kept[2] == ';';

	edit_replace(edit, entry->span, "%s%s%s%s", kept[1], wanted + strlen(package->name),
		     needs_space ? " " : "", kept[2]);
	return TRUE;
}

gboolean entry_check_location(const Edit *edit, gsize offset, const char *location, const Pin *pin,
			      GError **error)
{
	g_autoptr(GString) pattern = g_string_new(pin->package->name);
	g_autofree char *wanted = package_pin(pin->package);

	g_string_replace(pattern, "-", "[-_.]+", 0);
	g_string_prepend(pattern, "(^|egg=|[/\\s])");
	g_string_append(pattern, "(-[0-9][^/]*$|\\.git\\b|[@&[]|/?$)");
	return !g_regex_match_simple(pattern->str, location, G_REGEX_RAW | G_REGEX_CASELESS, 0) ||
	       edit_refuse(edit, offset, error, FROM_ELSEWHERE, pin->package->name, wanted);
}
