#include "base/sha256.h"

#include <glib.h>
#include <nettle/base16.h>
#include <nettle/version.h>

char *sha256_finish(Sha256 *state)
{
	guint8 digest[SHA256_DIGEST_SIZE];
	char *digits = g_malloc0(BASE16_ENCODE_LENGTH(sizeof(digest)) + 1);

#if NETTLE_VERSION_MAJOR < 4
	sha256_digest(state, sizeof(digest), digest);
#else
	sha256_digest(state, digest);
#endif
	base16_encode_update(digits, sizeof(digest), digest);
	return digits;
}
