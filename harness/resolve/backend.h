/* The operations that differ between kinds of environment. resolver.h says what each one does. */
#pragma once

#include "model/release.h"
#include "resolve/installer.h"
#include "tools/tools.h"

typedef enum {
	BACKEND_PIP,
	BACKEND_CONDA,
	BACKEND_COUNT,
} BackendId;

/* The choice is made here alone, for resolving and for building. */
BackendId backend_of_package(const Package *package);
BackendId backend_of(const Manifest *manifest);

/* What the resolver lends to an operation. */
typedef struct {
	Tools *tools; /* started */
	Installer *installer;
	GPtrArray *extras;          /* each Requirement of the user's that names some */
	Manifest *checkouts;        /* that resolving takes from their folders */
	gboolean prereleases;       /* resolving takes them too */
	gboolean keeps_unbuildable; /* see resolver_keep_unbuildable() */
	const Manifest *undated;    /* pins that resolving takes even after its date; or NULL */
} Resources;

typedef struct {
	const char *const *needed; /* or NULL to keep every package */
	gboolean for_export;       /* so nothing is built, nor a whole machine's pins filled in */
	gboolean on_top;           /* the packages below pip's, Python too, are prepared already */
	const gint64
		*dates_below; /* with `on_top`: for each manifest, of its newest pin there, or 0 */
} PrepareOptions;

typedef Manifest *Describe(const Resources *resources, const Manifest *manifest, GError **error);

typedef struct {
	GPtrArray *(*list_releases)(Tools *tools, const Package *package, GError **error);
	gboolean (*newest_upload)(Tools *tools, const Manifest *manifest, gint64 *when,
				  GError **error);
	GPtrArray *(*prepare)(const Resources *resources, const GPtrArray *manifests,
			      const PrepareOptions *options, GError **error);
	Describe *describe;
	Manifest *(*move)(const Resources *resources, const Move *move, GError **error);
	Manifest *(*newest)(const Resources *resources, const Manifest *manifest, GError **error);
} Backend;

/*
 * Sets both to described manifests, which the caller owns even after an error. A `towards` that
 * cannot be built is taken as it is, and one that is NULL is left alone.
 */
gboolean move_describe_ends(const Resources *resources, Describe *describe, const Move *move,
			    Manifest **from, Manifest **towards, GError **error);
