#include "pool/laid.h"

#include "base/error.h"
#include "base/file.h"
#include "capture/disk.h"

#include <errno.h>
#include <stdio.h>

struct LaidFiles {
	char *site_packages;
	char *aside;      /* holds what was moved, under its position in `moved` */
	GPtrArray *moved; /* the absolute paths that it came from */
};

static char *aside_path(const LaidFiles *laid, guint position)
{
	return g_strdup_printf("%s/%u", laid->aside, position);
}

/* Renaming keeps all that the seal knows of a file. */
static gboolean move_aside(LaidFiles *laid, const char *path, GError **error)
{
	g_autofree char *aside = aside_path(laid, laid->moved->len);

	if (rename(path, aside) == 0)
		g_ptr_array_add(laid->moved, g_strdup(path));
	else if (errno != ENOENT && errno != ENOTDIR)
		return error_infrastructure(error, "cannot move %s: %s", path, g_strerror(errno));
	return TRUE;
}

/* Python would import an empty folder as a package. */
static gboolean clear_empty_folders(LaidFiles *laid, const char *path, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_auto(GStrv) names = disk_list(folder);

	if (g_str_equal(folder, laid->site_packages) ||
	    (names[0] && (names[1] || !g_str_equal(names[0], "__pycache__"))))
		return TRUE;
	return move_aside(laid, folder, error) && clear_empty_folders(laid, folder, error);
}

static gboolean lay(LaidFiles *laid, const char *name, GBytes *content, GError **error)
{
	g_autofree char *path = g_build_filename(laid->site_packages, name, NULL);
	gsize size = 0;
	const char *bytes = content ? g_bytes_get_data(content, &size) : NULL;

	if (!move_aside(laid, path, error))
		return FALSE;
	return content ? file_write(path, size ? bytes : "", (gssize)size, error)
		       : clear_empty_folders(laid, path, error);
}

/* Those that go come first, since a file may take the place of a folder. */
static gboolean lay_all(LaidFiles *laid, GTree *files, gboolean present, GError **error)
{
	for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file)) {
		GBytes *content = g_tree_node_value(file);

		if ((content != NULL) == present &&
		    !lay(laid, g_tree_node_key(file), content, error))
			return FALSE;
	}
	return TRUE;
}

LaidFiles *laid_files_new(const Lease *lease, GTree *files, GError **error)
{
	LaidFiles *laid = g_new(LaidFiles, 1);

	laid->site_packages = lease_site_packages(lease);
	laid->aside = g_canonicalize_filename("../aside", lease->prefix);
	laid->moved = g_ptr_array_new_with_free_func(g_free);
	if (file_remove_tree(laid->aside, error) && file_make_folder(laid->aside, error) &&
	    lay_all(laid, files, FALSE, error) && lay_all(laid, files, TRUE, error))
		return laid;
	laid_files_remove(laid);
	return NULL;
}

void laid_files_remove(LaidFiles *laid)
{
	if (!laid)
		return;
	for (guint i = laid->moved->len; i-- > 0;) {
		g_autofree char *aside = aside_path(laid, i);

		file_remove_tree(laid->moved->pdata[i], NULL);
		rename(aside, laid->moved->pdata[i]);
	}
	g_ptr_array_unref(laid->moved);
	g_free(laid->aside);
	g_free(laid->site_packages);
	g_free(laid);
}
