/* Hashes several texts into one checksum. */
#pragma once

#include <glib.h>

/* Adds the text with its NUL, so that texts cannot run into each other. NULL counts as "". */
void checksum_add_text(GChecksum *checksum, const char *text);
