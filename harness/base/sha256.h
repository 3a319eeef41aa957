/* SHA-256 for large inputs. Nettle uses the processor's own instructions, and GLib does not. */
#pragma once

#include <nettle/sha2.h>

typedef struct sha256_ctx Sha256;

/* Ends what sha256_init() and sha256_update() began. The caller owns the hexadecimal digits. */
char *sha256_finish(Sha256 *state);
