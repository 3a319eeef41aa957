/* Follows Python source just far enough to tell where a statement starts. */
#pragma once

#include <glib.h>

/* Starts as all zeros. */
typedef struct {
	guint brackets;
	char quote[4]; /* that will close the open string, or "" */
	gboolean continued;
} PythonScan;

/* `line` has no line end. */
void python_scan_line(PythonScan *scan, const char *line);

gboolean python_scan_is_between_statements(const PythonScan *scan);
