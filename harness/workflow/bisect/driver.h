/* Makes the runs that a search asks for, through the workspace's executor. */
#pragma once

#include "workflow/bisect/attempt.h"

typedef struct Driver Driver;

/* Borrows the attempt. */
Driver *driver_new(Attempt *attempt);
void driver_free(Driver *driver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Driver, driver_free)

/* Keeps each result as it comes, and after an error still waits for the jobs that are out. */
gboolean driver_run(Driver *driver, const GPtrArray *requests, GError **error);
