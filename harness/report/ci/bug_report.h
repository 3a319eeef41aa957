/* A bisection as a bug report, to paste into the tracker of the package that it blames. */
#pragma once

#include "store/store.h"

#include <jansson.h>

/*
 * Markdown from `result`, the stored JSON of the bisection `id`, and from the environments and the
 * log in its journal. `scripts` is the text of the case's scripts by Script, either of which may be
 * NULL; without `scripts`, they are those last recorded under the case's name.
 *
 * Fails with INPUT if the bisection ended without a cause. The caller owns the result.
 */
char *bug_report_render(Store *store, gint64 id, const json_t *result, const char *const *scripts,
			GError **error) G_GNUC_WARN_UNUSED_RESULT;
