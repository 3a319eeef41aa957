#include "formats/archives/bundle_contents.h"

#include "base/error.h"
#include "base/json.h"

#include <limits.h>

#define SCHEMA 1
#define MOST_BYTES ((gint64)BUNDLE_MOST_GIB << 30)

static void member_free(void *data)
{
	BundleMember *member = data;

	g_free(member->path);
	g_free(member->sha256);
	g_free(member);
}

static int compare_paths(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
	return strcmp(a, b);
}

GTree *bundle_contents_new(void)
{
	return g_tree_new_full(compare_paths, NULL, NULL, member_free);
}

void bundle_contents_add(GTree *contents, const char *path, gint64 size, const char *sha256)
{
	BundleMember *member = g_new(BundleMember, 1);

	*member = (BundleMember){ g_strdup(path), size, g_strdup(sha256) };
	g_tree_replace(contents, member->path, member);
}

gint64 bundle_contents_size(GTree *contents)
{
	gint64 total = 0;

	/* Each is capped, so that the sum cannot overflow. */
	for (GTreeNode *node = g_tree_node_first(contents); node; node = g_tree_node_next(node))
		total += MIN(((const BundleMember *)g_tree_node_value(node))->size, MOST_BYTES + 1);
	return total;
}

gboolean bundle_path_is_safe(const char *path)
{
	if (!*path || strlen(path) > BUNDLE_LONGEST_PATH || !g_utf8_validate(path, -1, NULL))
		return FALSE;
	for (const char *c = path; *c; c = g_utf8_next_char(c)) {
		if (*c == '\\' || g_unichar_iscntrl(g_utf8_get_char(c)))
			return FALSE;
	}

	g_auto(GStrv) parts = g_strsplit(path, "/", -1);
	for (char **part = parts; *part; part++) {
		if (!**part || strlen(*part) > NAME_MAX || g_str_equal(*part, ".") ||
		    g_str_equal(*part, ".."))
			return FALSE;
	}
	return TRUE;
}

static gboolean refuse_path(const char *path, const char *problem, GError **error)
{
	g_autofree char *start = g_strndup(path, 200);
	g_autofree char *shown = g_strescape(start, NULL);

	return error_refuse(error, "the path '%s' %s", shown, problem);
}

static gboolean is_also_folder(GTree *contents, const char *path)
{
	g_autofree char *folder = g_strconcat(path, "/", NULL);
	GTreeNode *next = g_tree_lower_bound(contents, folder);

	return next && g_str_has_prefix(g_tree_node_key(next), folder);
}

gboolean bundle_contents_check(GTree *contents, GError **error)
{
	if (g_tree_nnodes(contents) > BUNDLE_MOST_FILES ||
	    bundle_contents_size(contents) > MOST_BYTES)
		return error_refuse(error, "a bundle may hold at most %d files and %d GiB",
				    BUNDLE_MOST_FILES, BUNDLE_MOST_GIB);
	for (GTreeNode *node = g_tree_node_first(contents); node; node = g_tree_node_next(node)) {
		const char *path = g_tree_node_key(node);

		if (!bundle_path_is_safe(path))
			return refuse_path(path, "is not a plain path inside the bundle", error);
		if (is_also_folder(contents, path))
			return refuse_path(path, "is both a file and a folder", error);
	}
	return TRUE;
}

char *bundle_contents_to_text(GTree *contents)
{
	GString *out = g_string_new("{\n  \"schema\": " G_STRINGIFY(SCHEMA) ",\n  \"files\": [");
	const char *separator = "";

	for (GTreeNode *node = g_tree_node_first(contents); node; node = g_tree_node_next(node)) {
		const BundleMember *member = g_tree_node_value(node);
		g_autoptr(json_t) json =
			json_pack("{s:s, s:I, s:s}", "path", member->path, "size",
				  (json_int_t)member->size, "sha256", member->sha256);
		g_autofree char *line = json_to_text(json, 0);

		g_string_append_printf(out, "%s\n    %s", separator, line);
		separator = ",";
	}
	return g_string_free(g_string_append(out, "\n  ]\n}\n"), FALSE);
}

static gboolean read_member(GTree *contents, json_t *json, GError **error)
{
	const char *path;
	const char *sha256;
	json_int_t size;

	if (json_unpack(json, "{s:s, s:I, s:s}", "path", &path, "size", &size, "sha256", &sha256) ||
	    size < 0)
		return error_refuse(error, "each file in " BUNDLE_CONTENTS
					   " must have a path, a size and a sha256");
	if (g_tree_lookup(contents, path))
		return refuse_path(path, "is listed twice", error);
	bundle_contents_add(contents, path, size, sha256);
	return TRUE;
}

GTree *bundle_contents_from_text(const char *text, size_t size, GError **error)
{
	g_autoptr(json_t) root = json_loadb(text, size, 0, NULL);
	g_autoptr(GTree) contents = bundle_contents_new();
	json_int_t schema = json_integer_value(json_object_get(root, "schema"));
	const json_t *files = json_object_get(root, "files");

	if (schema > SCHEMA) {
		error_refuse(error,
			     "its format is version %" JSON_INTEGER_FORMAT
			     ", and this lastgood reads up to %d; use a newer one",
			     schema, SCHEMA);
		return NULL;
	}
	if (schema < 1 || !json_is_array(files)) {
		error_refuse(error, "its " BUNDLE_CONTENTS " is damaged; get another copy");
		return NULL;
	}
	for (size_t i = 0; i < json_array_size(files); i++) {
		if (!read_member(contents, json_array_get(files, i), error))
			return NULL;
	}
	return bundle_contents_check(contents, error) ? g_steal_pointer(&contents) : NULL;
}
