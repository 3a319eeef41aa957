/* Reads `docker save`, an OCI archive or a tarball of a root file system, in one pass. */
#pragma once

#include "formats/archives/image_layer.h"

typedef struct {
	FileTree *tree;  /* the kept files and all symbolic links, with the layers applied */
	char *name;      /* with the platform; NULL for a root file system, as are the next two */
	GStrv variables; /* "NAME=value" */
	char *user;
	guint others; /* images in the archive that were not chosen */
} Image;

/* `choices` are as for image_index_choose(). The caller owns the result. */
Image *image_archive_read(const Context *context, int fd, const KeptFile *kept,
			  const char *const *choices, GError **error) G_GNUC_WARN_UNUSED_RESULT;
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)
