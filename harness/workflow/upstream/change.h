/* What lies below one change of a cause. */
#pragma once

#include "workflow/bisect/reopen.h"
#include "workflow/upstream/upstream.h"

/* That nothing can be found is no error. The caller owns the result, which has no name yet. */
Upstream *change_descend(const Reopened *reopened, const UpstreamRequest *request,
			 const Cause *cause, const Blame *blame,
			 GError **error) G_GNUC_WARN_UNUSED_RESULT;
