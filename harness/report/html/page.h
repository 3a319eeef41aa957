/*
 * The HTML report. Its first screen is written here, so that it reads without a browser. The
 * scripts in report/html/web/ draw the other views, each from parts of JSON that they load when
 * needed.
 */
#pragma once

#include "report/html/data.h"

/* What the first screen tells. */
typedef struct {
	const char *project;
	const Night *night;     /* the last that finished, or NULL */
	const GPtrArray *grids; /* the newest of each kind */
	const PageBisections *bisections;
	guint omitted_runs;
} PageContents;

/* Writes the first screen. The parts go into `parts_folder`, or with NULL into the page itself. */
PageWriter page_begin(const PageContents *contents, const char *parts_folder);

/* Frees what the writer holds, and gives the HTML, which the caller owns. */
char *page_finish(PageWriter *writer);
