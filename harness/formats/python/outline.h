/* Where each line of a Python file belongs, as far as its indentation tells. */
#pragma once

#include <glib.h>

typedef struct {
	const char *text; /* with its line end; not ended by a NUL */
	gsize size;
	guint statement;      /* the index of the line on which its statement begins */
	const char *function; /* "Class.method", also for its header and decorators; or NULL */
	gboolean is_inert;    /* blank, a comment or a docstring */
	gboolean is_local;    /* in the body of a function */
} OutlineLine;

typedef struct {
	GArray *lines; /* OutlineLine */
	GStringChunk *names;
} Outline;

/* Borrows the text. One that is not Python has a statement on each line. */
Outline *outline_new(const char *text, gboolean is_python);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

const OutlineLine *outline_line(const Outline *outline, guint index);
