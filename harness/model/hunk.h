/* Lines next to each other in which two states of a package's code differ. */
#pragma once

#include <glib.h>

/* What a hunk takes out, or what it puts in. */
typedef struct {
	char *text;    /* NULL if there is no such file, and "" if that is not text */
	GStrv defines; /* the names that it binds outside functions, and the other side does not */
	GStrv words;   /* the names that it mentions, and the other side does not */
} HunkSide;

typedef struct {
	char *file;     /* its path in the wheel */
	char *function; /* the first that it changes, as "Class.method"; or NULL */
	char *diff;     /* for people, with the lines around it */

	/* A file that comes, goes or is not text has one hunk. Else this is where it starts. */
	gboolean is_whole;
	gsize offset;
	HunkSide removed;
	HunkSide added;

	/*
	 * The bare name of each function whose statements it changes, and "" for those outside any.
	 * It is empty if only comments, docstrings and blank lines change.
	 */
	GStrv scopes;
	gboolean exports; /* other modules may import what it defines */
} Hunk;

/* An empty array that owns its hunks. */
GPtrArray *hunk_list_new(void);

/* `before` with those of the hunks that are of that file, in their order. None may be whole. */
GBytes *hunks_apply(const GPtrArray *hunks, const char *file, GBytes *before);

/* Whether it changes numbers, truth values or operators and no name, and so needs no other hunk. */
gboolean hunk_changes_only_values(const Hunk *hunk);

/* Whether it puts back the code that the earlier one changed. */
gboolean hunk_undoes(const Hunk *hunk, const Hunk *earlier);
