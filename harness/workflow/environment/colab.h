/* Colab's runtimes, from the lists that Google publishes in googlecolab/backend-info. */
#pragma once

#include "base/context.h"
#include "model/manifest.h"

/* "colab-tpu", "colab-cpu@DATE", "colab-gpu@FOLDER" and so on, or a folder with such lists. */
gboolean colab_recognise(const char *argument);

/* `python` is to judge markers for, and may be NULL. The caller owns the result. */
Manifest *colab_load(const Context *context, const char *argument, const char *python,
		     GError **error) G_GNUC_WARN_UNUSED_RESULT;
