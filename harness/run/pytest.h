/* Both directions between a job and python/_lastgood_pytest.py. */
#pragma once

#include "run/classify.h"
#include "run/scratch.h"

/* Has pytest load the plug-in, and writes down which tests it is to run. */
gboolean pytest_prepare(const Job *job, const Scratch *scratch, GStrv *envp, GError **error);

/* What the plug-in recorded. The caller owns the result. */
TestResults *pytest_results(const FinishedRun *run);
