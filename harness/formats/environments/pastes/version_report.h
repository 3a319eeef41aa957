/* What a library prints of its environment, for a bug report. `lines` are without margins. */
#pragma once

#include "formats/environments/pastes/glimpse.h"
#include "formats/environments/reading.h"

gboolean version_report_recognise(char **lines);

/* All that the lines hold. Python and pip's packages go to the glimpse, and the rest is added. */
gboolean version_report_read(Reading *reading, char **lines, Glimpse *glimpse, GError **error);
