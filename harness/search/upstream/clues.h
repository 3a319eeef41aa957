/* How likely a hunk is to matter, by what the case ran and how it failed. It only orders runs. */
#pragma once

#include "search/evidence/judge.h"

typedef struct {
	GStrv ran; /* of the first traced run that could be judged; or NULL */
	guint ran_count;
	const Outcome *failure; /* or NULL */
	GStrv named;            /* the names that the failure's message quotes */
} Clues;

void clues_clear(Clues *clues);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clues, clues_clear)

/* Runs the failing end if no traced run could be judged yet. Drivers trace PURPOSE_ENDS. */
Step clues_gather(const Question *question, Clues *clues);

/* Above 0, and 1 for a statement that ran when its module was imported. */
double clues_weigh_hunk(const Clues *clues, const Hunk *hunk);
double clues_weigh_commit(const Clues *clues, const Commit *commit);
