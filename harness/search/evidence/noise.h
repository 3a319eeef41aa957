/*
 * The one model of evidence. A candidate is healthy or faulty. Healthy ones fail at one rate
 * and faulty ones at another, and both rates are unknown. A clean case is the likeliest point of
 * that model, 0 and 1, and a failure that ignores the environment is its diagonal.
 */
#pragma once

#include <glib.h>

#define RATE_COUNT 9

/* The runs of one environment. */
typedef struct {
	guint passes;
	guint failures; /* with the signature in question */
	guint others;   /* untestable, or another failure: these say nothing */
} Tally;

typedef enum {
	HEALTH_UNKNOWN,
	HEALTH_HEALTHY,
	HEALTH_FAULTY,
} Health;

/* A belief about the two rates. */
typedef struct {
	double weight[RATE_COUNT][RATE_COUNT]; /* by healthy rate, then faulty rate; sums to 1 */
	gboolean seen;                         /* some environment both passed and failed */
} Noise;

/* Runs that passed or failed. */
guint tally_judged(Tally tally);

void noise_init(Noise *noise);

/* Call it once for each environment, before asking any of the questions below. */
void noise_observe(Noise *noise, Tally tally, Health known);

/* That failures do not follow the environment. */
double noise_chance_unrelated(const Noise *noise);

/* That an environment is faulty, going by its own runs, if failures do follow the environment. */
double noise_chance_faulty(const Noise *noise, Tally tally);

/* That the first environment is healthy and the second faulty. */
double noise_chance_boundary(const Noise *noise, Tally healthy, Tally faulty);

/*
 * Along `count` environments that start healthy and end faulty (or the reverse, if `mends`),
 * turns the prior `chance[i]` that i is the first of the far side into the posterior.
 */
void noise_locate(const Noise *noise, const Tally *tallies, guint count, gboolean mends,
		  double *chance);
