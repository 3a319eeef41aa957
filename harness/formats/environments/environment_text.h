/* The text of a file that describes an environment, and what reading it may ask for. */
#pragma once

#include "formats/environments/lock_choice.h"

/* Where the files are that a text includes. The caller owns both results. */
typedef struct {
	/* What to read for `path`, as the file `where` names it. */
	char *(*beside)(const char *where, const char *path);
	char *(*read)(const char *where, GError **error);
} Includer;

typedef struct {
	const char *text;         /* as text_decode() gives it */
	const char *where;        /* names it in errors */
	const Includer *includer; /* or NULL, if it stands alone */
	const char *python; /* to judge markers for, in place of the one that it names; or NULL */
	/* Gives a version to free, or NULL. Asked only if one is needed and none is named. */
	char *(*guess_python)(const void *data);
	const void *data;
	const char *folder; /* on disk, that the paths of checkouts start from; or NULL */
	LockChoice choice;  /* borrowed */
} EnvironmentText;
