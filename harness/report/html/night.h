/* A night on the first screen of the HTML report. */
#pragma once

#include "model/night.h"
#include "report/html/html.h"

/*
 * The headline, a card for each cause, and then all else that did not pass or that moved.
 * `bisections` are those of the report: each PageBisection, newest first.
 */
void page_add_night(Html *html, const Night *night, const GPtrArray *bisections);
