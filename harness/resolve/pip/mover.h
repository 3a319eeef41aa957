/* A move of pip's packages on its way through pip_move(), and the steps that it takes. */
#pragma once

#include "tools/tools.h"

/* How far the packages that are not pinned may go. Each is tried only if the last one fails. */
typedef struct {
	gboolean inside; /* between their two versions */
	gboolean yanked; /* companions prefer a release that was yanked together with the pin */
	gboolean drop;   /* one that `towards` lacks may go */
} Reach;

typedef struct {
	Tools *tools;
	const GPtrArray *extras;
	const char *python;
	Manifest *from; /* described, as `towards` is if it can be built */
	Manifest *towards;
	Manifest *pins;
	Manifest *preferences;
	Manifest *known;
	Manifest *buildable;
	char *waivers;
	GString *declared;
	GPtrArray *ceilings; /* constraints that hold companions back */
	gint64 date;         /* the end of the day of the newest pin, or 0 */
} Mover;

/* The solution that is nearest to `from`. The caller owns it. */
Manifest *mover_solve(Mover *mover, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Makes it prefer the releases of its date, from those of `from` up to those of `towards`. */
gboolean mover_prefer_day(Mover *mover, GError **error);

/* Whether the move may remove it, because `towards` lacks it and it is not pinned. */
gboolean mover_may_drop(const Mover *mover, const Package *package);

/* One question for the resolver. The caller owns the result. */
Manifest *mover_solve_within(const Mover *mover, const Reach *reach, const Manifest *preferences,
			     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Replaces the solution by one whose companions went less far, if there is one. */
gboolean mover_hold_back(Mover *mover, const Reach *reach, const Manifest *preferences,
			 Manifest **solution, GError **error);
