/* Anything with a name and a version that an environment is made of. */
#pragma once

#include <glib.h>

/* In the order in which manifests and diffs list them. */
typedef enum {
	KIND_PYTHON, /* the interpreter, always named "python" */
	KIND_PYPI,
	KIND_CONDA,
	KIND_BUILD,       /* a build tool: the newest release that builds from source may take */
	KIND_VARIABLE,    /* its value stands for the version */
	KIND_ACCELERATOR, /* a fact such as "tpu-type" or a driver */
	KIND_HOST,        /* a fact such as "os", "cpu" or "libc" */
	KIND_DEB,
	KIND_COUNT,
} PackageKind;

typedef enum {
	ORIGIN_INDEX,
	ORIGIN_URL,
	ORIGIN_VCS,
	ORIGIN_LOCAL,    /* a file or folder on the machine that was recorded */
	ORIGIN_EDITABLE, /* likewise */
	ORIGIN_SYSTEM,   /* installed by the operating system's package manager */
	ORIGIN_COUNT,
} PackageOrigin;

#define CONDA_FORGE "conda-forge"

/*
 * The `build` of a pin that may be built from source although it has wheels for other Pythons: the
 * user put it on this one, or uv chose it on some date. Otherwise only a release with no wheel at
 * all is built.
 */
#define BUILD_FROM_SOURCE "source"

/* The `build` of a build tool in the pin of a fix, which asks for that release or a later one. */
#define BUILD_TOOL_FLOOR "floor"

/* Counted, and not changed once a manifest holds it: manifests share their packages. */
typedef struct {
	PackageKind kind;
	char *name;    /* normalised where the kind has a rule, so strcmp() decides identity */
	char *version; /* "" if a pin by URL does not tell */
	PackageOrigin origin;
	/* The URL, without credentials; for ORIGIN_INDEX NULL, or a channel but CONDA_FORGE. */
	char *source;
	char *build; /* wheel tag, conda build, architecture or implementation; or NULL */
	char *hash;  /* "sha256:..." of the archive, "files:..." of what it installs; or NULL */
	gboolean filled_in; /* a dependency that the user's file did not name */

	/* Known only once it was seen installed, and never saved. */
	GPtrArray *dependencies; /* Requirement that apply, extras aside; or NULL */
	GPtrArray *optional;     /* Requirement that an extra may bring; or NULL */
	GStrv modules;           /* top-level import names; or NULL */
	GStrv provides;          /* the distributions in a conda package; or NULL */
} Package;

Package *package_new(PackageKind kind, const char *name, const char *version);
/* A copy that may be changed. */
Package *package_copy(const Package *package);
Package *package_ref(const Package *package);
void package_unref(Package *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Package, package_unref)

/* Orders by kind, then name. */
int package_compare_names(const Package *a, const Package *b);

/*
 * Whether installing the one gives the other: the same version from the same source, and for conda
 * no other build.
 */
gboolean package_same_pin(const Package *a, const Package *b);

/*
 * What to paste: "name==version", "name @ URL", "NAME=value", "channel::name=version=build", or
 * for a build tool "name<=version". The caller owns it.
 */
char *package_pin(const Package *package);

/* Which release it is: its version, or for conda "version=build". The caller owns it. */
char *package_release(const Package *package);
/* Likewise for people. A pin of a repository has its commit, shortened: "1.0@4f2a9c01de". */
char *package_describe_release(const Package *package);
/* A pin of the same package from the same index, at a release that is written that way. */
Package *package_at_release(const Package *like, const char *release);

/* As strcmp(), for two releases of one package: by version, and for conda by build number. */
int package_compare_releases(const Package *a, const Package *b);

/* Whether its `build` is BUILD_FROM_SOURCE. */
gboolean package_may_be_built(const Package *package);
/* A copy of which that holds. */
Package *package_to_be_built(const Package *package);

gboolean package_is_interpreter(const Package *package);
/* Whether it is a conda package with that distribution in it. */
gboolean package_provides(const Package *package, const char *distribution);

const char *kind_name(PackageKind kind);
gboolean kind_from_name(const char *name, PackageKind *kind);
/* Whether a trial environment can be given another version of it. */
gboolean kind_is_rebuildable(PackageKind kind);
/* As strcmp(), in the version order of that kind. */
int kind_compare_versions(PackageKind kind, const char *a, const char *b);

const char *origin_name(PackageOrigin origin);
gboolean origin_from_name(const char *name, PackageOrigin *origin);
