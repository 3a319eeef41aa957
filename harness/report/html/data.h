/* The parts of JSON from which the scripts of the HTML report draw. */
#pragma once

#include "report/html/bisections.h"
#include "report/html/html.h"

typedef struct {
	Store *store; /* in the middle of an export */
	const PageBisections *bisections;
	gint64 written; /* Unix time */

	Html *html;         /* takes the index, and the other parts too if there is no folder */
	const char *folder; /* or NULL */
} PageData;

gboolean page_write_data(const PageData *data, GError **error);
