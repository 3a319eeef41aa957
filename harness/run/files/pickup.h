/* Takes the files that a job asks for, each as its run wrote it, and never an earlier run's. */
#pragma once

#include "run/files/view.h"
#include "run/scratch.h"

typedef struct Pickup Pickup;

/*
 * Just before the run; `view` may be NULL. Borrows the arguments. Runs that write one of the files
 * in a common place take turns, so this may wait.
 */
Pickup *pickup_begin(const Context *context, const Job *job, const Scratch *scratch,
		     const View *view, GError **error) G_GNUC_WARN_UNUSED_RESULT;
void pickup_free(Pickup *pickup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pickup, pickup_free)

/*
 * After the run, and before its view is finished. Gives the GBytes of each file that it wrote, by
 * the job's name for it, cut off just past the limit of its kind. The caller owns the result.
 */
GHashTable *pickup_finish(const Pickup *pickup);
