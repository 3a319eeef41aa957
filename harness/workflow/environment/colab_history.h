/* The history of googlecolab/backend-info: a clone that the user names, or ours in the cache. */
#pragma once

#include "base/git/clone.h"

#define COLAB_VARIABLE "LASTGOOD_COLAB_REPOSITORY"

/*
 * As git_clone_read(). Sets `stale` if later commits up to `time` may be missing. The caller owns
 * the result.
 */
PastFiles *colab_history_read(const Context *context, gint64 time, const char *const *names,
			      gboolean *stale, GError **error) G_GNUC_WARN_UNUSED_RESULT;
