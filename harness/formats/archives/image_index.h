/* The JSON files of `docker save` and of an OCI layout, which tell what images an archive holds. */
#pragma once

#include <glib.h>

typedef struct {
	GPtrArray *names; /* its tags; perhaps none */
	char *platform;   /* "linux/amd64" */
	GStrv layers;     /* paths in the archive, the lowest first */
	GStrv variables;  /* "NAME=value" */
	char *user;       /* or NULL */
} ImageEntry;

/* The text of a file in the archive, or NULL. */
typedef const char *(*ImageDocumentFunc)(const char *path, void *data);

/* Whether these are the files of an image, rather than of a root file system. */
gboolean image_index_exists(ImageDocumentFunc document, void *data);

/* At least one ImageEntry, in an array that owns them. Errors are INPUT. */
GPtrArray *image_index_read(ImageDocumentFunc document, void *data,
			    GError **error) G_GNUC_WARN_UNUSED_RESULT;

/*
 * The one that has each of `choices` as a name or as its platform. Of several platforms, this
 * machine's is taken. The error lists what there is to choose.
 */
const ImageEntry *image_index_choose(const GPtrArray *entries, const char *const *choices,
				     GError **error);

/* "app:1.0 (linux/amd64)". The caller owns it. */
char *image_entry_describe(const ImageEntry *entry);
