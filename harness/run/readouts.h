/* Adds to an outcome what its job asks to have read: values to compare, or a JUnit file's tests. */
#pragma once

#include "run/classify.h"

/*
 * `written` has the GBytes of each by its name. A run that passed without leaving one that can be
 * read becomes a failure. One that is too large is an error.
 */
gboolean readouts_take(const FinishedRun *run, GHashTable *written, Outcome *outcome,
		       GError **error);
