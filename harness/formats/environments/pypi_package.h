/* Python distributions, from the fields that lists and locks have for them. */
#pragma once

#include "base/json.h"
#include "model/package.h"

/* Either text may be NULL; reading_add() then says what is missing. The caller owns the result. */
Package *pypi_package_new(const char *name, const char *version);

/*
 * Where it comes from: a URL, or a path. The name of an archive may tell a version that the package
 * lacks. `subdirectory` may be NULL.
 */
void pypi_package_locate(Package *package, const char *location, const char *subdirectory);

/* A revision in a repository of `system`, such as "git". The last two may be NULL. */
void pypi_package_check_out(Package *package, const char *system, const char *url,
			    const char *revision, const char *subdirectory);

/* From git's "URL?subdirectory=FOLDER&rev=BRANCH#COMMIT", as uv and pixi lock it. */
void pypi_package_check_out_locked(Package *package, const char *location);

/* Marks a local folder as installed in place. A repository can be had again, so it stays one. */
void pypi_package_set_editable(Package *package, gboolean editable);

/* `hash` is "ALGORITHM:DIGEST", and is ignored if it is NULL or malformed. */
void pypi_package_set_hash(Package *package, const char *hash);

/* From the record that installers keep in direct_url.json, which may be NULL. */
void pypi_package_read_direct_url(Package *package, const json_t *record);

/* Whether metadata at this path belongs to the operating system. `installer` may be NULL. */
gboolean pypi_package_is_from_system(const char *path, const char *installer);

/* The only file of a release that has `wheels` and an `sdist`, which may be NULL; else NULL. */
const json_t *pypi_package_only_file(const json_t *wheels, const json_t *sdist);
