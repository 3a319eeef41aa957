/* Changes a venv in place, so that it ends up as a fresh one would. */
#pragma once

#include "pool/pip/venv.h"

/* Turns it from its `contents`, which this does not update, into `manifest`. */
gboolean venv_sync(const Venv *venv, const Manifest *manifest, GError **error);

/* Installs the manifest's distributions over whatever another installer has put there. */
gboolean venv_overlay(const Venv *venv, const Manifest *manifest, GError **error);
