/* A manifest as a file that other tools install. The caller owns every result. */
#pragma once

#include "model/manifest.h"

typedef enum {
	EXPORT_REQUIREMENTS,
	EXPORT_PYLOCK, /* which takes an index to write */
	EXPORT_CONDA,
} ExportFormat;

const char *export_format_name(ExportFormat format);
gboolean export_format_from_name(const char *name, ExportFormat *format);

/* A copy without what the format cannot hold, and with a note that names it. */
Manifest *export_narrow(const Manifest *manifest, ExportFormat format);

/* These take a narrowed manifest, and write its notes as comments. */
char *export_requirements(const Manifest *manifest);
char *export_pylock(const Manifest *manifest, const char *lock);
char *export_conda(const Manifest *manifest);
