/* The difference between two texts, as a unified diff. */
#pragma once

#include <glib.h>

/* Its hunks without a header, or "" if they are equal. The caller owns the result. */
char *git_diff_texts(const char *before, const char *after,
		     GError **error) G_GNUC_WARN_UNUSED_RESULT;
