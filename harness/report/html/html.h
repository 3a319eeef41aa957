/* Writes HTML. Markup can come only from a string literal, and every argument is escaped. */
#pragma once

#include <glib.h>

typedef struct Html Html;

Html *html_new(void);
/* Frees the writer and gives its text, which the caller owns. */
char *html_finish(Html *html);

/* As printf() with only %s, %u and %%. NULL is the empty string. Put attributes in quotes. */
#define html_add(html, ...) html_add_literal(html, "" __VA_ARGS__)
void html_add_literal(Html *html, const char *markup, ...) G_GNUC_PRINTF(2, 3);

/* The embedded files of report/html/web/, as they are, in the order of their names. */
void html_add_assets(Html *html, const char *suffix);
/* The text that this adds. The caller owns it. */
char *html_join_assets(const char *suffix);

/* JSON for the page's scripts, which find it under the id "part-NAME". */
void html_add_data(Html *html, const char *name, const char *json);

/* Something to paste, under a caption. */
void html_add_copyable(Html *html, const char *caption, const char *text);

void html_add_time(Html *html, gint64 unix_time);
