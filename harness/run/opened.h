/* Which of the user's files a run read, as far as its Pythons could tell. */
#pragma once

#include "base/context.h"
#include "model/job.h"
#include "run/record.h"

/* Sorted absolute paths of files that are still there, or NULL. The caller owns them. */
GStrv opened_list(const Context *context, const Job *job, const Record *record);
