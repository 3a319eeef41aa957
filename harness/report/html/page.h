/*
 * The HTML report. Its first screen is written here, so that it reads without a browser. The
 * scripts in report/html/web/ draw the other views, each from parts of JSON that they load when
 * needed.
 */
#pragma once

#include "report/html/data.h"
#include "report/html/summary.h"

/* What the first screen tells. */
typedef struct {
	const char *project;
	PageNews news;
	guint omitted_runs;
	guint omitted_bisections;
	guint unreadable_bisections;
} PageContents;

/* Writes the first screen. The parts go into `parts_folder`, or with NULL into the page itself. */
PageWriter page_begin(const PageContents *contents, const char *parts_folder);

/* Frees what the writer holds, and gives the HTML, which the caller owns. */
char *page_finish(PageWriter *writer);
