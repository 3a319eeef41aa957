/* What a bisection knows of one cause, as a reduction needs it. */
#pragma once

#include "base/json.h"
#include "workflow/bisect/reopen.h"

typedef struct {
	const Reopened *reopened;
	Cause *cause;
	guint number; /* of the cause, from 1 */
	Proof proof;  /* of its first culprit, but without checkouts: a case stands alone */
	Outcome *failure;
	GPtrArray *roots; /* the folders in which the project's modules may be */
} Original;

/* Fails with INPUT if there is no such cause, or it is none that a case could show. */
gboolean original_load(Original *original, const Reopened *reopened, guint number, GError **error);
void original_clear(Original *original);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Original, original_clear)

/* The Order of python/gathering.py. The caller owns it. */
json_t *original_to_order(const Original *original, GError **error) G_GNUC_WARN_UNUSED_RESULT;
