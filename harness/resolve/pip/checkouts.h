/* The projects that are installed from their folders, and never from an index. */
#pragma once

#include "resolve/pip/draft.h"

/*
 * Gives every draft the project of the current folder, if any of them has it from a folder, and
 * builds each checkout to learn its version. One that does not build is left out.
 */
gboolean drafts_take_checkouts(const GPtrArray *drafts, GError **error);

/* Requirements, a line each, with every checkout as its wheel. The caller owns the result. */
char *checkouts_rewrite(Tools *tools, const char *lines, const char *python, GError **error);

/* The checkout whose wheel uv has chosen at that URL, or NULL. The caller owns it. */
Package *checkouts_recognise(Tools *tools, const char *url, const char *python);

/* The folder of a requirement such as "NAME @ file://...", or NULL. The caller owns it. */
char *checkouts_folder_of(const char *requirement);
