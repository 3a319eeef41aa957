#include "run/files/paths.h"

#include "capture/disk.h"

#include <stdlib.h>

char *path_resolve_links(const char *path)
{
	char *real = realpath(path, NULL);
	if (real)
		return real;

	g_autofree char *above = g_path_get_dirname(path);
	g_autofree char *name = g_path_get_basename(path);
	g_autofree char *real_above = path_resolve_links(above);

	return g_build_filename(real_above, name, NULL);
}

char *path_nearest_existing(const char *path)
{
	g_autofree char *above = g_path_get_dirname(path);

	if (g_file_test(path, G_FILE_TEST_EXISTS) || g_str_equal(above, path))
		return g_strdup(path);
	return path_nearest_existing(above);
}

gboolean path_is_environment(const char *folder)
{
	return disk_has(folder, "pyvenv.cfg") || disk_has(folder, "conda-meta");
}
