/* Python projects in folders of this machine. The caller owns every result. */
#pragma once

#include "model/package.h"

/* The closest folder around the current one, within its repository, that can be built; or NULL. */
char *project_find_here(void);

/* Normalised; NULL if only a build can tell. */
char *project_name(const char *folder);

/* An editable pin without a version, named after the folder if need be. NULL if it is no project.
 */
Package *project_pin(const char *folder);

/* The project's folder that a pin was installed from; NULL if it has none on this machine. */
char *project_folder_of(const Package *pin);

/* The groups that `uv sync` installs there, which may be just "all". A NULL folder has "dev". */
GStrv project_default_groups(const char *folder);

/* Whether PDM installs the project itself, besides what it needs. */
gboolean project_is_pdm_distribution(const char *folder);

/* What its build needs installed. */
GStrv project_build_requirements(const char *folder);

/* For an absolute path: its own pin, and those of its workspace and its path dependencies. */
GPtrArray *project_list_neighbours(const char *folder);

/* Turns "-e .[test]" or "../lib" into "NAME[test] @ file://...", and copies any other text. */
char *project_requirement(const char *text);
