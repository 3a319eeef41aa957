/* The exception at the bottom of a failure, with what tells it apart from others. */
#pragma once

#include <glib.h>

/* Any text but the signature may be NULL, if it is not known. */
typedef struct {
	char *signature;  /* of this exception alone */
	char *handled;    /* the signature of the one in whose `except` block it was raised */
	char *user_lines; /* the user's code on the way to it, innermost first: "a.py:9 b.py:3" */
	char *importing;  /* the library module that was being imported from there */

	/* The first of those lines, for people: "src/a.py:9", and what is written there. */
	char *user_place;
	char *user_statement;

	/* Where it was raised. */
	char *package; /* the top-level module */
	char *function;
	char *statement;
	char *nearby; /* the `raise` and `assert` statements around it, one a line */
} Root;

/* An empty array that owns its roots. */
GPtrArray *root_list_new(void);

/* Appends an empty root, which the list owns. */
Root *root_list_add(GPtrArray *roots);
