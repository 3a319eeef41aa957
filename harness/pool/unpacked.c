#include "pool/unpacked.h"

#include "base/file.h"
#include "base/lock.h"
#include "base/walk.h"

#include <stdio.h>

/* Not for ever: `uv run lastgood` holds uv's lock for as long as we live. */
enum {
	LOCK_ATTEMPTS = 100,
	LOCK_PAUSE_MS = 50,
};

char *unpacked_uv_cache(const Context *context)
{
	const char *chosen = g_getenv("UV_CACHE_DIR");

	return chosen && *chosen ? g_canonicalize_filename(chosen, NULL)
				 : g_build_filename(context->cache_dir, "uv", NULL);
}

void unpacked_list_wheels(const char *uv_cache, GPtrArray *folders)
{
	g_auto(GStrv) paths = walk_matches(uv_cache, "archive-v*/*");

	for (char **path = paths; *path; path++)
		g_ptr_array_add(folders, g_strdup(*path));
}

/* Newer releases of micromamba sort them into folders by channel. */
void unpacked_list_conda(const char *packages, GPtrArray *folders)
{
	g_auto(GStrv) paths = walk_matches(packages, "*");

	for (char **path = paths; *path; path++) {
		g_autofree char *index = g_build_filename(*path, "info", "index.json", NULL);

		if (g_file_test(index, G_FILE_TEST_EXISTS))
			g_ptr_array_add(folders, g_strdup(*path));
		else if (!g_file_test(*path, G_FILE_TEST_IS_SYMLINK))
			unpacked_list_conda(*path, folders);
	}
}

int unpacked_lock(const Context *context, const char *path)
{
	int fd = lock_try(path, NULL);

	for (int tried = 1; fd < 0 && tried < LOCK_ATTEMPTS; tried++) {
		if (!context_sleep(context, LOCK_PAUSE_MS, NULL))
			break;
		fd = lock_try(path, NULL);
	}
	return fd;
}

gboolean unpacked_discard(const char *path, GError **error)
{
	g_autofree char *aside = g_strconcat(path, ".discarded", NULL);

	if (!file_remove_tree(aside, error))
		return FALSE;
	/* A full disk may have no room for another name. */
	return file_remove_tree(rename(path, aside) == 0 ? aside : path, error);
}
