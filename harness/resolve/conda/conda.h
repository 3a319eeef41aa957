/*
 * The conda side of the public functions. In a prepared manifest every conda package has its
 * build, conda's "python" is the interpreter, and pip's packages lie on top.
 */
#pragma once

#include "pool/provisioner.h"

/* Its packages of KIND_CONDA, borrowed. The caller owns the array. */
GPtrArray *conda_packages(const Manifest *manifest);
/* NULL if it has none of that name, or `manifest` is NULL. */
const Package *conda_package(const Manifest *manifest, const char *name);

/*
 * A copy in which each of those has the dependencies that its channel declares. Fails with
 * UNAVAILABLE if a channel lacks one.
 */
Manifest *conda_as_offered(Provisioner *provisioner, const Manifest *manifest,
			   GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Whether one of them, as offered, depends on that one. */
gboolean conda_is_required(const Manifest *offered, const char *name);

/* Waivers, for a Problem, of the distributions that conda supplies. The caller owns them. */
char *conda_waivers(const Manifest *manifest);

/* The manifests with their conda layers prepared. If one has such a layer, each gets one. */
GPtrArray *conda_prepare(Provisioner *provisioner, const GPtrArray *manifests,
			 GError **error) G_GNUC_WARN_UNUSED_RESULT;

Manifest *conda_move(Provisioner *provisioner, const Move *move,
		     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Moves the conda layer alone, by pins of KIND_CONDA. One with no build stands for its series. */
Manifest *conda_move_layer(Provisioner *provisioner, const Move *move,
			   GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The conda layer at its newest releases for that minor version of Python. */
Manifest *conda_newest(Provisioner *provisioner, const Manifest *manifest,
		       GError **error) G_GNUC_WARN_UNUSED_RESULT;

Lease *conda_lease(Provisioner *provisioner, const Manifest *manifest,
		   GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Gives its conda packages their dependencies, modules and distributions. */
gboolean conda_describe(Provisioner *provisioner, Manifest *manifest, GError **error);

/* Where pip's packages lie once it is built in that prefix. The caller owns the result. */
char *conda_site_packages(const Manifest *manifest, const char *prefix);

/* "3.11" for "3.11.4". The caller owns it. */
char *python_series(const char *version);
