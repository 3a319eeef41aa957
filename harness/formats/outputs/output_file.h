/* Reads what a run wrote, in the format that the ending of its name tells. */
#pragma once

#include "base/json.h"
#include "model/readout.h"

gboolean output_is_binary(const char *name);

/* A text must be UTF-8 by now. Errors do not name the file. The caller owns the result. */
Readout *output_read(const char *name, GBytes *content, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Of an array of Readout. It is read back as NULL where there is no JSON. */
json_t *outputs_to_json(const GPtrArray *readouts);
gboolean outputs_from_json(const json_t *json, GPtrArray **readouts, GError **error);
