/* Writes GitHub's Markdown. Markup can come only from a string literal, and arguments stay text. */
#pragma once

#include <glib.h>

typedef struct Markdown Markdown;

Markdown *markdown_new(void);
/* Frees the writer and gives its text, which the caller owns. */
char *markdown_finish(Markdown *markdown);

/* The bytes written so far. */
size_t markdown_size(const Markdown *markdown);

/*
 * As printf() with only %s, `%s` for a code span, %u and %%. An argument stays on one line and
 * within its table cell, and is cut off after a few hundred characters. NULL is the empty string.
 */
#define markdown_add(markdown, ...) markdown_add_literal(markdown, "" __VA_ARGS__)
void markdown_add_literal(Markdown *markdown, const char *markup, ...) G_GNUC_PRINTF(2, 3);

/* `before` and a link, or nothing unless `url` is a plain address on the web. */
void markdown_add_link(Markdown *markdown, const char *before, const char *text, const char *url);

/* A code block and the blank line after it. Call it at the start of a line. */
void markdown_add_block(Markdown *markdown, const char *language, const char *text);
