#include "workflow/bundle/gathering.h"

#include "base/error.h"
#include "base/file.h"
#include "base/secrets.h"
#include "base/text_decode.h"
#include "base/text_order.h"
#include "run/files/paths.h"
#include "run/files/sources.h"

enum {
	SEARCHED_BYTES = 16 << 20 /* of each file, for credentials */
};

gboolean path_is_script(const char *path)
{
	return g_regex_match_simple("\\.(py|ipynb|sh)\\z", path, G_REGEX_RAW, 0);
}

char *gathering_member(const Gathering *gathering, const char *path)
{
	return g_build_filename(gathering->destination, path_below(path, gathering->root), NULL);
}

static gboolean check_for_secrets(const Gathering *gathering, const char *path, GError **error)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
	const char *bytes = file ? g_mapped_file_get_contents(file) : NULL;

	if (!bytes)
		return TRUE; /* it is empty, or the writer will tell why it cannot be read */

	size_t size = MIN(g_mapped_file_get_length(file), SEARCHED_BYTES);
	g_autofree char *text = text_decode(bytes, size, NULL);
	guint line = text ? secrets_find(gathering->secrets, text, strlen(text))
			  : secrets_find(gathering->secrets, bytes, size);

	if (line > 0)
		error_refuse(error,
			     "%s:%u seems to hold a credential, and a bundle is made to be shared; "
			     "take it out",
			     path, line);
	return line == 0;
}

gboolean gathering_add_file(Gathering *gathering, const char *path, GError **error)
{
	g_autofree char *member = gathering_member(gathering, path);

	g_hash_table_add(gathering->taken, g_strdup(path));
	if (bundle_has(gathering->writer, member))
		return TRUE;
	bundle_add_file(gathering->writer, member, path);
	if (path_is_script(path))
		g_ptr_array_add(gathering->scripts, g_strdup(path));
	return check_for_secrets(gathering, path, error);
}

static gboolean is_earlier_bundle(const char *path)
{
	g_autoptr(BundleReader) reader =
		bundle_is_archive(path) ? bundle_reader_open(path, NULL) : NULL;

	return reader != NULL;
}

gboolean gathering_add_found(Gathering *gathering, const char *path, GError **error)
{
	g_autofree char *target = realpath(path, NULL);
	g_autofree char *root = realpath(gathering->root, NULL);

	if (target && root && path_below(target, root) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return is_earlier_bundle(path) || gathering_add_file(gathering, path, error);
	g_ptr_array_add(gathering->mentioned, g_strdup(path));
	return TRUE;
}

gboolean gathering_add_folder(Gathering *gathering, const char *folder, Take take, GError **error)
{
	g_autoptr(GDir) entries = path_is_environment(folder) ? NULL : g_dir_open(folder, 0, NULL);

	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		gboolean added = TRUE;

		if (*name == '.' || g_str_equal(name, "__pycache__"))
			continue;
		if (g_file_test(path, G_FILE_TEST_IS_DIR) &&
		    !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
			added = gathering_add_folder(gathering, path, take, error);
		else if (take == TAKE_ALL || path_is_script(path))
			added = gathering_add_found(gathering, path, error);
		if (!added)
			return FALSE;
	}
	return TRUE;
}

gboolean gathering_add_opened(Gathering *gathering, GError **error)
{
	g_auto(GStrv) paths = text_sorted_keys(gathering->opened);

	for (char **path = paths; *path; path++) {
		const char *relative = path_below(*path, gathering->root);

		if (!relative || !(source_is_code(*path) || path_is_script(*path)))
			g_ptr_array_add(gathering->mentioned, g_strdup(*path));
		else if (!gathering_add_found(gathering, *path, error))
			return FALSE;
	}
	return TRUE;
}

static const char *advise(const Gathering *gathering, const char *path)
{
	gboolean was_read = g_hash_table_contains(gathering->opened, path);

	if (path_below(path, gathering->root))
		return was_read ? "the runs read it, so add it with --include"
				: "add it with --include if the case reads it";
	return was_read ? "the runs read it, but it lies outside the case's folder"
			: "it lies outside the case's folder";
}

void gathering_finish(const Gathering *gathering)
{
	text_sort(gathering->mentioned);
	for (guint i = 0; i < gathering->mentioned->len; i++) {
		const char *path = gathering->mentioned->pdata[i];
		const char *relative = path_below(path, gathering->root);

		if ((i > 0 && g_str_equal(path, gathering->mentioned->pdata[i - 1])) ||
		    g_hash_table_contains(gathering->taken, path))
			continue;
		g_ptr_array_add(gathering->notes, g_strdup_printf("%s is not in the bundle; %s",
								  relative ? relative : path,
								  advise(gathering, path)));
	}
	g_ptr_array_set_size(gathering->mentioned, 0);
	g_ptr_array_set_size(gathering->scripts, 0);
}
