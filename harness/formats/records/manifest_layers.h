/* What the reader and the writer of manifests agree on. */
#pragma once

#include "model/manifest.h"

#define SCHEMA 1

/* The layers after "packages", in the order in which they are written. */
static const struct layer {
	const char *key;
	PackageKind kind;
	gboolean is_list; /* of packages; otherwise an object of names and values */
} layers[] = {
	{ "build_tools", KIND_BUILD, FALSE },
	{ "variables", KIND_VARIABLE, FALSE },
	{ "system", KIND_DEB, TRUE },
	{ "host", KIND_HOST, FALSE },
	{ "accelerator", KIND_ACCELERATOR, FALSE },
};

static const struct layer packages_layer = { "packages", KIND_PYPI, TRUE };

static const char *const paste_names[PASTE_COUNT] = {
	[PASTE_LOG] = "log", [PASTE_REPORT] = "report"
};

static inline PackageKind layer_kind(PackageKind kind)
{
	return kind == KIND_CONDA ? KIND_PYPI : kind;
}
