/* Answers the requests of a search that need no run, from the journal where it can. */
#pragma once

#include "search/search.h"
#include "workflow/bisect/ends.h"

gboolean lookups_answer(const Ends *ends, const Journal *journal, Search *search,
			const Request *request, GError **error);

/* For any request but that for releases, without the journal. That there is none is an answer too.
 */
gboolean lookups_resolve(const Ends *ends, const Request *request, Resolution *resolution,
			 GError **error);

/* The label of a waypoint that was visited. The caller owns the result. */
char *lookups_waypoint_label(const Journal *journal, guint index);

/* Fails with INFRASTRUCTURE if it is an outage of the index that makes versions unavailable. */
gboolean lookups_confirm(const Ends *ends, const char *refusal, GError **error);
