/* What a notebook or a lone script asks of an environment. */
#pragma once

#include "workflow/environment/environment.h"

/*
 * Adds those of a notebook's requirements that a recorded environment lacks, as of the date of its
 * newest pin. A version that the environment has stays: it may be what is being searched.
 */
gboolean case_extras_supply(Workspace *workspace, const Case *subject, Environment *environment,
			    GError **error);

/*
 * The Python to use where the environment names none: the case's own, or the one nearest to that
 * on PATH which its requires-python allows. NULL if the usual choice will do. The caller owns it.
 */
char *case_choose_python(const Context *context, const Case *subject);

/* Warns of what was left out of it. */
void case_report_notes(const Context *context, const Case *subject);
