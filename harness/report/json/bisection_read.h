/* Reads back what report/json/bisection.h wrote. */
#pragma once

#include "model/bisection.h"

/*
 * It has no logs, no id and no sequels, which the journal keeps. The JSON does not tell the version
 * that a pin replaces, so both sides of a pin are the same. Fails with INPUT if it is not a
 * bisection that this lastgood knows. The caller owns the result.
 */
Bisection *bisection_from_text(const char *text, GError **error) G_GNUC_WARN_UNUSED_RESULT;
