/* The minimal case that was made of a cause. */
#pragma once

#include <glib.h>

/* Counted. */
typedef struct {
	char *folder;   /* as the user named it */
	guint cause;    /* of its bisection, from 1 */
	char *script;   /* the text of its failing.py */
	char *twin;     /* or NULL */
	char *log;      /* of a run that failed; or NULL */
	GStrv files;    /* the modules and data beside them; never NULL */
	GStrv packages; /* the names of those that its environments have; never NULL */
	guint runs;
	guint lines_before;
	guint lines_after;
	gboolean cut_short; /* by the limit on runs or by the user, so it may shrink further */
} Reduction;

Reduction *reduction_new(void);
Reduction *reduction_ref(const Reduction *reduction);
void reduction_unref(Reduction *reduction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reduction, reduction_unref)
