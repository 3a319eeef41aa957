#include "formats/pins/requirements.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text_find.h"
#include "formats/pins/entry.h"

#define CONTINUATION "\\\\(?:\r\n?|\n)"
/* All that is not a comment, with continued lines. Files that were joined may have marks inside. */
#define LOGICAL_LINE \
	"^(?:\xef\xbb\xbf|[ \t]|\xc2\xa0)*+(?:#.*|((?:" CONTINUATION "|(?![ \t]+#).)++))"
#define GAP "(?:[ \t]|" CONTINUATION ")"
#define HASH GAP "+--hash(?:=|" GAP "+)[^\\s\\\\]+"
#define INCLUSION "^(?:-[rc]|--requirement[= \t]|--constraint[= \t])\\s*[\"']?([^\"']+)"
#define LOCATION "^[-.~]|/|\\\\|\\$\\{|\\.(whl|zip|tar\\.gz)(\\[|$)"

enum {
	DEEPEST_INCLUSION = 8
};

static gboolean check_other(const Edit *edit, gsize offset, const char *line, const Pin *pin,
			    guint depth, GError **error);

/* Adds an entry for each line that names the package and applies. */
static gboolean scan(const Edit *edit, const Pin *pin, guint depth, GArray *entries, GError **error)
{
	g_autoptr(GArray) lines = edit_find(edit, LOGICAL_LINE, 1);

	for (guint i = 0; i < lines->len; i++) {
		Span whole = g_array_index(lines, Span, i);
		g_autofree char *raw = edit_copy(edit, whole);
		g_autofree char *head = text_replace("(?s)" GAP "+(--[a-z].*)?\\z", raw, "");
		g_autofree char *text = text_replace(CONTINUATION, head, "");
		g_autofree char *line = text_replace(CONTINUATION, raw, "");
		g_autoptr(Requirement) requirement = requirement_parse(text, NULL);
		gboolean is_archive =
			g_regex_match_simple("^\\S+\\.(whl|zip|tar\\.gz)$", text, 0, 0);

		if (requirement && (requirement->url || !is_archive))
			entries_add(entries, pin->package, text,
				    (Span){ whole.start, whole.start + strlen(head) }, whole);
		else if (*text && !g_regex_match_simple(LOCATION, text, G_REGEX_RAW, 0))
			return edit_refuse(edit, whole.start, error,
					   "this is no line of a requirements file; give one of "
					   "those, a pyproject.toml or an environment.yml");
		else if (!check_other(edit, whole.start, g_strchomp(line), pin, depth, error))
			return FALSE;
	}
	return TRUE;
}

/* One that cannot be read, such as a URL, is left to the installer. */
static gboolean check_included(const char *path, const Edit *parent, const Pin *pin, guint depth,
			       GError **error)
{
	g_autofree char *text =
		g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read_text(path, NULL) : NULL;
	g_autoptr(Edit) included = text ? edit_new(path, text, strlen(text), NULL) : NULL;
	g_autoptr(GArray) entries = entries_new();

	if (!included || depth > DEEPEST_INCLUSION)
		return TRUE;
	included->python = parent->python;
	if (!scan(included, pin, depth, entries, error))
		return FALSE;
	entries_keep_applying(entries, included, pin, NULL);
	for (guint i = 0; i < entries->len; i++) {
		const PinEntry *entry = &g_array_index(entries, PinEntry, i);

		if (pin->removes || !requirement_admits(entry->requirement, pin->package))
			return edit_refuse(included, entry->span.start, error,
					   "%s includes this, which rules the pin out; run "
					   "`lastgood pin` on %s first",
					   parent->path, path);
	}
	return TRUE;
}

static gboolean check_other(const Edit *edit, gsize offset, const char *line, const Pin *pin,
			    guint depth, GError **error)
{
	g_auto(GStrv) inclusion = g_regex_split_simple(INCLUSION, line, G_REGEX_RAW, 0);

	if (g_strv_length(inclusion) > 1) {
		g_autofree char *path = file_beside(edit->path, inclusion[1]);
		gboolean constrains = g_regex_match_simple("^--?c", line, G_REGEX_RAW, 0);

		return (pin->removes && constrains) ||
		       check_included(path, edit, pin, depth + 1, error);
	}
	return g_regex_match_simple("^-(?!e|-editable)", line, G_REGEX_RAW, 0) ||
	       entry_check_location(edit, offset, line, pin, error);
}

gboolean requirements_check_other(const Edit *edit, gsize offset, const char *line, const Pin *pin,
				  GError **error)
{
	return check_other(edit, offset, line, pin, 0, error);
}

gboolean requirements_need_hashes(const Edit *edit, const Pin *pin)
{
	g_autoptr(GArray) hashes =
		edit_find(edit, "^[^#\r\n]*(?<!\\S)--(hash[= \t]|require-hashes)", 0);
	g_autoptr(GArray) entries = entries_new();

	if (hashes->len == 0 || pin->removes || !scan(edit, pin, 0, entries, NULL) ||
	    !entries_keep_applying(entries, edit, pin, NULL))
		return FALSE;
	for (guint i = 0; i < entries->len; i++) {
		if (!entry_is_pinned(&g_array_index(entries, PinEntry, i), pin->package))
			return TRUE;
	}
	return entries->len == 0;
}

/* As pip-compile writes them. */
static void add_hashes(Edit *edit, gsize offset, const Pin *pin)
{
	for (char **hash = pin->hashes; hash && *hash; hash++)
		offset = edit_replace(edit, (Span){ offset, offset }, " \\\n    --hash=%s", *hash);
}

static void replace_hashes(Edit *edit, const PinEntry *entry, const Pin *pin)
{
	g_autoptr(GArray) old = edit_find(edit, HASH, 0);

	for (guint i = old->len; i > 0; i--) {
		Span hash = g_array_index(old, Span, i - 1);

		if (hash.start >= entry->span.end && hash.end <= entry->whole.end)
			edit_replace(edit, hash, "%s", "");
	}
	add_hashes(edit, entry->span.end, pin);
}

static void append_pin(Edit *edit, const Pin *pin)
{
	g_autofree char *wanted = package_pin(pin->package);
	g_autoptr(GArray) dangling = edit_find(edit, "\\\\(\r\n?|\n)?\\z", 0);

	/* A last line that ends in a backslash would swallow ours. */
	if (dangling->len > 0)
		edit_append_line(edit, "#");

	gsize start = edit_append_line(edit, wanted);
	add_hashes(edit, start + strlen(wanted), pin);
	edit_explain(edit, start, pin);
}

gboolean requirements_pin(Edit *edit, const Pin *pin, GError **error)
{
	g_autoptr(GArray) entries = entries_new();

	if (!scan(edit, pin, 0, entries, error) ||
	    !entries_keep_applying(entries, edit, pin, error))
		return FALSE;
	if (entries->len == 0 && !pin->removes)
		append_pin(edit, pin);

	/* From the last, so that the others stay where they are. */
	for (guint i = entries->len; i > 0; i--) {
		const PinEntry *entry = &g_array_index(entries, PinEntry, i - 1);

		if (pin->removes) {
			edit_comment_out(edit, entry->whole, pin);
			continue;
		}
		if (pin->hashes && !entry_is_pinned(entry, pin->package))
			replace_hashes(edit, entry, pin);
		if (!entry_pin(edit, entry, pin, error))
			return FALSE;
		edit_explain(edit, entry->span.start, pin);
	}
	return TRUE;
}
