/* What pins require, from the metadata that an index serves beside each wheel (PEP 658). */
#pragma once

#include "tools/tools.h"

/* A copy of any manifest with the dependencies that the index tells. Installs nothing. */
Manifest *metadata_ask_requirements(Tools *tools, const Manifest *manifest,
				    GError **error) G_GNUC_WARN_UNUSED_RESULT;
