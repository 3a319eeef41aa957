/* An exception, or the stack dump of a crash or hang, and how to find it in a log. */
#pragma once

#include "model/exception.h"

#define TRACEBACK_HEADER "Traceback (most recent call last):"

typedef struct {
	GPtrArray *chain;   /* as in an outcome */
	Exception *last;    /* the one that was raised last, with which the chain begins */
	GPtrArray *modules; /* top-level, innermost first, each once */

	/* Of the last exception in the chain. */
	GPtrArray *members; /* Failure, if it is a group; else empty */
	char *child_output; /* what a child process printed, if the exception holds it; or NULL */
} Failure;

Failure *failure_new(const char *type, const char *message);
void failure_free(Failure *failure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Failure, failure_free)

/* Appends the top level of a module, unless it is there already or says nothing about the case. */
void failure_add_module(Failure *failure, const char *name);

/* pytest's last failure, or else the last traceback. NULL if the log has neither. */
Failure *failure_from_log(const char *log);

/* The failure whose traceback a worker has passed on within a message, or NULL. */
Failure *failure_from_message(const char *message);

/* The line of source at which the last failure in a log was raised, or NULL. The caller owns it. */
char *failure_source_line(const char *log);

/* The stacks that faulthandler dumped last, with its first line as the message; or NULL. */
Failure *failure_from_dump(const char *log);

/* Whether a module is part of lastgood's own machinery, or the script itself. */
gboolean module_is_machinery(const char *name);
