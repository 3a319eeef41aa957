/* Runs may land on unlike machines: a mixed cluster, or one that was updated before a resume. */
#pragma once

#include "search/evidence/judge.h"

/* The best that any one kind of host has shown of a boundary. */
typedef struct {
	double confidence;
	guint runs; /* of whichever side has fewer there */
} HostProof;

/* The confidence counts only a host on which each side has been judged `fewest` times. */
HostProof hosts_best_proof(const Question *question, const Candidate *passing,
			   const Candidate *failing, guint fewest);

/* How many kinds of host have started a run. */
guint hosts_count(const Search *search);
