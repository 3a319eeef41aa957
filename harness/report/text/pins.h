/* Changes to an environment, as commands to paste. */
#pragma once

#include "model/diff.h"

#define BUILD_CONSTRAINTS "build-constraints.txt"

typedef struct {
	gboolean colour;
	gboolean flush_left;     /* or else each line is indented */
	gboolean exact;          /* the installers are told to resolve nothing */
	const char *pip_options; /* that tell pip where the packages are; or NULL */
} PinStyle;

/* Appends lines that make each Change. */
void pins_append(GString *out, const PinStyle *style, const GPtrArray *changes);

/* Whether the changes both remove and pin that one's package, which is to install it anew. */
gboolean pins_reinstall(const GPtrArray *changes, const Change *change);

/* A Change that adds each of its packages of that kind. The caller owns the array. */
GPtrArray *pins_of_kind(const Manifest *manifest, PackageKind kind);

/* Whether one of them is a build constraint. */
gboolean pins_hold_tool(const GPtrArray *changes);
