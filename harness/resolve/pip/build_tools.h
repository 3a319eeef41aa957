/* Build tools require each other as packages do, so they are described and moved as packages. */
#pragma once

#include "resolve/backend.h"

/* Puts in the manifest's build tools again, with what they require. */
gboolean build_tools_describe(const Resources *resources, Manifest *manifest, GError **error);

/* A copy of `from` whose build tools have made their part of the move. The caller owns it. */
Manifest *build_tools_move(const Resources *resources, const Move *move,
			   GError **error) G_GNUC_WARN_UNUSED_RESULT;
