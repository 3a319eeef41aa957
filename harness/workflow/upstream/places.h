/* Where in a repository the top-level folders and files of a wheel lie. */
#pragma once

#include "base/git/repository.h"
#include "workflow/upstream/wheels.h"

typedef struct {
	const Repository *repository;
	/* By each top-level name, an array of the paths where it was seen, since code may move. */
	GTree *paths;
} Places;

/* Borrows the repository, and knows of no place yet. */
Places *places_new(const Repository *repository);
void places_free(Places *places);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Places, places_free)

/* Adds where the commit has the wheel's files: by their content, or failing that their names. */
void places_learn(Places *places, const char *commit, const WheelFiles *wheel);

/* FALSE if the commit has it at none of those places. */
gboolean places_find(const Places *places, const char *commit, const char *top, TreeEntry *entry);

/* By its path in a wheel. An id is NULL where there is no such file. */
typedef struct {
	char *path;
	char *before;
	char *after;
} FileChange;

/* An empty array that owns each FileChange, and a way to add one. */
GPtrArray *file_changes_new(void);
void file_changes_add(GPtrArray *changes, const char *path, const char *before, const char *after);

/* Each FileChange at those places. A NULL `before` has no files. The caller owns the array. */
GPtrArray *places_compare(const Places *places, const char *before, const char *after);
