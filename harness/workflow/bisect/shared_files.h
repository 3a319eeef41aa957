/* What a result must say where two distributions own the same files. */
#pragma once

#include "model/bisection.h"
#include "workflow/bisect/ends.h"

/*
 * Names such pairs in the notes, if the pins change one of the two or an end did not behave as it
 * should. Adds to the pins what they would damage: as a removal and a pin, to install it again.
 */
gboolean shared_files_explain(const Ends *ends, Bisection *result, GError **error);
