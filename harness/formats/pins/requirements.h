/* Writes a pin into a requirements or constraints file of pip. */
#pragma once

#include "formats/pins/edit.h"

/* Whether pip would want hashes for the pin, and the file does not have them yet. */
gboolean requirements_need_hashes(const Edit *edit, const Pin *pin);

gboolean requirements_pin(Edit *edit, const Pin *pin, GError **error);

/*
 * For a line of such a file that is no requirement. Fails if it installs the package from a path or
 * a URL, or includes a file that rules the pin out.
 */
gboolean requirements_check_other(const Edit *edit, gsize offset, const char *line, const Pin *pin,
				  GError **error);
