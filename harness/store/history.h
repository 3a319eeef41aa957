/* What was done in a project, newest first. A limit of 0 is none; the caller owns every result. */
#pragma once

#include "model/history.h"
#include "store/bisections.h"
#include "store/grid.h"

/* An array that owns each Entry of that kind, and of that number unless it is 0. */
GPtrArray *store_list_entries(Store *store, EntryKind kind, gint64 number, guint limit,
			      GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* An array that owns each Sighting of the case. */
GPtrArray *store_list_sightings(Store *store, const char *name, guint limit,
				GError **error) G_GNUC_WARN_UNUSED_RESULT;
/* Likewise of a test, by its node ID. */
GPtrArray *store_list_test_sightings(Store *store, const char *test, guint limit,
				     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Of every case that a run or a night recorded. */
GStrv store_list_case_names(Store *store, GError **error) G_GNUC_WARN_UNUSED_RESULT;
