/* A job as JSON, with nothing lost. Errors are INPUT. The caller owns every result. */
#pragma once

#include "model/job.h"

#include <jansson.h>

/* Fails if its command is not UTF-8: JSON would replace the bytes, and another command would run.
 */
json_t *job_to_json(const Job *job, GError **error) G_GNUC_WARN_UNUSED_RESULT;

Job *job_from_json(json_t *json, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* An object with the same keys and texts. */
json_t *job_files_to_json(GTree *files);
gboolean job_files_from_json(GTree *files, json_t *json, GError **error);
