/* Writes the HTML report of everything in the workspace's store. */
#pragma once

#include "report/html/data.h"
#include "workflow/history/page.h"
#include "workflow/workspace.h"

#define PUBLISHED_PAGE "index.html"

/* Writes index.html, and what it loads, into `folder`. The caller owns the path of index.html. */
char *publish_report(Workspace *workspace, const char *folder,
		     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Writes the page to `path`, and unless it is `single`, its parts beside it. The caller owns it. */
Page *publish_page(Workspace *workspace, const char *path, gboolean single,
		   GError **error) G_GNUC_WARN_UNUSED_RESULT;
