/* What one run of a script showed. An infrastructure error is a GError, never an outcome. */
#pragma once

#include "model/exception.h"
#include "model/root.h"

/* A shell exits with this plus the number of the signal that ended its command. */
#define SHELL_SIGNAL_BASE 128

typedef enum {
	STATUS_PASS,
	STATUS_FAIL,
	STATUS_UNTESTABLE,
} Status;

typedef enum {
	FAILURE_UNKNOWN, /* it did not fail, or a person reported the failure */
	FAILURE_EXCEPTION,
	FAILURE_SIGNAL,
	FAILURE_TIMEOUT,
	FAILURE_EXIT_STATUS, /* not 0, and no exception explains it */
	FAILURE_OUTPUT,      /* it exited with 0, but a file that was to be read cannot be */
	FAILURE_BUILD,       /* a package did not build, so the script never started */
} FailureKind;

typedef struct TestResults TestResults;

/* Counted, and not changed once shared. */
typedef struct {
	Status status;
	gboolean started;    /* the script, or a build that is judged: this counts as a run */
	gboolean no_program; /* or it was not, because the command is not there to start */
	char *signature;     /* of a failure, else NULL */
	char *reason;        /* why it is untestable, or the failure's line as printed; or NULL */

	/* How it failed. A pattern replaces the signature alone, and leaves these as they are. */
	FailureKind kind;
	gboolean by_pattern; /* the case's pattern matched, and is the signature */
	gboolean in_check;   /* the script passed, and the target's check failed */

	/*
	 * The Exception that ended the run, followed by those that led to it. After a signal or a
	 * timeout it is the stack that Python dumped. NULL if there is neither, and never empty.
	 */
	GPtrArray *exceptions;
	/* The Root of that exception, or one for each member of a group. NULL, or never empty. */
	GPtrArray *roots;

	/* What the failure says is not installed: a dotted module, or a distribution; or NULL. */
	char *missing_module;
	char *unbuilt; /* the name of the package, for FAILURE_BUILD; else NULL */

	int exit_status; /* -1 if it did not exit by itself */
	int signal;
	double seconds;
	double compiling;   /* the part of those that went to the bytecode of installed files */
	gint64 peak_memory; /* bytes */
	double metric;      /* the case's own, or 0; only a positive one can be a cost */
	gboolean has_metric;
	gboolean cold; /* the first run after an install, which also compiles bytecode */
	char *log;     /* bounded, valid UTF-8; or NULL */

	GStrv traceback; /* top-level modules on the failing stack, innermost first; or NULL */
	GStrv loaded;    /* top-level modules that were imported; or NULL */
	GStrv ran;       /* sorted: "path:function" of each that was traced to run; or NULL */
	char *host_hash; /* manifest_host_hash() of the machine that ran it; or NULL */

	GStrv opened;  /* the user's files that its Pythons read, by absolute path; or NULL */
	GStrv written; /* what it made or changed in the project and at home; or NULL */
	gboolean shared_files; /* it had no private view of those folders, so later runs saw them */

	GPtrArray *readouts; /* a Readout for each thing that its job compares, if it passed */
	TestResults
		*tests; /* NULL unless the job was judged test by test, and its runner started */
} Outcome;

Outcome *outcome_new(Status status);
/* For an environment in which the script could not even start. */
Outcome *outcome_new_untestable(const char *reason);
Outcome *outcome_ref(const Outcome *outcome);
void outcome_unref(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_unref)

/* One line for people: the reason, else the signature, else the status's name. Never NULL. */
const char *outcome_summary(const Outcome *outcome);

/* Whether a signal ended it, other than the one that we send at its time limit. */
gboolean outcome_crashed(const Outcome *outcome);
/* That signal, also where a shell reported it as an exit status; or 0. */
int outcome_crash_signal(const Outcome *outcome);
gboolean outcome_timed_out(const Outcome *outcome);

/* Whether it failed while the user's code imported a library. */
gboolean outcome_failed_on_import(const Outcome *outcome);

/* The exception that ended the run, or NULL. */
const Exception *outcome_exception(const Outcome *outcome);

/* Whether it failed for want of a module or a distribution, even one that it does not name. */
gboolean outcome_lacks_package(const Outcome *outcome);

/* Fills in `missing_module`, once the kind, the exceptions and the reason are set. */
void outcome_find_missing_module(Outcome *outcome);

/* Fills in how it failed from its reason, for a record that has only the texts. */
void outcome_derive_failure(Outcome *outcome);

const char *failure_kind_name(FailureKind kind);
FailureKind failure_kind_from_name(const char *name); /* FAILURE_UNKNOWN for any other */

const char *status_name(Status status);
gboolean status_from_name(const char *name, Status *status);
