/* Tells the notes that could change an answer from the routine ones. */
#pragma once

#include <glib.h>

/* Those that are not known to be routine, in their order. The caller owns the array alone. */
GPtrArray *notes_caveats(const GPtrArray *notes);
