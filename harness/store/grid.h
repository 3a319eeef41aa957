/* A recorded run: a line for each case, and a column for each environment. */
#pragma once

#include "model/case.h"
#include "model/outcome.h"
#include "store/store.h"

typedef enum {
	RUN_MATRIX,     /* every case in every environment */
	RUN_BOUNDARIES, /* a line for each recorded boundary, and a column for each side */
	RUN_NIGHT,      /* a column for each track, and a cell where the track has the case */
	RUN_KIND_COUNT,
} RunKind;

typedef enum {
	JUDGEMENT_PASS,
	JUDGEMENT_KNOWN_FAILURE,
	JUDGEMENT_NEW_FAILURE,
	JUDGEMENT_UNEXPECTED_PASS,
	JUDGEMENT_UNTESTABLE,
	JUDGEMENT_COUNT,
} Judgement;

typedef struct {
	Judgement judgement;
	char *detail;        /* what the outcomes alone do not tell; or NULL */
	char *manifest_hash; /* or NULL */
	GStrv notes;         /* what was filled in, substituted or left out; or NULL */

	/* By Script; NULL and 0 where none was run. Only those that did not pass have their log. */
	Outcome *outcomes[2];
	gint64 results[2]; /* for store_load_outcome(), which gives the whole */
} Cell;

/* Strings may be NULL, but for the name and the target. */
typedef struct {
	char *name;
	char *workaround;
	char *target;
	char *target_title;
	char *boundary;
	GPtrArray *cells; /* by column; NULL where an interrupted run did not come */
} GridLine;

typedef struct {
	gint64 id;
	RunKind kind;
	char *command;
	gint64 started; /* Unix time */
	gboolean finished;
	GPtrArray *labels; /* of the columns */
	GPtrArray *lines;
	guint counts[JUDGEMENT_COUNT];
} Grid;

void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* The cells that are not untestable. */
guint grid_count_judged(const Grid *grid);

/* Whether no cell is a surprise, and at least one could be judged. */
gboolean grid_is_as_expected(const Grid *grid);

/* One of the results, with its log. The caller owns it. */
Outcome *store_load_outcome(Store *store, gint64 result, GError **error) G_GNUC_WARN_UNUSED_RESULT;

Grid *store_load_grid(Store *store, gint64 run, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* For each RunKind, the Grid of the newest run that has a cell, if any. */
GPtrArray *store_load_latest_grids(Store *store, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* As stored, and as JSON has them: "new_failure". */
const char *judgement_name(Judgement judgement);
const char *run_kind_name(RunKind kind);
