/* The store as tables of JSON, for the HTML report. Each query is a file in store/export/. */
#pragma once

#include "store/store.h"

typedef struct {
	guint runs;       /* the newest so many, and the newest of each kind; 0 for all */
	gint64 log_bytes; /* for the logs of all cases together */
} ExportLimits;

/* Until the end, every read sees the store as it was at the beginning, and nothing may write. */
gboolean store_begin_export(Store *store, ExportLimits limits, GError **error);
void store_end_export(Store *store);

/*
 * "QUERY": {"columns": [...], "rows": [[...], ...]} for each query, with commas between them. A row
 * ends at its last value that is not null. `key` is the queries' parameter, or 0 if they have none.
 * The caller owns the result.
 */
char *store_export_tables(Store *store, const char *const *queries, gint64 key,
			  GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The first column of a query, in an array of gint64 that the caller owns. */
GArray *store_export_keys(Store *store, const char *query,
			  GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Sets `text` to NULL if there is none. */
gboolean store_export_manifest(Store *store, gint64 id, char **text, GError **error);
