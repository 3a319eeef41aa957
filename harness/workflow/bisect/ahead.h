/*
 * While a long run goes on, resolves and builds the environments that the search would ask for
 * next. It reports nothing, and drops its errors and refusals.
 */
#pragma once

#include "workflow/bisect/attempt.h"

typedef struct Lookahead Lookahead;

/* Borrows the attempt. Freeing it cancels whatever it is doing. */
Lookahead *lookahead_new(const Attempt *attempt);
void lookahead_free(Lookahead *ahead);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lookahead, lookahead_free)

/*
 * Begins beside the one run under way, whose tag is its Request. The run and the search must be
 * left alone until lookahead_release(), after which only a build that is under way goes on.
 */
void lookahead_begin(Lookahead *ahead, const Submission *run);
void lookahead_release(Lookahead *ahead);

/* Writes the moves that it has resolved to the journal, where the search will find them. */
gboolean lookahead_hand_over(Lookahead *ahead, const Journal *journal, GError **error);

/* Waits for that build if one of the Requests needs it, and else cancels it. */
void lookahead_end(Lookahead *ahead, const GPtrArray *requests);
