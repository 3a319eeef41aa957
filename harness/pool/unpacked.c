#include "pool/unpacked.h"

#include "base/file.h"
#include "base/walk.h"
#include "tools/mamba.h"

#include <stdio.h>

/* The wheel format requires exactly one folder NAME-VERSION.dist-info at the top. */
char *unpacked_wheel_name(const char *folder)
{
	g_auto(GStrv) found = walk_matches(folder, "*-*.dist-info");

	if (g_strv_length(found) != 1)
		return NULL;

	g_autofree char *name = g_path_get_basename(found[0]);
	*strrchr(name, '-') = '\0'; /* the dash of "dist-info" */
	*strrchr(name, '-') = '\0';
	if (!g_regex_match_simple("^[a-z0-9]([a-z0-9._-]*[a-z0-9])?\\z", name,
				  G_REGEX_CASELESS | G_REGEX_RAW, 0))
		return NULL;
	return g_ascii_strdown(g_strdelimit(name, "._", '-'), -1);
}

typedef struct {
	const char *root;
	GPtrArray *folders;
} WheelList;

static gboolean note_wheel(const char *path, const struct stat *status, void *data)
{
	WheelList *list = data;

	if (!S_ISDIR(status->st_mode))
		return FALSE;

	g_autofree char *folder = g_build_filename(list->root, path, NULL);
	g_autofree char *name = unpacked_wheel_name(folder);
	if (name)
		g_ptr_array_add(list->folders, g_steal_pointer(&folder));
	return !name;
}

GPtrArray *unpacked_list_wheels(const char *uv_cache)
{
	WheelList list = { uv_cache, g_ptr_array_new_with_free_func(g_free) };

	walk_tree(uv_cache, note_wheel, &list);
	return list.folders;
}

/* Newer releases of micromamba sort the packages into folders by channel. */
static void add_conda_packages(const char *parent, GPtrArray *folders)
{
	g_auto(GStrv) paths = walk_matches(parent, "*");

	for (char **path = paths; *path; path++) {
		g_autofree char *index = g_build_filename(*path, "info", "index.json", NULL);

		if (g_file_test(index, G_FILE_TEST_EXISTS))
			g_ptr_array_add(folders, g_strdup(*path));
		else if (!g_file_test(*path, G_FILE_TEST_IS_SYMLINK))
			add_conda_packages(*path, folders);
	}
}

GPtrArray *unpacked_list_conda(const Context *context)
{
	g_autofree char *root = mamba_root(context);
	g_autofree char *packages = g_build_filename(root, "pkgs", NULL);
	GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);

	add_conda_packages(packages, folders);
	return folders;
}

gboolean unpacked_discard(const char *path, GError **error)
{
	g_autofree char *aside = g_strconcat(path, ".discarded", NULL);

	if (!file_remove_tree(aside, error))
		return FALSE;
	/* A full disk may have no room for another name. */
	return file_remove_tree(rename(path, aside) == 0 ? aside : path, error);
}
