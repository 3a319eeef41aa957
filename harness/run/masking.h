/* Takes secrets out of what a run left behind, before anything is made of it. */
#pragma once

#include "model/job.h"
#include "run/record.h"

/* What counts as a secret in that job's runs, for secrets_mask(). The caller owns it. */
GRegex *masking_secrets(const Job *job);

/* Masks the messages of the record in place, and gives the masked log, which the caller owns. */
char *masking_apply(const Job *job, Record *record, const char *log);
