/* The bisections that the HTML report shows. The caller owns every result. */
#pragma once

#include "model/bisection.h"

typedef struct {
	Bisection *result;
	gint64 started;      /* Unix time */
	gboolean superseded; /* the same question was asked again later */
} PageBisection;

#define WHY_NO_PIN                                                                          \
	"No pin was found. Either the last good release does not install beside the other " \
	"packages of the failing environment, or the search was stopped before it tried."

/* "tensorflow-addons 0.12.0 broke cutout" */
char *bisection_headline(const Bisection *bisection);

/* In an array of PageBisection; NULL if it is not there. Borrowed. */
const Bisection *bisection_find(const GPtrArray *shown, gint64 id);

/* What its pin was seen to do. */
char *bisection_pin_caption(const Bisection *bisection);

/* "bad", "good" or "unsure": the class that colours it. */
const char *bisection_tone(const Bisection *bisection);
