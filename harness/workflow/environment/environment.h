/* Turns an ENV argument into a manifest. The caller owns every result. */
#pragma once

#include "workflow/workspace.h"

typedef struct {
	char *label;          /* short, for people */
	Manifest *manifest;   /* as recorded, not yet prepared */
	char *live_python;    /* the interpreter of a live environment, else NULL */
	gboolean is_reusable; /* slow to read, and the same for every case */
	gint64 date;          /* the end of the day that the argument named, else 0 */
} Environment;

void environment_free(Environment *environment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Environment, environment_free)

/*
 * A NULL argument is the current environment. `python` overrides the workspace's, which
 * overrides the environment's own, which overrides the case's. A date resolves the workspace's
 * requirements, or else the case's. `python` and `subject` may be NULL.
 */
Environment *environment_load(Workspace *workspace, const char *argument, const char *python,
			      const Case *subject, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Likewise for one that is to be stored, with stand-ins for the secrets in its variables. */
Environment *environment_load_public(Workspace *workspace, const char *argument, const char *python,
				     const Case *subject, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Whether one that was loaded for another case need not be loaded again for this. */
gboolean environment_serves(const Environment *environment, const Case *subject);

/* Replaces its manifest with one that resolver_prepare() made of it. */
gboolean environment_prepare(Workspace *workspace, Environment *environment, GError **error);

/* Warns of what reading it left out, for a command that has no other place for the notes. */
void environment_report_notes(const Workspace *workspace, const Environment *environment);
