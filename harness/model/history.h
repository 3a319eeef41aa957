/* What was done in a project. */
#pragma once

#include "model/grid.h"
#include "model/night.h"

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
	char *headline; /* why a night regressed, where that was looked up; or NULL */
} Entry;

void entry_free(Entry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, entry_free)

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

void sighting_free(Sighting *sighting);

/* An environment that a bisection tried, and the runs that it made there. */
typedef struct {
	guint number; /* the N of `trial:N` */
	Manifest *manifest;
	GPtrArray *outcomes[2]; /* by Script, each Outcome with its log, in order */
} TrialRecord;

/* What is kept of a bisection beside its result. */
typedef struct {
	GHashTable *trials; /* each TrialRecord, by its own `number` */
	char *scripts[2];   /* the text of the case's scripts by Script; NULL if it is not known */
	char *command;      /* of a case that is a command, for a shell; or NULL */
} BisectionRecord;

BisectionRecord *bisection_record_new(void);
void bisection_record_free(BisectionRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BisectionRecord, bisection_record_free)

/* NULL if it was not kept. */
const TrialRecord *bisection_record_trial(const BisectionRecord *record, guint number);
