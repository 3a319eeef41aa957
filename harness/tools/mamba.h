/* Finds and runs micromamba, with the user's mirrors and credentials but none of their choices. */
#pragma once

#include "base/context.h"
#include "base/json.h"
#include "base/process/process.h"

#define MAMBA_NETWORK_TROUBLE \
	"Download error|Unable to retrieve repodata|not loaded|Failed to download"

/* Below the cache. */
#define MAMBA_LOCK "mamba.lock"

/* NULL if it is not installed. The caller owns the path. */
char *mamba_locate(void);

/* Where it keeps its packages. The caller owns the path. */
char *mamba_root(const Context *context);

/* Our variables, changed so that it keeps its packages below `root`. The caller owns them. */
GStrv mamba_environment(const char *root);

/*
 * Only one may run at a time, since its own locks give up, or let two unpack the same package.
 * Gives a descriptor to close, or -1.
 */
int mamba_wait_turn(const Context *context, GError **error);

/*
 * What it answers in JSON; the caller owns that. Unless `refresh` is set, a channel's listing that
 * is in the cache serves, however old.
 *
 * It exits 1 whatever went wrong, so the error is UNAVAILABLE only where its words are plainly
 * about the packages, and otherwise INFRASTRUCTURE.
 */
json_t *mamba_run(const Context *context, const char *const *arguments, gboolean refresh,
		  GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The same, for a call that has ended. */
json_t *mamba_read_answer(const ProcessResult *result, GError **error) G_GNUC_WARN_UNUSED_RESULT;
