/* What the runs of a candidate mean for the failure in question. */
#pragma once

#include "search/evidence/noise.h"
#include "search/state.h"

/* Good for one step only, since it sums up the runs so far. */
typedef struct {
	Search *search;
	Candidate *good;
	Candidate *bad;
	const char *signature;  /* NULL: every failure counts */
	const Outcome *failure; /* that the signature was learnt from; NULL if it was given */
	gboolean seeks_fix;     /* `before` fails and `after` passes */
	gboolean any_words;     /* the failure also counts with quite another message */
	Focus focus;            /* which must be the search's whenever the question is used */
	Noise noise;
} Question;

typedef enum {
	SIDE_BEFORE,
	SIDE_AFTER,
	SIDE_NEITHER, /* it cannot be judged */
} Side;

/* What one run of the failing script says. */
typedef enum {
	RESULT_PASS,
	RESULT_FAILURE, /* the one in question */
	RESULT_OTHER,   /* another failure, or it was untestable */
	RESULT_NONE,    /* its time or memory can be called neither usual nor worse */
} Result;

/* With a NULL signature. `good` may be NULL until it is known. */
void question_init(Question *question, Search *search, Candidate *good, Candidate *bad);
/* Sums up the runs. With a NULL signature it is learnt from the bad end, unless a fix is sought. */
void question_set_signature(Question *question, const char *signature);

/* The side of a pair that should pass, and the side that should fail. */
Candidate *question_passing_side(const Question *question, Pair pair);
Candidate *question_failing_side(const Question *question, Pair pair);

/* How sure a step on the way must be. The confirmation catches what this lets through. */
double question_bar(const Question *question);

/* Of a result of judge_typical_failure(). */
const char *judge_signature(const Question *question, const Outcome *failure);

Result judge_result(const Question *question, const Run *run);
Tally judge_tally(const Question *question, const Candidate *candidate);

/* What kind of machine made a run; those made by hand are all of one. Never NULL. */
const char *judge_host(const Outcome *outcome);
Tally judge_tally_on(const Question *question, const Candidate *candidate, const char *host);

/* Its commonest failure, whatever the question; NULL if it never failed. */
const Outcome *judge_typical_failure(const Question *question, const Candidate *candidate);

/* Whether the twin ran in this environment and never passed. */
gboolean judge_twin_fails(const Candidate *candidate);

/* Why a candidate that is on neither side is so. */
const char *judge_obstacle(const Question *question, const Candidate *candidate);

/* By its own runs alone. */
double judge_chance_after(const Question *question, const Candidate *candidate);

/*
 * Asks for a run, and gives STEP_WAITING. It ends the search instead if a candidate
 * that could be judged no longer can, as when a device is stuck.
 */
Step judge_run(const Question *question, Candidate *candidate, Purpose purpose);

/* Runs the candidate until its side is sure enough. */
Step judge_side(const Question *question, Candidate *candidate, Purpose purpose, Side *side);
