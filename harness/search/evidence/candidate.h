/*
 * Anything that the search can have run, with the runs made of it. This folder knows no more of a
 * candidate than that, so it serves any ordered list: mixes of packages, dates or commits.
 */
#pragma once

#include "model/bisection.h"
#include "model/commit.h"

typedef struct Candidate Candidate;

/* Two candidates, of which `after` shows what the search is looking for and `before` does not. */
typedef struct {
	Candidate *before;
	Candidate *after;
} Pair;

/* One run, from when it is asked for. */
typedef struct {
	Candidate *candidate;
	Script script;
	guint round;  /* from 1; runs that are asked for together may be made at once */
	Trial *trial; /* NULL until it has ended; its outcome is that of the whole command */
	const Outcome *outcome; /* of the part that is in focus; NULL if that did not run */
	gboolean recalled;  /* it was made before the user last had a chance to mend something */
	gboolean inherited; /* an earlier search made it */
} Run;

/* What each kind of candidate does in its own way. */
typedef struct {
	/* The environment to run it in, which the candidate owns. */
	Manifest *(*manifest)(Candidate *candidate);
	/* What to lay over that, or NULL. A kind that lays nothing has no such function. */
	const Laying *(*laying)(const Candidate *candidate);
	/* Words for one that has no label yet. `ends.before` may be NULL. The caller owns them. */
	char *(*describe)(const Candidate *candidate, Pair ends);
	/* How many suspects lie between two of this kind. */
	guint (*distance)(const Candidate *a, const Candidate *b);
} CandidateKind;

/* The first member of each kind's own structure. */
struct Candidate {
	const CandidateKind *kind;
	guint serial; /* tells it from the others in the keys of what is remembered */
	guint number; /* as users see it; 0 until it is to be run */
	char *label;
	GPtrArray *runs[2]; /* by Script, each Run that has ended and stands, oldest first */
	guint ended[2];     /* how many have ended, those that were taken back included */
	/* The twin was not run here, because it imports a module that is known to fail. */
	gboolean twin_is_doomed;
};

void candidate_init(Candidate *candidate, const CandidateKind *kind, guint serial);
void candidate_clear(Candidate *candidate);

Manifest *candidate_manifest(Candidate *candidate);

/* These know only the runs that stand. */
guint candidate_count(const Candidate *candidate, Script script);
const Run *candidate_run(const Candidate *candidate, Script script, guint index);
const Outcome *candidate_outcome(const Candidate *candidate, Script script, guint index);
/* NULL if there is none. */
const Run *candidate_last_run(const Candidate *candidate, Script script);
/* Those of the failing script that were not recalled. */
guint candidate_count_fresh(const Candidate *candidate);
/* Whether this search itself has run the failing script there, be it before a resume. */
gboolean candidate_has_own_run(const Candidate *candidate);

gboolean pair_equal(Pair a, Pair b);
/* The suspects between its sides; 0 if it has none yet. */
guint pair_distance(Pair pair);
