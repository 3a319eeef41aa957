/* What kind of thing an ENV argument names, and what to call it. */
#pragma once

#include <glib.h>

typedef enum {
	FORM_UNKNOWN,
	FORM_LIVE,
	FORM_FILE,
	FORM_IMAGE,
	FORM_COLAB,
	FORM_DATE,
	FORM_REVISION,
	FORM_TRIAL,
} Form;

/* What is on disk comes first. `location` is what to read, which the caller frees. */
Form form_of(const char *argument, char **location);

/* FALSE for a NULL argument. */
gboolean form_is(const char *argument, Form form);

/* A recorded environment has one label, by name or by path. The caller owns it. */
char *form_label_path(const char *path);

/* "REV:PATH", with a full commit id shortened. The caller owns it. */
char *form_label_revision(const char *argument);
