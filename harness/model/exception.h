/* A Python exception, and the stack on which it was raised. */
#pragma once

#include <glib.h>

typedef struct {
	char *file;     /* as Python named it on the machine that ran it */
	int line;       /* 0 if unknown */
	char *function; /* or NULL */
	char *module;   /* dotted; NULL if a log shows a file that is not installed */
} StackFrame;

typedef struct {
	char *type;        /* a log may give it with its module; NULL for a dumped stack */
	char *message;     /* never NULL */
	gboolean is_cause; /* the exception before it in its chain was raised `from` this one */
	GPtrArray *frames; /* StackFrame, innermost first; one that recurs is listed once */
} Exception;

/* An empty array that owns its exceptions. */
GPtrArray *exception_chain_new(void);

/* Appends an exception without frames. The chain owns the result. */
Exception *exception_chain_add(GPtrArray *chain, const char *type, const char *message);

/* Appends a copy of the next frame outwards. */
void exception_add_frame(Exception *exception, const StackFrame *frame);

/* Whether its type has that name, in whatever module. `exception` may be NULL. */
gboolean exception_is(const Exception *exception, const char *type);
