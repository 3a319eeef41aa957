/* A user's file while pins are written into it. Only the bytes that must change do. */
#pragma once

#include "model/requirement.h"

/* One change of a bisection's pin. */
typedef struct {
	Package *package;
	gboolean removes;
	char *why;    /* a sentence that starts with the package's name */
	GStrv hashes; /* "sha256:...", for a file that has hashes; or NULL */
} Pin;

typedef struct {
	const char *path;
	const char *python; /* for which markers are judged, or NULL */
	GString *text;      /* UTF-8, with the file's own line ends and no byte order mark */
	GPtrArray *notes;

	const char *encoding;
	const char *newline;
	gboolean has_mark;
} Edit;

/* Borrows the path. Errors here and below are INPUT. The caller owns the result. */
Edit *edit_new(const char *path, const char *bytes, size_t size,
	       GError **error) G_GNUC_WARN_UNUSED_RESULT;
void edit_free(Edit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edit, edit_free)

/* Encoded as the file was. */
GBytes *edit_to_bytes(const Edit *edit, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Bytes of the text, from `start` up to `end`. */
typedef struct {
	gsize start;
	gsize end;
} Span;

/* The Span of each match of a group. `^` and `$` match at each line. */
GArray *edit_find(const Edit *edit, const char *pattern, int group);
char *edit_copy(const Edit *edit, Span span);

/* The line that holds an offset, without its end. */
Span edit_line(const Edit *edit, gsize offset);
/* The spaces with which that line starts. The caller owns them. */
char *edit_indent(const Edit *edit, gsize offset);

/* Each "\n" is written as the file's own line end. Gives the offset after the new text. */
gsize edit_replace(Edit *edit, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds a line below the one that holds an offset, and gives its start. */
gsize edit_add_line(Edit *edit, gsize offset, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Likewise at the end of the text. */
gsize edit_append_line(Edit *edit, const char *line);

/* Puts the pin's reason above the line of an offset, in place of an earlier one. */
void edit_explain(Edit *edit, gsize offset, const Pin *pin);

/* Turns the lines of a span into comments, and explains that. */
void edit_comment_out(Edit *edit, Span span, const Pin *pin);

/* Both start their message with the path and the line of the offset. */
void edit_note(Edit *edit, gsize offset, const char *format, ...) G_GNUC_PRINTF(3, 4);
gboolean edit_refuse(const Edit *edit, gsize offset, GError **error, const char *format, ...)
	G_GNUC_PRINTF(4, 5);
