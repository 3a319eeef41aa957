/* One question for uv's resolver. */
#pragma once

#include "tools/tools.h"

typedef enum {
	/* Nothing is built unless it has no wheel at all. Looks up what is not in `known`. */
	BUILDS_IF_NO_WHEEL,
	/* Likewise, but fails where it would have to pass over a release for lack of a wheel. */
	BUILDS_WITHOUT_DETOUR,
	BUILDS_AS_UV_WOULD, /* also a release that only lacks a wheel for this Python */
	BUILDS_NEVER,       /* looks nothing up */
	BUILDS_UNCHECKED,   /* likewise, for when only the names matter */
} Builds;

typedef struct {
	Tools *tools;
	const char *python; /* need not be installed */

	/* Owned, and a requirement a line. */
	GString *requirements;
	GString *constraints;
	GString *overrides;

	/* Borrowed, and optional. */
	const Manifest *preferences;
	const Manifest *known; /* pins that install on this Python, and that no date rules out */
	const Manifest *buildable; /* other releases that may be built although they have wheels */
	const char *waivers;       /* from waivers_write() */
	const char *declared;      /* from pin_declare_metadata() */
	gint64 date;               /* nothing that was uploaded later */
	Builds builds;
	gboolean without_dependencies;
	gboolean
		prereleases; /* count like any other release, and not only where one is asked for */
} Problem;

Problem *problem_new(Tools *tools, const char *python);
void problem_free(Problem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_free)

/* Add to one of its lists. */
void problem_add_pin(Problem *problem, GString *list, const Package *pin);
void problem_add_pins(Problem *problem, GString *list, const Manifest *pins);

/* The distributions chosen, with a note for each that has no date. The caller owns the result. */
Manifest *problem_solve(const Problem *problem, GError **error) G_GNUC_WARN_UNUSED_RESULT;
