/* What pip and uv print as they install, among any other output. `lines` are without margins. */
#pragma once

#include "formats/environments/pastes/glimpse.h"
#include "formats/environments/reading.h"

gboolean install_log_recognise(char **lines);

/* What is installed at its end. The caller owns the result. */
Glimpse *install_log_read(Reading *reading, char **lines, GError **error) G_GNUC_WARN_UNUSED_RESULT;
