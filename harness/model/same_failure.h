/* Whether two runs failed for the same reason. */
#pragma once

#include "model/outcome.h"

/*
 * Both are failures of the same code of the user's, since its line numbers count. The answer is the
 * same in either order. Where one has no roots, or matched a pattern, the signatures decide.
 */
gboolean same_failure(const Outcome *a, const Outcome *b);

/* Whether they differ in no more than their words, which a release may have changed altogether. */
gboolean same_failure_but_for_words(const Outcome *a, const Outcome *b);

/* As same_failure(), for a script that was cut down: the user's code may have moved and changed. */
gboolean same_failure_once_edited(const Outcome *original, const Outcome *edited);
