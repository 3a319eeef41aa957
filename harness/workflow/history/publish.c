#include "workflow/history/publish.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <stdio.h>

static gboolean replace_folder(const char *folder, const char *draft, GError **error)
{
	if (!file_remove_tree(folder, error))
		return FALSE;
	if (rename(draft, folder) == 0)
		return TRUE;
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE, "cannot write %s: %s",
		    folder, g_strerror(errno));
	return FALSE;
}

/* The parts of the last report stay until all the new ones are there. */
static Page *render_beside(Store *store, const char *project, const char *path, GError **error)
{
	g_autofree char *parent = g_path_get_dirname(path);
	g_autofree char *folder = g_build_filename(parent, PAGE_PARTS_FOLDER, NULL);
	g_autofree char *draft = g_strconcat(folder, ".new", NULL);

	if (!file_make_folder(parent, error) || !file_remove_tree(draft, error))
		return NULL;

	g_autoptr(Page) page = page_render(store, project, draft, error);

	if (page && replace_folder(folder, draft, error))
		return g_steal_pointer(&page);
	file_remove_tree(draft, NULL);
	return NULL;
}

Page *publish_page(Workspace *workspace, const char *path, gboolean single, GError **error)
{
	g_autofree char *here = g_get_current_dir();
	g_autofree char *project = g_path_get_basename(here);
	Store *store = workspace_store(workspace, error);

	if (!store)
		return NULL;

	g_autoptr(Page) page = single ? page_render(store, project, NULL, error)
				      : render_beside(store, project, path, error);

	if (!page || !file_write(path, page->html, -1, error))
		return NULL;
	return g_steal_pointer(&page);
}

char *publish_report(Workspace *workspace, const char *folder, GError **error)
{
	g_autofree char *path = g_build_filename(folder, PUBLISHED_PAGE, NULL);
	g_autoptr(Page) page = publish_page(workspace, path, FALSE, error);

	return page ? g_steal_pointer(&path) : NULL;
}
