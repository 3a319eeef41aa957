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
/* Borrows the names of the code for as long as the search lives. */
const GPtrArray *ask_between(Search *search, RequestKind kind, const char *from, const char *to);
const Query *ask_waypoint(Search *search, guint index);
const Query *ask_move(Search *search, Candidate *from, Candidate *towards, GPtrArray *pins);
const Query *ask_move_by(Search *search, MoveWay way, Candidate *from, Candidate *towards,
			 GPtrArray *pins);

/* Why a search asks for no more, if not because it is done; or NULL. The caller owns it. */
char *ask_tell_stop(const Search *search);

void query_free(Query *query);
