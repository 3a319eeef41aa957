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

/* That of an interpreter has the patch releases that lead up to it. */
char *release_list_name(const Package *package)
{
	return g_strjoin(" ", "releases", kind_name(package->kind), package->name,
			 package->kind == KIND_PYTHON ? package->version : NULL, NULL);
}

gboolean move_is_afresh(const Move *move)
{
	return move->way == MOVE_AFRESH || move->way == MOVE_AT_LEAST;
}

gint64 releases_find_upload(const GPtrArray *releases, const char *version)
{
	for (guint i = 0; i < releases->len; i++) {
		const Release *release = releases->pdata[i];

		if (g_str_equal(release->version, version))
			return release->uploaded;
	}
	return 0;
}
