/*
 * A run's own view of the project and the home folder. It shows the user's files without the
 * outputs of earlier runs, and what the run writes reaches the real folders only through us.
 */
#pragma once

#include "base/process/process.h"
#include "run/files/folders.h"

typedef struct View View;

/* Borrows the arguments, and works below `scratch`. NULL if there can be no view here. */
View *view_new(const Context *context, const Job *job, const Folders *folders, const char *scratch);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

/* What a process needs in order to run in it. The view owns it. */
const ProcessView *view_for_process(const View *view);

/* Whether a write to `path`, which has no symbolic links, is the run's alone. */
gboolean view_covers(const View *view, const char *path);

/*
 * Until view_finish(): the file that holds what the run wrote to `path`, from the offset `start`
 * on; NULL if it wrote none. The caller owns the result.
 */
char *view_find_written(const View *view, const char *path, gint64 *start);

/* After the run, however it ended: keeps and delivers its outputs, and names the first of them. */
GStrv view_finish(View *view);
