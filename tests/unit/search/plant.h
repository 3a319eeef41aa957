/* The kinds of regression that a world can be given, and the judging of an answer. */
#pragma once

#include "world.h"

typedef enum {
	CLIMATE_CLEAN,
	CLIMATE_NOISY,
	CLIMATE_DRIFTING,
} Climate;

typedef struct {
	const char *name;
	gboolean (*plant)(World *world); /* FALSE if this world has no room for it */
	Climate climate;
	double most_runs; /* on average */
} Planting;

/* Ended by one without a name. */
extern const Planting plantings[];

/* The first world from `seed` on that has room for the named kind. The caller owns it. */
World *plant_world(const char *kind, guint32 seed);

typedef enum {
	ANSWER_RIGHT,
	ANSWER_MISSED,
	ANSWER_WRONG, /* a false blame */
} Answer;

Answer plant_judge(World *world, const Bisection *result);

/* The runs of an ideal search that has no clues and confirms nothing: both ends, then bits. */
double plant_information_bound(const World *world);
