/* Sorts the lines of a freeze file, before any is read as a pin. */
#pragma once

#include <glib.h>

typedef enum {
	LINE_ENTRY,    /* a pin or an option, without its comment */
	LINE_PYTHON,   /* names the interpreter; the text is its version */
	LINE_COMPILED, /* uv's heading; the text is the version of Python that it resolved for */
	LINE_HIDDEN,   /* an entry that does not count */
	LINE_EDITABLE, /* pip's comment on the "-e" that follows; the text is "name==version" */
} LineType;

typedef struct {
	LineType type;
	guint number; /* where it starts, if it is continued */
	char *text;
} Line;

/* An array that owns its Line, without blank ones and plain comments. */
GPtrArray *freeze_lines(const char *text);
