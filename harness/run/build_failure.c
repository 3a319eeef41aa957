#include "run/build_failure.h"

#include "base/error.h"
#include "base/text_find.h"
#include "model/case.h"
#include "model/signature.h"

static Outcome *to_outcome(const Package *pin, const SourceBuild *build)
{
	Outcome *outcome = outcome_new(STATUS_FAIL);
	g_autofree char *what = g_strconcat(pin->name, " failed to build", NULL);
	g_autofree char *why = text_first_group(" failed to build \\((.*)\\)$", build->failure);

	outcome->kind = FAILURE_BUILD;
	outcome->unbuilt = g_strdup(pin->name);
	outcome->signature = signature_of_exception(what, why ? why : "");
	outcome->reason = g_strdup(build->failure);
	outcome->exit_status = -1;
	outcome->seconds = build->told.seconds;
	outcome->log = g_strdup(build->told.log);
	return outcome;
}

gboolean build_failure_find(Pool *pool, const Job *job, Outcome **outcome, GError **error)
{
	g_autoptr(SourceBuild) broken = NULL;
	const Package *pin;

	if (!pool_find_broken_build(pool, job->manifest, (const char *const *)job->rebuilt, &pin,
				    &broken, error))
		return FALSE;
	if (!broken)
		return TRUE;

	g_autoptr(Outcome) failure = to_outcome(pin, broken);
	if (job->pattern && !failure_matches_pattern(failure, job->pattern))
		return error_unavailable(error, "%s", broken->failure);
	if (job->pattern) {
		g_free(failure->signature);
		failure->signature = g_strdup(job->pattern);
		failure->by_pattern = TRUE;
	}
	*outcome = g_steal_pointer(&failure);
	return TRUE;
}
