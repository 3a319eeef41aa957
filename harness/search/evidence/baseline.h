/*
 * What the runs of one environment have in common. A value that differs between any two of them
 * varies anyway, as a clock does, and is not held against another run.
 */
#pragma once

#include "model/measurement.h"

typedef struct Baseline Baseline;

/* Borrows the first run's readout. */
Baseline *baseline_new(const Readout *first, Tolerance tolerance);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

void baseline_learn(Baseline *baseline, const Readout *repeat);

/* The first difference, with a count of the rest; NULL if there is none. The caller owns it. */
Measurement *baseline_compare(const Baseline *baseline, const Readout *readout);
/* Likewise, but only a value that is a plain number on both sides counts. */
Measurement *baseline_compare_numbers(const Baseline *baseline, const Readout *readout);

typedef struct {
	guint steady;
	guint varying;
	char *example; /* names the first that varies, or is NULL; the caller owns it */
} Variation;

/* Adds its values to the counts. A line without any counts as one. */
void baseline_count(const Baseline *baseline, Variation *variation);
