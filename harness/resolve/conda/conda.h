/*
 * conda's back end. In a prepared manifest every conda package has its
 * build, conda's "python" is the interpreter, and pip's packages lie on top.
 */
#pragma once

#include "resolve/backend.h"

extern const Backend conda_backend;

/* Its packages of KIND_CONDA, borrowed. The caller owns the array. */
GPtrArray *conda_packages(const Manifest *manifest);
/* NULL if it has none of that name, or `manifest` is NULL. */
const Package *conda_package(const Manifest *manifest, const char *name);

/*
 * A copy in which each of those has the dependencies that its channel declares. Fails with
 * UNAVAILABLE if a channel lacks one.
 */
Manifest *conda_as_offered(Channels *channels, const Manifest *manifest,
			   GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Whether one of them, as offered, depends on that one. */
gboolean conda_is_required(const Manifest *offered, const char *name);

/* Each of the manifests gets a conda layer, even one that had only pip's packages. */
GPtrArray *conda_prepare(const Resources *resources, const GPtrArray *manifests,
			 const PrepareOptions *options, GError **error) G_GNUC_WARN_UNUSED_RESULT;

Manifest *conda_move(const Resources *resources, const Move *move,
		     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Moves the conda layer alone, by pins of KIND_CONDA. One with no build stands for its series. */
Manifest *conda_move_layer(Channels *channels, const Move *move,
			   GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The conda layer at its newest releases for that minor version of Python. */
Manifest *conda_newest_layer(Channels *channels, const Manifest *manifest,
			     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Gives its conda packages their dependencies, modules and distributions. */
gboolean conda_describe_layer(const Resources *resources, Manifest *manifest, GError **error);
/* A copy with both layers described. */
Manifest *conda_describe(const Resources *resources, const Manifest *manifest,
			 GError **error) G_GNUC_WARN_UNUSED_RESULT;
