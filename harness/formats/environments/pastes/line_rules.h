/* A table that says what to do with each kind of line. Lines of no kind are passed over. */
#pragma once

#include <glib.h>

#define LINE_NAME "([a-z0-9][\\w.-]*+)"
#define LINE_VERSION "(\\d[\\w.+!-]*+)"
#define LINE_PYTHON_VERSION "(\\d\\.\\d++(?:\\.\\d++)?)"

typedef struct {
	char *groups[4]; /* of the pattern, from the first; "" for one that took no part */
	void *state;
	GError **error;
} LineMatch;

typedef struct {
	const char *pattern; /* as for rows_regex(), of the line without its indentation; NULL ends
				a table */
	gboolean (*act)(const LineMatch *line); /* NULL to pass over it */
} LineRule;

typedef struct LineRules LineRules;

/* Borrows the table. */
LineRules *line_rules_new(const LineRule *table);
void line_rules_free(LineRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineRules, line_rules_free)

/* Acts on the first rule that matches. */
gboolean line_rules_apply(const LineRules *rules, const char *line, void *state, GError **error);

/* Whether it matches without its indentation. */
gboolean line_matches(const GRegex *regex, const char *line);
