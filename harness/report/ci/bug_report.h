/* A bisection as a bug report, to paste into the tracker of the package that it blames. */
#pragma once

#include "model/bisection.h"
#include "model/history.h"

/* Markdown. Fails with INPUT if the bisection ended without a cause. The caller owns the result. */
char *bug_report_render(const Bisection *bisection, const BisectionRecord *record,
			GError **error) G_GNUC_WARN_UNUSED_RESULT;
