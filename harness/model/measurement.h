/* Judging a run that passes by what it measured: its time, its memory or its output. */
#pragma once

#include "model/readout.h"

/* Of a run that passes, but counts as a failure beside the good end. */
#define SIGNATURE_SLOWDOWN "slowdown"
#define SIGNATURE_MEMORY "more memory"
#define SIGNATURE_CHANGED "changed output"
/* Of one that exits with 0, but leaves no file that can be read where one was asked for. */
#define SIGNATURE_UNREADABLE "unreadable output"

typedef enum {
	MEASURE_NONE,
	MEASURE_TIME,
	MEASURE_MEMORY,
	MEASURE_OUTPUT,
} MeasureKind;

typedef struct {
	MeasureKind kind;
	double factor;       /* of time or memory: so many times the good end's is a failure */
	Tolerance tolerance; /* of output */
} Measure;

/* One value of a run, beside the good end's. */
typedef struct {
	char *what;
	char *good; /* either is NULL where that side has no such value */
	char *value;
	char *unit;   /* "s" or "bytes"; or NULL */
	guint others; /* how many more values differ */
} Measurement;

/* Takes the first three. */
Measurement *measurement_new(char *what, char *good, char *value, const char *unit);
/* NULL stays NULL. */
Measurement *measurement_copy(const Measurement *measurement);
void measurement_free(Measurement *measurement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurement, measurement_free)

/* Such as "peak memory: 360.1 MB, was 60.0 MB (6.0 times)". The caller owns it. */
char *measurement_to_text(const Measurement *measurement);

/* Whether it is one of those above, which no exit status shows. It may be NULL. */
gboolean signature_is_measured(const char *signature);
