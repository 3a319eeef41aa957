#include "model/release.h"

Release *release_new(const char *version, gint64 uploaded, gboolean yanked)
{
	Release *release = g_new0(Release, 1);

	release->version = g_strdup(version);
	release->uploaded = uploaded;
	release->yanked = yanked;
	return release;
}

void release_free(Release *release)
{
	if (!release)
		return;
	g_free(release->version);
	g_free(release);
}

gboolean move_has_pin(const Move *move, const Package *package)
{
	for (guint i = 0; i < move->pins->len; i++) {
		if (package_compare_names(move->pins->pdata[i], package) == 0)
			return TRUE;
	}
	return FALSE;
}
