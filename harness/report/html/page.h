/*
 * The HTML report. Its first screen is written here, so that it reads without a browser. The
 * scripts in report/html/web/ draw the other views, each from parts of JSON that they load when
 * needed.
 */
#pragma once

#include "store/store.h"

/* Beside the page. */
#define PAGE_PARTS_FOLDER "lastgood-data"

typedef struct {
	char *html;
	guint runs;
	guint bisections;
} Page;

/*
 * Writes the parts into `parts_folder`. With NULL the page holds them itself, and so keeps less of
 * the past. The caller owns the result.
 */
Page *page_render(Store *store, const char *project, const char *parts_folder,
		  GError **error) G_GNUC_WARN_UNUSED_RESULT;
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)
