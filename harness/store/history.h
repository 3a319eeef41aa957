/* What was done in a project, newest first. A limit of 0 is none; the caller owns every result. */
#pragma once

#include "model/night.h"
#include "store/bisections.h"
#include "store/grid.h"

typedef enum {
	ENTRY_RUN,
	ENTRY_NIGHT, /* shares its numbers with the runs */
	ENTRY_BISECTION,
	ENTRY_ANY,
} EntryKind;

/* "run", "night" or "bisection" */
const char *entry_kind_name(EntryKind kind);

/* What people call an entry: "run:12". */
char *entry_id(EntryKind kind, gint64 number);

typedef struct {
	EntryKind kind;
	gint64 number;
	gint64 started;  /* Unix time */
	gint64 finished; /* 0 if it was interrupted, or is still going */
	char *command;   /* NULL for a bisection */
	char *result;    /* the JSON of a finished bisection; or NULL */
	char *targets;   /* of a run or a night, with commas between them; or NULL */
	guint judgements[JUDGEMENT_COUNT];
	guint states[NIGHT_STATE_COUNT]; /* of a finished night, as is the verdict */
	char *verdict;
} Entry;

void entry_free(Entry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, entry_free)

/* An array that owns each Entry of that kind, and of that number unless it is 0. */
GPtrArray *store_list_entries(Store *store, EntryKind kind, gint64 number, guint limit,
			      GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* A case in one environment of one run or night. */
typedef struct {
	EntryKind kind;
	gint64 number;
	gint64 started;
	char *environment;
	char *target;
	Judgement judgement;
	char *state;     /* night_state_name() on a finished night; or NULL */
	char *signature; /* or NULL, as is the detail */
	char *detail;

	/* Against the last time in an environment of that name. */
	gboolean case_changed;
	char *manifest; /* the texts of both manifests if they differ; else NULL */
	char *manifest_before;
} Sighting;

/* An array that owns each Sighting of the case. */
GPtrArray *store_list_sightings(Store *store, const char *name, guint limit,
				GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Of every case that a run or a night recorded. */
GStrv store_list_case_names(Store *store, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The text of the scripts last recorded under that name. Each is set to NULL if there is none. */
gboolean store_find_scripts(Store *store, const char *name, char **failing, char **twin,
			    GError **error);
