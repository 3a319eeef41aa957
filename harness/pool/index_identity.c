#include "pool/index_identity.h"

#include "pool/provisioner.h"

char *index_identity(Provisioner *provisioner, GError **error)
{
	if (!provisioner_start(provisioner, error))
		return NULL;

	/* An address means the same with and without a slash at its end. */
	g_autoptr(GRegex) last_slash = g_regex_new("/+(?= |$)", G_REGEX_RAW, 0, NULL);
	g_autofree char *indexes = settings_describe(provisioner->settings);

	return g_regex_replace_literal(last_slash, indexes, -1, 0, "", 0, error);
}
