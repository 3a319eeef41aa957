/* Makes a case from a script or a command. */
#pragma once

#include "base/context.h"
#include "base/json.h"

/* It has a script, or else a name and a command. The rest may be NULL. */
typedef struct {
	const char *name;
	const char *script;
	const char *const *command;
	const char *twin;
	const char *target;
	const char *title;
	const char *source;
} CaseDraft;

/*
 * Writes cases/NAME, which must not exist, or else nothing. Gives {"schema", "case", "folder",
 * "requirements", "twin"}, which the caller owns.
 */
json_t *case_create(const Context *context, const CaseDraft *draft,
		    GError **error) G_GNUC_WARN_UNUSED_RESULT;
