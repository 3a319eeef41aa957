#include "base/walk.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

/* Each folder is opened from its parent's descriptor, so no path can grow too long. */
static void walk_folder(int parent, const char *name, GString *path, Visitor visit, void *data)
{
	int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return;

	DIR *folder = fdopendir(fd);
	if (!folder) {
		close(fd);
		return;
	}

	gsize length = path->len;
	for (const struct dirent *entry; (entry = readdir(folder));) {
		struct stat status;

		if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
		    fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
			continue;
		g_string_append(g_string_truncate(path, length), entry->d_name);
		if (visit(path->str, &status, data) && S_ISDIR(status.st_mode))
			walk_folder(fd, entry->d_name, g_string_append_c(path, '/'), visit, data);
	}
	closedir(folder);
}

void walk_tree(const char *root, Visitor visit, void *data)
{
	g_autoptr(GString) path = g_string_new(NULL);

	walk_folder(AT_FDCWD, root, path, visit, data);
}

GStrv walk_matches(const char *folder, const char *pattern)
{
	g_autoptr(GString) whole = g_string_new(NULL);
	glob_t matches;

	for (const char *each = folder; *each; each++)
		g_string_append_printf(whole, strchr("*?[\\", *each) ? "\\%c" : "%c", *each);
	g_string_append_printf(whole, "/%s", pattern);
	if (glob(whole->str, 0, NULL, &matches) != 0)
		return g_new0(char *, 1);

	GStrv paths = g_strdupv(matches.gl_pathv);
	globfree(&matches);
	return paths;
}
