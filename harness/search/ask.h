/* Puts questions to the driver. All but runs are asked once, and then remembered. */
#pragma once

#include "search/state.h"

/* Always STEP_WAITING, for the caller to return. */
Step ask_run(Search *search, Candidate *candidate, Script script, Purpose purpose);

/* Ends the search until the user has done what the text says. Always STEP_WAITING likewise. */
Step ask_user(Search *search, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Until the dependencies and modules of both sides' packages are known, or known not to be. */
Step ask_descriptions(Search *search, Pair pair);

/* Each of these returns NULL until the answer is there. */
const GPtrArray *ask_releases(Search *search, const Package *package);
const Query *ask_waypoint(Search *search, guint index);
const Query *ask_move(Search *search, Candidate *from, Candidate *towards, GPtrArray *pins);

void query_free(Query *query);
