/* Colour for text reports. Text from packages and logs never reaches a terminal as a command. */
#pragma once

#include <glib.h>

typedef enum {
	STYLE_PLAIN,
	STYLE_BOLD,
	STYLE_DIM,
	STYLE_GOOD,    /* green */
	STYLE_BAD,     /* red */
	STYLE_WARNING, /* yellow */
	STYLE_ACCENT,  /* cyan: something to copy */
} Style;

/*
 * Appends as printf() would, in the style if `colour` is set. Bytes that are not UTF-8, and control
 * characters other than "\n" and "\t", become U+FFFD.
 */
void style_append(GString *out, gboolean colour, Style style, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/* The columns that one line of unstyled text takes up once style_append() has written it. */
guint style_width(const char *text);

/* Appends the spaces that fill a column of `width` after `text`. */
void style_pad(GString *out, const char *text, guint width);

/* style_append() for a report that has the fields `out` and `colour`. */
#define say(report, ...) style_append((report)->out, (report)->colour, __VA_ARGS__)
