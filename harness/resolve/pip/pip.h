/*
 * pip's back end. Its operations change only pip's packages and a venv's interpreter, so another
 * back end can use them for the packages that lie on top of its own.
 */
#pragma once

#include "resolve/backend.h"

extern const Backend pip_backend;

Manifest *pip_resolve(const Resources *resources, const char *const *asked, gint64 when,
		      const char *python, GError **error) G_GNUC_WARN_UNUSED_RESULT;

GPtrArray *pip_prepare(const Resources *resources, const GPtrArray *manifests,
		       const PrepareOptions *options, GError **error) G_GNUC_WARN_UNUSED_RESULT;

Manifest *pip_describe(const Resources *resources, const Manifest *manifest,
		       GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Any packages below pip's must be described, so that it is known which distributions they hold. */
Manifest *pip_move(const Resources *resources, const Move *move,
		   GError **error) G_GNUC_WARN_UNUSED_RESULT;
Manifest *pip_newest(const Resources *resources, const Manifest *manifest,
		     GError **error) G_GNUC_WARN_UNUSED_RESULT;
