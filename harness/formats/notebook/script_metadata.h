/* The "# /// script" block of PEP 723. */
#pragma once

#include "model/case.h"

/*
 * Sets the requirements and the Pythons that `source` declares, if it has such a block. Errors are
 * INPUT, and start with `where` and the line.
 */
gboolean script_metadata_read(Case *subject, const char *source, const char *where, GError **error);
