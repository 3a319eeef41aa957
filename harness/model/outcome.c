#include "model/outcome.h"

static const char *const status_names[] = {
	[STATUS_PASS] = "pass",
	[STATUS_FAIL] = "fail",
	[STATUS_UNTESTABLE] = "untestable",
};

Outcome *outcome_new(Status status)
{
	Outcome *outcome = g_atomic_rc_box_new0(Outcome);

	outcome->status = status;
	outcome->started = TRUE;
	return outcome;
}

Outcome *outcome_new_untestable(const char *reason)
{
	Outcome *outcome = outcome_new(STATUS_UNTESTABLE);

	outcome->started = FALSE;
	outcome->exit_status = -1;
	outcome->reason = g_strdup(reason);
	return outcome;
}

Outcome *outcome_ref(const Outcome *outcome)
{
	return g_atomic_rc_box_acquire((Outcome *)outcome);
}

static void outcome_clear(void *data)
{
	Outcome *outcome = data;

	g_free(outcome->signature);
	g_free(outcome->reason);
	g_free(outcome->missing_module);
	g_free(outcome->log);
	g_strfreev(outcome->traceback);
	g_strfreev(outcome->loaded);
	g_free(outcome->host_hash);
}

void outcome_unref(Outcome *outcome)
{
	if (outcome)
		g_atomic_rc_box_release_full(outcome, outcome_clear);
}

const char *status_name(Status status)
{
	return status_names[status];
}

gboolean status_from_name(const char *name, Status *status)
{
	for (Status each = 0; each < G_N_ELEMENTS(status_names); each++) {
		if (g_strcmp0(name, status_names[each]) == 0) {
			*status = each;
			return TRUE;
		}
	}
	return FALSE;
}
