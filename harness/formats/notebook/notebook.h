/* A Jupyter notebook becomes a Python script and a list of requirements. */
#pragma once

#include <glib.h>

typedef struct {
	/* A line "# %% cell N" opens each cell, whose own lines then keep their numbers. */
	GString *script;
	GPtrArray *requirements; /* of its `pip install` lines; the last for each package */
	GPtrArray *notes;        /* what was left out, a sentence each */
} Notebook;

gboolean notebook_is_path(const char *path);

/* Errors are INPUT, and start with `where`. The caller owns the result. */
Notebook *notebook_parse(const char *text, const char *where,
			 GError **error) G_GNUC_WARN_UNUSED_RESULT;
void notebook_free(Notebook *notebook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Notebook, notebook_free)
