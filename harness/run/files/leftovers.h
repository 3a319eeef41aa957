/* For a run without a view: notices what it leaves behind, and what it uses of earlier runs. */
#pragma once

#include "run/files/folders.h"

typedef struct Leftovers Leftovers;

/* Just before the run. Borrows the arguments. */
Leftovers *leftovers_watch(const Job *job, const Folders *folders);
void leftovers_free(Leftovers *leftovers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Leftovers, leftovers_free)

/* Records what the run left, and names the earlier runs' files that may have decided it. */
GStrv leftovers_finish(Leftovers *leftovers, gboolean passed);

/* Whether there are any that may matter. A view would not hide them, so the run must be watched. */
gboolean leftovers_are_about(const Job *job, const Folders *folders);
