/* The manifest file: versioned JSON, sorted, one package a line. The caller owns every result. */
#pragma once

#include "model/manifest.h"

char *manifest_to_text(const Manifest *manifest);

/* `where` names the text in errors, which are INPUT. */
Manifest *manifest_from_text(const char *text, const char *where,
			     GError **error) G_GNUC_WARN_UNUSED_RESULT;
