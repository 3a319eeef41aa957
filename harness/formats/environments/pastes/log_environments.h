/* The environments that a log installs into, told apart by their minor version of Python. */
#pragma once

#include "formats/environments/pastes/glimpse.h"
#include "formats/environments/reading.h"

typedef struct {
	Reading *reading;
	GPtrArray *all; /* Glimpse */
	Glimpse *current;
	GPtrArray *mentions; /* versions of Python that the log names apart from an install */
} LogEnvironments;

LogEnvironments *log_environments_new(Reading *reading);
void log_environments_free(LogEnvironments *environments);

/* What follows is installed for that version of Python. */
void log_environments_enter(LogEnvironments *environments, const char *python);

/* `location` is the URL or the path that it came from, or NULL. */
void log_environments_install(LogEnvironments *environments, const char *name, const char *version,
			      const char *location);
/* Likewise for one that was there already, so that it keeps where it came from. */
void log_environments_find(LogEnvironments *environments, const char *name, const char *version,
			   const char *location);
/* For `pip freeze`'s "NAME @ URL", which tells no version. An earlier URL, which may, is kept. */
void log_environments_find_url(LogEnvironments *environments, const char *name, const char *url);
void log_environments_uninstall(LogEnvironments *environments, const char *name,
				const char *version);

/* The one with the most packages, with a note on each other. The caller owns it. */
Glimpse *log_environments_choose(LogEnvironments *environments);
