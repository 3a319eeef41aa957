/* What is copied along with a list, from a terminal or a web page. */
#pragma once

#include "formats/environments/reading.h"

/*
 * The text with plain spaces, no colours, and an empty line in place of each prompt or warning,
 * which gets a note, and of each that names the interpreter, which is added. The caller owns it.
 */
char *pasted_remove(Reading *reading, const char *text, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Appends one line with plain spaces and no colours. */
void pasted_append_plain(GString *out, const char *line);
