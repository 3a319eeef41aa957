/* The bisections that the HTML report shows. The caller owns every result. */
#pragma once

#include "model/bisection.h"

typedef struct {
	Bisection *result;
	gint64 started;      /* Unix time */
	gboolean superseded; /* the same question was asked again later */
} PageBisection;

/* "tensorflow-addons 0.12.0 broke cutout" */
char *bisection_headline(const Bisection *bisection);

/* What its pin was seen to do. */
char *bisection_pin_caption(const Bisection *bisection);

/* "bad", "good" or "unsure": the class that colours it. */
const char *bisection_tone(const Bisection *bisection);
