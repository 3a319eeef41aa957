/* The files that a checkout is built from: its repository's, or else its folder's. */
#pragma once

#include "base/context.h"

typedef struct {
	char *top;
	char *project;    /* from the top; "" for the top itself */
	GPtrArray *paths; /* of files and links, from the top, sorted */
} SourceTree;

SourceTree *source_tree_list(const Context *context, const char *folder);
void source_tree_free(SourceTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceTree, source_tree_free)

/* Adds every file, or else only those that can change what a build compiles or declares. */
void source_tree_hash(const SourceTree *tree, gboolean every_file, GChecksum *checksum);

/* Into an empty folder, where a build can write at will and git still tells the version. */
gboolean source_tree_copy(const SourceTree *tree, const char *to, GError **error);
