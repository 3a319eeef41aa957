/* The first screen of the HTML report: what broke, and why. */
#pragma once

#include "model/night.h"
#include "report/html/html.h"

typedef struct {
	const Night *night;          /* the last that finished, or NULL */
	const GPtrArray *grids;      /* the newest of each kind */
	const GPtrArray *bisections; /* PageBisection, newest first */
} PageNews;

void page_add_summary(Html *html, const PageNews *news);
