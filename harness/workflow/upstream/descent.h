/* One search below the two releases of a change, with its journal. */
#pragma once

#include "workflow/bisect/reopen.h"
#include "workflow/upstream/code.h"
#include "workflow/upstream/upstream.h"

/* What the search found, without words on the package or links. The caller owns it. */
Upstream *descent_run(const Reopened *reopened, const UpstreamRequest *request, const Blame *blame,
		      const Proof *proof, const PackageCode *code,
		      GError **error) G_GNUC_WARN_UNUSED_RESULT;
