/* Reads a recorded run back. */
#pragma once

#include "model/grid.h"
#include "store/store.h"

/* One of the results, with its log and how it failed. The caller owns it. */
Outcome *store_load_outcome(Store *store, gint64 result, GError **error) G_GNUC_WARN_UNUSED_RESULT;

Grid *store_load_grid(Store *store, gint64 run, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* For each RunKind, the Grid of the newest run that has a cell, if any. */
GPtrArray *store_load_latest_grids(Store *store, GError **error) G_GNUC_WARN_UNUSED_RESULT;
