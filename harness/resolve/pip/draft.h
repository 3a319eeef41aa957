/* A manifest on its way through pip_prepare(), and the steps that it takes. */
#pragma once

#include "resolve/backend.h"

typedef struct {
	Tools *tools;
	const Manifest *given;
	Manifest *manifest;
	gboolean whole_machine; /* recorded by a tool, so a name that no index knows is no typo */
	gboolean may_lack;      /* dependencies may be missing */
	gboolean installable;   /* every pin is known to install on its interpreter */
	gboolean has_checkouts; /* those that it has were built, and so can stay */
	gint64 date_below;      /* of its newest conda pin, or 0 */
	GPtrArray *left_out;    /* names */
} Draft;

/* Substitutes or leaves out the pins that belong to the machine on which they were recorded. */
gboolean draft_replace_foreign(Draft *draft, GError **error);

/*
 * Likewise for a whole machine's pins whose URLs are private or have expired. Tries those that
 * `complaint` names, or all if it is NULL, and counts those that had to go.
 */
gboolean drafts_replace_dead_urls(const GPtrArray *drafts, const char *complaint, guint *replaced,
				  GError **error);

/* Looks every pin up, and substitutes, leaves out or refuses those that the index lacks. */
gboolean draft_replace_unlisted(Draft *draft, GError **error);

/* Builds a machine's pins that have no wheel, and leaves out those that fail to build. */
gboolean drafts_try_builds(Installer *installer, const GPtrArray *drafts, GError **error);

/* Gives the drafts that have pins to build the build tools of their dates. */
gboolean drafts_hold_tools(Installer *installer, const GPtrArray *drafts, GError **error);

/* Leaves the pin out if there is no stand-in. `why` continues "NAME VERSION ...". */
void draft_substitute(Draft *draft, const Package *pin, const ListedRelease *stand_in,
		      const char *why);

/* Leaves the pin out if `failure` is UNAVAILABLE, from its build. Moves any other to `error`. */
gboolean draft_omit_unbuilt(Draft *draft, const Package *pin, GError **failure, GError **error);

/*
 * Keeps only what the requirements need at any of the ends, if that can be told.
 * Fetches no URL that they do not need.
 */
gboolean drafts_narrow(const GPtrArray *drafts, const char *const *needed, GError **error);

/* Adds the dependencies that they lack. */
gboolean drafts_fill(const Resources *resources, const GPtrArray *drafts, GError **error);

/* Records what a report lacks of the others' packages, so that none is taken to be removed. */
void drafts_omit_unnamed(const GPtrArray *drafts);

#define SETUPTOOLS "setuptools"

/* Adds the setuptools that a venv has and `pip freeze` omits, if the index has one. */
gboolean drafts_add_setuptools(const GPtrArray *drafts, GError **error);

/* Fails with INPUT, for a package or (unless it is NULL) a version that the index lacks. */
gboolean refuse_unknown(const Index *index, const Listing *listing, const char *version,
			GError **error);

/* Says why `chosen` is not the interpreter that was `named`, or the `first` that was tried. */
void note_python(Manifest *manifest, const char *named, const Interpreter *first,
		 const Interpreter *chosen);

/* Waivers of all that was left out, for a Problem. The caller owns the result. */
char *draft_waive_left_out(const Draft *draft);
