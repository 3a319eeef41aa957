/* Writes a pin into conda's environment.yml. */
#pragma once

#include "formats/pins/edit.h"

/* Python and conda's packages go among the dependencies, and pip's into their `pip:` list. */
gboolean conda_file_pin(Edit *edit, const Pin *pin, GError **error);
