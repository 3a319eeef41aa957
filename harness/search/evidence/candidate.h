/*
 * Anything that the search can have run, with the runs made of it. This folder knows no more of a
 * candidate than that, so it serves any ordered list: mixes of packages, dates or commits.
 */
#pragma once

#include "model/case.h"
#include "model/outcome.h"

typedef struct Candidate Candidate;

/* Two candidates, of which `after` shows what the search is looking for and `before` does not. */
typedef struct {
	Candidate *before;
	Candidate *after;
} Pair;

/* What each kind of candidate does in its own way. */
typedef struct {
	/* The environment to run it in, which the candidate owns. */
	Manifest *(*manifest)(Candidate *candidate);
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
	GPtrArray *outcomes[2]; /* by Script, oldest first */
	guint recalled;         /* how many of the failing script's came from a journal */
};

void candidate_init(Candidate *candidate, const CandidateKind *kind, guint serial);
void candidate_clear(Candidate *candidate);

Manifest *candidate_manifest(Candidate *candidate);

gboolean pair_equal(Pair a, Pair b);
/* The suspects between its sides; 0 if it has none yet. */
guint pair_distance(Pair pair);
