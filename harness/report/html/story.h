/*
 * The card that tells one cause in four steps: what broke, the release, the commit and the pin.
 * Its caller fills the first two and the last.
 */
#pragma once

#include "model/bisection.h"
#include "report/html/html.h"

/* Opens the card and its first step. `tone` is the class that colours the heading. */
void story_begin(Html *html, const char *tone, const char *heading);

/* Closes the step before it. */
void story_begin_release(Html *html);

/* `bisection` may be NULL. If that change is its culprit, the releases that it tried follow. */
void story_add_culprit(Html *html, const Change *change, gboolean is_first,
		       const Bisection *bisection);

/* Of each Change that can only change together with a culprit. Nothing if there is none. */
void story_add_coupled(Html *html, const GPtrArray *changes);

/*
 * The whole third step, from each Upstream and the reduction, which may be NULL. Where nothing was
 * sought yet for the culprits, each a Change, it gives the command for that bisection, if any.
 */
void story_add_commit(Html *html, const GPtrArray *culprits, const GPtrArray *upstreams,
		      const Reduction *reduction, const Bisection *bisection);

/* Begins the last step with the commands, or if they are empty, with `otherwise`. */
void story_add_pin(Html *html, const char *caption, const char *commands, const char *otherwise);

/* `track` tells it from other such links, and may be NULL. */
void story_add_evidence(Html *html, gint64 bisection, const char *track);

void story_end(Html *html);
