/* Requirements of conda's packages that a move breaks, although both its ends keep them. No I/O. */
#pragma once

#include "model/release.h"
#include "model/requirement.h"

typedef struct {
	const Package *holder; /* NULL if there is no conflict */
	const Requirement *requirement;
} CondaConflict;

/* The first by a package of that kind. All three manifests must know their dependencies. */
CondaConflict conda_conflict_find(const Move *move, const Manifest *manifest, PackageKind kind);
