/* A prepared manifest as JSON, with the notes and omissions that its file does not hold. */
#pragma once

#include "base/json.h"
#include "model/manifest.h"

/* The caller owns both results. `origin` names the JSON in an error. */
json_t *prepared_to_json(const Manifest *manifest);
Manifest *prepared_from_json(const json_t *json, const char *origin,
			     GError **error) G_GNUC_WARN_UNUSED_RESULT;
