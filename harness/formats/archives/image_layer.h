/*
 * One layer of a container image, as a list of changes. Layers come before the file that puts them
 * in order, so each is noted down in little memory, and applied later.
 */
#pragma once

#include "base/file_tree.h"
#include "base/tar_stream.h"

/* Which files matter, and how much of them. */
typedef struct {
	/* For the absolute path. It starts with "*", which also matches slashes. */
	const char *pattern;
	/* Gives what to keep of a text, which it may change. NULL keeps only the file's name. */
	char *(*condense)(char *text);
} KeptFile;

/* What all the layers of an archive share. */
typedef struct {
	const KeptFile *kept; /* the first that matches counts; ends with a NULL pattern */
	guint64 bytes;        /* held so far */
	guint64 entries;      /* in the archive so far */
	guint64 applied;      /* can be more, since an image may name one layer many times */
	gboolean exceeded;    /* an error was of a limit, and not of damage */
} LayerBudget;

/* Counts memory that is about to be held, and fails with INPUT past the limit. */
gboolean layer_budget_spend(LayerBudget *budget, guint64 bytes, GError **error);

typedef struct Layer Layer;

Layer *layer_new(LayerBudget *budget);
void layer_free(Layer *layer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layer, layer_free)

/* Notes the current entry of the stream. */
gboolean layer_add(Layer *layer, TarStream *stream, const TarEntry *entry, GError **error);

/* Lays it over the lower layers in `tree`. */
gboolean layer_apply(const Layer *layer, FileTree *tree, GError **error);
