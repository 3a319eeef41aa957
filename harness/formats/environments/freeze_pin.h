/* One entry of a freeze file that names a package. The caller owns the results. */
#pragma once

#include "formats/environments/reading.h"
#include "model/requirement.h"

/* "NAME==1 --hash=...", "NAME @ URL" or the URL of an archive, without its options. */
Requirement *freeze_pin_parse(const Reading *reading, const char *entry,
			      GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* NULL unless the requirement names one release. */
Package *freeze_pin_package(const Requirement *requirement);

/* Takes the hash from the options of the entry. */
gboolean freeze_pin_read_options(Reading *reading, const char *entry, Package *package,
				 GError **error);

/* Such as "./lib", which `uv export` writes for a project's own code. */
gboolean freeze_pin_is_nameless_folder(const char *entry);

/* Adds such a folder, or what follows "-e". `comment` is pip's "name==version" above it, or NULL.
 */
gboolean freeze_pin_add_checkout(Reading *reading, const char *entry, const char *comment,
				 GError **error);
