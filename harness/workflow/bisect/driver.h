/* Makes the runs that a search asks for, through the workspace's executor. */
#pragma once

#include "workflow/bisect/ahead.h"

typedef struct Driver Driver;

/* It borrows all that it points to. */
struct Driver {
	Workspace *workspace;
	const BisectOptions *options;
	gboolean by_test;
	const char *noun; /* for a candidate, before its number */
	Lookahead *ahead; /* or NULL */

	/* Gives a job its label, and whatever else this kind of search needs. */
	void (*finish_job)(const Driver *driver, const Request *request, Job *job);
	/* Writes the outcome down, and gives it to the search. NULL on error. */
	const Trial *(*answer)(const Driver *driver, const Request *request, const Outcome *outcome,
			       GError **error);
	void *data;
};

/* Keeps each result as it comes, and after an error still waits for the jobs that are out. */
gboolean driver_run(const Driver *driver, const GPtrArray *requests, GError **error);

/* How many runs may go on at once. */
guint driver_width(const Workspace *workspace, const BisectOptions *options);
