/* What differs between two manifests in the packages that they do not pin. */
#pragma once

#include "model/diff.h"

/* A package that a side names without a pin, and the other side in another way or not at all. */
typedef struct {
	PackageKind kind;
	char *name;
	char *sides[2]; /* its version, or its range, which is "*" for any; NULL if it is not named
			 */
} OpenChange;

/* An array that owns them. Their packages are neither added nor removed, so they leave `changes`.
 */
GPtrArray *open_changes_take(const Manifest *from, const Manifest *to, GPtrArray *changes);
