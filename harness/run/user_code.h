/* Tells the user's own files from installed and generated ones. */
#pragma once

#include "model/job.h"

/* Whether it lies in the job's folder or its working folder. It need not exist any more. */
gboolean user_code_folder_holds(const Job *job, const char *path);

/* A file as the user would name it: from their working folder if it lies there. */
char *user_code_name(const Job *job, const char *file);

/* `file` is as Python names it in a traceback. */
gboolean user_code_includes(const Job *job, const char *file);
