/* Finished nights. One that was killed is only an unfinished run of RUN_NIGHT. */
#pragma once

#include "model/night.h"
#include "store/store.h"

/* With the outcomes, as a Grid has them. That there is no such night is an INPUT error. */
Night *store_load_night(Store *store, gint64 id, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/*
 * Finishes the run `night->id`, whole or not at all. It must have a column for each track, and a
 * cell for each result.
 */
gboolean store_put_night(Store *store, const Night *night, GError **error);
