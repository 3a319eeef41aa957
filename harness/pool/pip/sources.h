/* In an environment that names its build tools, we build the releases that have no wheel. */
#pragma once

#include "pool/facts.h"
#include "resolve/pip/source.h"

/* A copy in which each of those is its wheel, as an installer needs it. The caller owns it. */
Manifest *sources_to_wheels(Tools *tools, PinFacts *facts, const Manifest *manifest,
			    GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Likewise to learn what they require: any wheel will do, and one that has none is left out. */
Manifest *sources_to_any_wheels(Tools *tools, PinFacts *facts, const Manifest *manifest,
				GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* As pool_find_broken_build(). */
gboolean sources_find_broken(Tools *tools, const Manifest *manifest, const char *const *rebuilt,
			     const Package **pin, SourceBuild **broken, GError **error);
