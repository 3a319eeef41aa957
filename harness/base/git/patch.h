/* The difference between two texts. */
#pragma once

#include <glib.h>

/* A unified diff without a header, or "" if they are equal. The caller owns the result. */
char *git_diff_texts(const char *before, const char *after,
		     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Lines counted from 0, without `end`. */
typedef struct {
	guint start;
	guint end;
} LineRange;

typedef struct {
	LineRange before;
	LineRange after;
} LineEdit;

/* Each LineEdit, in order. The caller owns the array. */
GArray *git_list_edits(const char *before, const char *after,
		       GError **error) G_GNUC_WARN_UNUSED_RESULT;
