/* What the cards of the report's first screen are made of. */
#pragma once

#include "model/bisection.h"
#include "report/html/html.h"

/* A case in an environment of a run. The last five may be left out. */
typedef struct {
	gint64 run;
	const char *name;
	const char *environment;
	const char *target;
	const char *state; /* a class, such as "still_failing" */
	const char *target_title;
	const char *boundary;
	const char *text;
	const char *test; /* if it is about one test of the case */
	gint64 bisection;
} Finding;

/* An item of a list, with a link to its log. */
void page_add_finding(Html *html, const Finding *finding);

/* A failure, without the folders of the cache, and cut if it is long. */
void page_add_message(Html *html, const char *text);

void page_add_target(Html *html, const char *target, const char *title);

/* "numpy 1.26.4 → 2.0.0", with a class for each side. */
void page_add_change(Html *html, const Change *change, const char *from, const char *to);

/* An item of a list, which leads to the run's results in that state in a view, such as "grid".
 * Nothing for a count of 0. */
void page_add_tally(Html *html, const char *view, gint64 run, const char *state, const char *words,
		    guint count);
