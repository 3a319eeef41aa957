/* Which of an image's interpreters counts, and where that one finds its packages. */
#pragma once

#include "capture/layout.h"
#include "formats/archives/image_archive.h"
#include "model/manifest.h"

/*
 * `wanted` is an environment or an interpreter in the image; NULL follows its PATH. `manifest`
 * holds the image's dpkg packages, and is told of the choice. The caller owns the result.
 */
Layout *image_layout_choose(const Image *image, const char *wanted, Manifest *manifest,
			    GError **error) G_GNUC_WARN_UNUSED_RESULT;
