/* The requirements.txt that W&B or MLflow saves with a run. Each lists the tracker itself. */
#pragma once

#include "formats/environments/reading.h"

/* `lines` are those of freeze_lines(). Adds the Python that a file beside it names, if none is. */
gboolean tracked_run_add_python(Reading *reading, const GPtrArray *lines, GError **error);

/*
 * W&B lists each copy of a package on the path. Those that another hides become LINE_HIDDEN,
 * with a note.
 */
void tracked_run_mark_hidden(Reading *reading, GPtrArray *lines);
