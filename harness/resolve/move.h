/* What the moves of pip's packages and of conda's share. */
#pragma once

#include "pool/provisioner.h"

/* Whether one of its pins has that kind and name. */
gboolean move_has_pin(const Move *move, const Package *package);

/*
 * Sets both to described manifests, which the caller owns even after an error. A `towards` that
 * cannot be built is taken as it is, and one that is NULL is left alone.
 */
gboolean move_describe_ends(Provisioner *provisioner, const Move *move, Manifest **from,
			    Manifest **towards, GError **error);
