/* A project's history, for people and for programs. The caller owns every result. */
#pragma once

#include "model/bisection.h"
#include "model/history.h"

#include <jansson.h>

/* Of an array of Entry. */
json_t *entries_to_json(const GPtrArray *entries);
char *entries_to_text(const GPtrArray *entries, gboolean colour);

/* Of an array of Sighting. */
json_t *sightings_to_json(const char *name, const GPtrArray *sightings);
char *sightings_to_text(const GPtrArray *sightings, gboolean colour);

/* A line for each run that a bisection made. */
char *trials_to_text(const Bisection *bisection, gboolean colour);

/* What one start of a script printed. */
typedef struct {
	char *id;
	char *name; /* NULL, as is the target, in a bisection that has not finished */
	char *environment;
	char *target;
	Script script;
	Outcome *outcome;
} Log;

/* An array that owns each Log. */
GPtrArray *logs_new(void);
/* Adds one, and lends it to be given its names. */
Log *log_add(GPtrArray *logs, const Entry *entry, Script script, const Outcome *outcome);

json_t *logs_to_json(const GPtrArray *logs);
char *logs_to_text(const GPtrArray *logs, gboolean colour);
