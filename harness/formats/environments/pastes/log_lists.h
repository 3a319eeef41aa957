/* The lists of packages in a log. Their rows count only right below their heading. */
#pragma once

#include "formats/environments/pastes/log_environments.h"

typedef struct LogLists LogLists;

/* Borrows both. */
LogLists *log_lists_new(char **lines, LogEnvironments *environments);
void log_lists_free(LogLists *lists);

typedef enum {
	UV_LIST_READ,
	UV_LIST_ABSENT,
	UV_LIST_OF_A_TOOL, /* `uv tool install` has an environment of its own */
} UvList;

/* These start with the reading at the heading, and move it past the rows that they read. */
UvList log_lists_read_uv(LogLists *lists);
/* Of `pip list`. */
void log_lists_read_table(LogLists *lists);
