#include "formats/environments/pastes/glimpse.h"

#include "model/version.h"

Glimpse *glimpse_new(void)
{
	Glimpse *glimpse = g_new0(Glimpse, 1);

	glimpse->packages =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)package_unref);
	return glimpse;
}

void glimpse_free(Glimpse *glimpse)
{
	g_free(glimpse->python);
	g_hash_table_unref(glimpse->packages);
	g_free(glimpse);
}

void glimpse_put(Glimpse *glimpse, Package *package)
{
	g_hash_table_replace(glimpse->packages, package->name, package);
}

gboolean glimpse_may_have_python(const Glimpse *glimpse, const char *version)
{
	const char *own = glimpse->python;

	return !own || (version_release_part(own, 0) == version_release_part(version, 0) &&
			version_release_part(own, 1) == version_release_part(version, 1));
}

void glimpse_set_python(Glimpse *glimpse, const char *version)
{
	if (glimpse->python && python_is_series(version))
		return;
	g_free(glimpse->python);
	glimpse->python = g_strdup(version);
}
