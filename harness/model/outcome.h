/* What one run of a script showed. An infrastructure error is a GError, never an outcome. */
#pragma once

#include <glib.h>

typedef enum {
	STATUS_PASS,
	STATUS_FAIL,
	STATUS_UNTESTABLE,
} Status;

/* Counted, and not changed once shared. */
typedef struct {
	Status status;
	gboolean started;    /* the script was started, so this counts as a run */
	gboolean no_program; /* or it was not, because the command is not there to start */
	char *signature;     /* of a failure, else NULL */
	char *reason;        /* why it is untestable, or the failure's line as printed; or NULL */

	/* What the failure says is not installed: a dotted module, or a distribution; or NULL. */
	char *missing_module;

	int exit_status; /* -1 if it did not exit by itself */
	int signal;
	double seconds;
	gint64 peak_memory; /* bytes */
	double metric;      /* the case's own, lower being better; 0 if it reported none */
	gboolean cold;      /* the first run after an install, which also compiles bytecode */
	char *log;          /* bounded, valid UTF-8; or NULL */

	GStrv traceback; /* top-level modules on the failing stack, innermost first; or NULL */
	GStrv loaded;    /* top-level modules that were imported; or NULL */
	char *host_hash; /* manifest_host_hash() of the machine that ran it; or NULL */
} Outcome;

Outcome *outcome_new(Status status);
/* For an environment in which the script could not even start. */
Outcome *outcome_new_untestable(const char *reason);
Outcome *outcome_ref(const Outcome *outcome);
void outcome_unref(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_unref)

const char *status_name(Status status);
gboolean status_from_name(const char *name, Status *status);
