/* Where conda and the Python index call one thing by two names, or two things by one. */
#pragma once

/*
 * The normalised name of the distribution that a conda package of this name holds. NULL where the
 * index's package of that name is something else. The caller owns the result.
 */
char *conda_name_to_distribution(const char *name);
