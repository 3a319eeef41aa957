/* TPUs and GPUs, told from local files and variables: no driver is loaded and no service asked. */
#pragma once

#include "base/json.h"
#include "model/manifest.h"

/* Adds "tpu" and "gpu", each with its type as the version, only if such a device is there. */
void accelerator_capture(Manifest *manifest, const char *root, const char *const *envp);

/* The type of each TPU, by "VENDOR:DEVICE" on the PCI bus. The caller owns the result. */
json_t *accelerator_tpu_types(void);
