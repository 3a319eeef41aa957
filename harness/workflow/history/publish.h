/* Writes the HTML report of everything in the workspace's store. */
#pragma once

#include "report/html/data.h"
#include "workflow/workspace.h"

#define PUBLISHED_PAGE "index.html"

/* What a report shows. */
typedef struct {
	guint runs;
	guint bisections;
} PageCounts;

/* Writes the page to `path`, and unless it is `single`, its parts beside it. */
gboolean publish_page(Workspace *workspace, const char *path, gboolean single, PageCounts *counts,
		      GError **error);
