/* Reads the store into the HTML report. */
#pragma once

#include "store/store.h"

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
