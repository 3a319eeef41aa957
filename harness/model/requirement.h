/* PEP 508 requirements, and those of conda packages. */
#pragma once

#include "model/package.h"

typedef struct {
	char *name;      /* normalised */
	GStrv extras;    /* never NULL */
	char *specifier; /* "" admits every version */
	char *url;       /* of "name @ URL", or NULL */
	char *marker;    /* or NULL */

	gboolean conda;           /* the name and the specifier are conda's */
	char *channel;            /* as the `source` of a conda package; or NULL */
	gboolean only_if_present; /* a constraint, or one of conda's "constrains" */
} Requirement;

/* The caller owns the result. */
Requirement *requirement_parse(const char *text, GError **error) G_GNUC_WARN_UNUSED_RESULT;
/* Of an entry in "depends". NULL for one about the machine, such as __glibc, or with conditions. */
Requirement *requirement_parse_conda(const char *text);
Requirement *requirement_copy(const Requirement *requirement);
void requirement_free(Requirement *requirement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Requirement, requirement_free)

/* "NAME[EXTRAS]RANGE" or "CHANNEL::NAME RANGE", without URL and marker. The caller owns it. */
char *requirement_to_text(const Requirement *requirement);

/* Of the package that meets it. */
PackageKind requirement_kind(const Requirement *requirement);

/* Whether its marker holds for this CPython on this machine's Linux. `extra` may be NULL. */
gboolean requirement_applies(const Requirement *requirement, const char *python_version,
			     const char *extra);

/* Whether that release of the package will do. NULL stands for having none. */
gboolean requirement_admits(const Requirement *requirement, const Package *package);

/* NULL if it is not described, or declares no need of `name`. */
const Requirement *package_requirement_of(const Package *package, const char *name);
