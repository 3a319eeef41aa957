/* What CI systems, Docker and Markdown put around the lines of a program's output. */
#pragma once

#include <glib.h>

/* The text's lines without that, or colours. Each keeps its own indentation. The caller owns them.
 */
GStrv margins_remove(const char *text);
