/* What `conda activate` does to the variables, beyond PATH. */
#pragma once

#include "base/context.h"

/*
 * Changes `envp` if `python` is that of a conda environment which is not active already. Its
 * packages' scripts run, in bash. A failure is INPUT if it is theirs.
 */
gboolean activation_apply(const Context *context, const char *python, GStrv *envp, GError **error);
