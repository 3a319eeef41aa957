/* Printable text of a bounded size. NULL is the empty string, and the caller owns every result. */
#pragma once

#include <glib.h>

/* With "\n" for "\r\n", and U+FFFD for bad UTF-8 and other control characters than "\n", "\t". */
char *clip_printable(const char *text);

/* On one line. If it has more than `characters`, the last that it keeps is an ellipsis. */
char *clip_line(const char *text, guint characters);

/* With an ellipsis for the folders above site-packages, which tell the reader nothing. */
char *clip_folders(const char *text);

/* As a terminal would leave it: without colours, and with only the end of a progress bar. */
char *clip_log(const char *log);

/* The end of that: at most that many lines, and that many characters after an ellipsis. */
char *clip_tail(const char *log, guint lines, guint characters);
