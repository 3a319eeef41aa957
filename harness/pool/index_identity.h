/* Tells one choice of indexes from another, so that answers from two are never mixed. */
#pragma once

#include "pool/provision.h"

/*
 * Names the indexes and links in force, without credentials. It reads the settings, and asks no
 * index. The caller owns the result.
 */
char *index_identity(Provisioner *provisioner, GError **error) G_GNUC_WARN_UNUSED_RESULT;
