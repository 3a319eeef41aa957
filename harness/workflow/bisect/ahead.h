/*
 * While a long run goes on, builds the environments that the search would ask for next. All that
 * comes of it is a warm cache: it keeps no answer, reports nothing, and drops its errors.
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

/* Waits for that build if one of the Requests needs it, and else cancels it. */
void lookahead_end(Lookahead *ahead, const GPtrArray *requests);
