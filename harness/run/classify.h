/* Turns what a run left behind into its outcome. */
#pragma once

#include "base/process/process.h"
#include "model/outcome.h"
#include "model/target.h"
#include "run/record.h"

typedef struct {
	const char *pattern; /* the job's; or NULL */
	const Target *target;
	const ProcessResult *process; /* with its output merged */
	const Record *record;
	gboolean through_runner; /* so the record has stages */
} FinishedRun;

/* The caller owns the result. */
Outcome *classify_run(const FinishedRun *run);

/* For a run that turns out to say nothing of the case. Takes the reason. */
void classify_as_untestable(Outcome *outcome, char *reason);
