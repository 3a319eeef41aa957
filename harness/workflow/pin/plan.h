/* What is to be written for a bisection, and why. */
#pragma once

#include "formats/pins/edit.h"
#include "model/bisection.h"
#include "workflow/workspace.h"

typedef struct {
	Bisection *bisection;
	GPtrArray *pins; /* Pin */
	char *python;    /* with which it was verified, or NULL */
} PinPlan;

/* Fails with INPUT unless the bisection has a verified pin. The caller owns the result. */
PinPlan *pin_plan_load(Workspace *workspace, const char *id,
		       GError **error) G_GNUC_WARN_UNUSED_RESULT;
void pin_plan_free(PinPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PinPlan, pin_plan_free)

/* Asks the index for the hashes of every file of the pinned release. */
gboolean pin_find_hashes(Workspace *workspace, Pin *pin, const char *python, GError **error);
