/* An environment, written down. */
#pragma once

#include "model/omission.h"
#include "model/requirement.h"

typedef enum {
	PASTE_NONE,
	PASTE_LOG,    /* which omits what was installed before it began */
	PASTE_REPORT, /* which names a few chosen packages */
	PASTE_COUNT,
} Paste;

/* Counted, and not changed once shared: take a manifest_copy() first. */
typedef struct {
	char *description;   /* or NULL */
	GPtrArray *packages; /* Package of every kind, in package_compare_names() order */
	/* A layer that was never recorded is unknown, which is not the same as empty. */
	gboolean recorded[KIND_COUNT];
	/* From a list of pins, which may omit dependencies; otherwise it is all there was. */
	gboolean partial;
	Paste paste; /* what it was read from; if it is one, it is partial too */
	/* Requirement without URL or marker, for which preparing chooses a release. */
	GPtrArray *unpinned;
	gboolean from_freeze; /* as `pip freeze` writes, which omits setuptools. Never saved. */
	gint64 date; /* the Unix time that it stands for, and whose build tools it gets; or 0. Never
			saved. */
	/* It fails, perhaps in a build, which other tools must not hide. Never saved. */
	gboolean may_not_build;
	/* What was filled in, substituted or left out, a sentence each. Never saved. */
	GPtrArray *notes;
	GPtrArray *omissions; /* Omission, of each pin that preparing left out. Never saved. */
} Manifest;

Manifest *manifest_new(void);
Manifest *manifest_copy(const Manifest *manifest);
Manifest *manifest_ref(const Manifest *manifest);
void manifest_unref(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_unref)

/* Takes the package, in place of any of that kind and name, and marks its layer as recorded. */
void manifest_put(Manifest *manifest, Package *package);
void manifest_remove(Manifest *manifest, PackageKind kind, const char *name);
/* Removes the pin, and records why. */
void manifest_omit(Manifest *manifest, const Package *pin, OmissionReason reason);
void manifest_note(Manifest *manifest, const char *format, ...) G_GNUC_PRINTF(2, 3);

guint manifest_count(const Manifest *manifest, PackageKind kind);

/* NULL if it has none. */
const Package *manifest_find(const Manifest *manifest, PackageKind kind, const char *name);
/* pip's package of that name, else the conda package that holds that distribution; or NULL. */
const Package *manifest_find_distribution(const Manifest *manifest, const char *name);
/* NULL unless a pin of that name was left out, and nothing has taken its place. */
const Omission *manifest_find_omission(const Manifest *manifest, PackageKind kind,
				       const char *name);
/* Whether it has conda packages, pinned or not. */
gboolean manifest_is_conda(const Manifest *manifest);

/* Its KIND_PYTHON, else conda's "python", which alone is left once it is prepared; or NULL. */
const Package *manifest_interpreter(const Manifest *manifest);
/* "3.7.16", or "3.7" for any 3.7; NULL if it does not say. */
const char *manifest_python(const Manifest *manifest);

/* Identifies what can be rebuilt: interpreter, packages and variables. The caller owns it. */
char *manifest_hash(const Manifest *manifest);
/* Identifies the other layers. */
char *manifest_host_hash(const Manifest *manifest);
