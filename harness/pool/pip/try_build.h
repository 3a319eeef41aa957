/* Finds out whether a pin without a wheel builds here. */
#pragma once

#include "pool/facts.h"
#include "tools/tools.h"

/* Fails with UNAVAILABLE if it does not. Builds nothing whose outcome is known already. */
gboolean pin_try_build(Tools *tools, PinFacts *facts, const Interpreter *interpreter,
		       const Package *pin, GError **error);
