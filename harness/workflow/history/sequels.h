/* What `upstream` and `reduce` found after a bisection. It is kept in that one's journal. */
#pragma once

#include "model/night.h"
#include "store/journal.h"

/* Keeps the blame's Upstream, unless an earlier one tells more. */
gboolean sequels_put_upstream(const Journal *journal, const Cause *cause, const Blame *blame,
			      GError **error);
gboolean sequels_put_reduction(const Journal *journal, const Cause *cause,
			       const Reduction *reduction, GError **error);

/* Each fills in what the store has. What cannot be read is left out. */
void sequels_attach(Store *store, Bisection *bisection);
void sequels_attach_to_night(Store *store, Night *night);
