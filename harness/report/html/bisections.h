/* The bisections that the HTML report shows. The caller owns every result. */
#pragma once

#include "model/bisection.h"
#include "model/night.h"
#include "store/store.h"

typedef struct {
	Bisection *result;
	gint64 started;      /* Unix time */
	gboolean superseded; /* the same question was asked again later */
} PageBisection;

typedef struct {
	GPtrArray *shown; /* PageBisection, newest first */
	guint omitted;
	guint unreadable;
} PageBisections;

/* The newest `limit` that finished, or all for 0, and those that `night` rests on, if any. */
PageBisections *page_bisections_load(Store *store, guint limit, const Night *night,
				     GError **error) G_GNUC_WARN_UNUSED_RESULT;
void page_bisections_free(PageBisections *bisections);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PageBisections, page_bisections_free)

/* "tensorflow-addons 0.12.0 broke cutout" */
char *bisection_headline(const Bisection *bisection);

/* What its pin was seen to do. */
char *bisection_pin_caption(const Bisection *bisection);

/* "bad", "good" or "unsure": the class that colours it. */
const char *bisection_tone(const Bisection *bisection);
