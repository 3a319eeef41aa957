/* The states of a package's code between two releases, and how one of them is run. */
#pragma once

#include "model/hunk.h"

/* The releases of a change, in its order: good and bad, or broken and fixed. */
typedef enum {
	RELEASE_BEFORE,
	RELEASE_AFTER,
} WhichRelease;

/* These name the code of the two wheels, where a commit has its full id. */
#define CODE_OF_WHEEL_BEFORE "before"
#define CODE_OF_WHEEL_AFTER "after"

typedef struct {
	char *name;
	char *content; /* equal for two whose files are the same, as far as those are laid */
} Code;

/* A step from one commit to the next, on a path through the history. */
typedef struct {
	Code code; /* where it leads */
	char *id;  /* of the commit that it crosses */
	char *subject;
	/* The path goes back here, to a parent, as from a release branch to where that forked. */
	gboolean is_undone;
	char *parent;     /* from which the path came */
	char *merged;     /* its other parent, or NULL */
	GPtrArray *hunks; /* with checksums for their texts; empty at the start of a path */
} Commit;

/* An empty array that owns its commits. */
GPtrArray *commit_list_new(void);

/* Files to lay over the wheel of one release. */
typedef struct {
	WhichRelease wheel;
	const char *code;
	const char *towards;    /* other code, or NULL */
	const GPtrArray *hunks; /* some of those that lead there, in their order */
	const char *key;        /* equal for two that lay the same files */
} Laying;
