/* Of changes that cannot be told apart, the one to steer by and to call the culprit. */
#pragma once

#include "search/packages/changes.h"

/* The id that stands for all the changes. */
guint lead_of_changes(const Changes *changes);
guint lead_of_unit(const Changes *changes, guint unit);
