/* A made-up ecosystem with a planted fault, which answers a search without running anything. */
#pragma once

#include "search/search.h"

enum {
	ABSENT = -1,
	MOST_CULPRITS = 3
};

/* Releases of `project` from `lowest` to `highest`, by position. */
typedef struct {
	guint project;
	int lowest;
	int highest;
} Range;

typedef struct {
	char *name;
	GArray *days;        /* double: when each release came out, from 0 to 1 */
	GPtrArray *needs;    /* by release, an array of Range */
	GPtrArray *packages; /* by release; made on demand */
	gboolean imported;
	int good;
	int bad;
} Project;

/* Holds in an environment where all of its ranges do. ABSENT may be in a range. */
typedef struct {
	Range ranges[MOST_CULPRITS];
	guint count;
	const char *signature; /* NULL: the environment cannot be installed */
	int raised_by;         /* the project on the failing stack, or ABSENT */
	gboolean is_cause;     /* and not merely an obstacle on the way */
	const char *missing_module;
} Fault;

/* Which machine each run lands on. */
typedef enum {
	HOSTS_ALIKE,
	HOSTS_AT_RANDOM,  /* one of three */
	HOSTS_IN_TURN,    /* two */
	HOSTS_BY_OUTCOME, /* one makes every failure, and another every pass */
} Hosts;

/* A stretch of runs, counted from 1, in which something other than the environment has changed. */
typedef struct {
	guint start; /* 0 if there is none */
	guint length;
	const char *signature; /* of an outage, in which every run fails; or NULL */
	double slowness;       /* how many times slower the machine is */
	double creep;          /* and how much of its speed it loses with each further run */
} Drift;

/* What a case prints beside its result, which a cause changes in place of raising. */
typedef struct {
	guint runs_a_minute; /* of a clock; 0 if it prints nothing, and causes raise */
	double rounding_up;  /* the chance that a duration comes out as its other value */
} Printing;

typedef struct {
	GRand *random;
	GPtrArray *projects; /* each depends only on earlier ones */
	GArray *faults;      /* the first that holds is the one that shows */
	double healthy_failure_rate;
	double faulty_failure_rate;
	const char *lost; /* the name of a pin that both ends were built without; or NULL */
	gboolean shuffles_answers;
	Hosts hosts;
	Drift drift;
	double slower; /* the cause raises nothing, and --slower with this factor finds it; or 0 */
	GArray *costs; /* Range; each that holds makes a run a little slower */
	Printing printing;
	guint runs;
	GHashTable *journal;      /* the Outcome of each run of the latest bisection */
	guint runs_before_update; /* of the host; 0 if there is none */
} World;

/* Has no fault yet. A few projects are depended on by many, and some move in lock step. */
World *world_new(guint32 seed);
void world_free(World *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

Project *world_project(const World *world, guint index);
int project_releases(const Project *project);

/* Where a manifest has each project. The caller owns the result, as in all below. */
int *world_positions(const World *world, const Manifest *manifest);
Manifest *world_manifest(World *world, const int *positions);
Manifest *world_end(World *world, gboolean bad);

int position_of(const Package *package);
guint project_of(const Package *package);

/* The first fault that holds, or NULL. */
const Fault *world_fault(const World *world, const int *positions);

void world_answer(World *world, Search *search, const Request *request);

/* Answers a search to its end. Ends that the options lack are the world's own. */
Bisection *world_bisect(World *world, SearchOptions options);

/* A new search that first recalls the journal. NULL if that reaches `limit` runs before the end. */
Bisection *world_resume(World *world, SearchOptions options, guint limit);
