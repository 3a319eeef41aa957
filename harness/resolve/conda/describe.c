/* Channels tell what a conda package requires, but only an installation shows its files. */
#include "resolve/conda/conda.h"

#include "model/manifest_pins.h"
#include "resolve/pip/pip.h"

gboolean conda_describe_layer(const Resources *resources, Manifest *manifest, GError **error)
{
	g_autoptr(Manifest) offered =
		conda_as_offered(tools_channels(resources->tools), manifest, error);

	if (!offered)
		return FALSE;

	g_autoptr(GPtrArray) pins = conda_packages(offered);
	for (guint i = pins->len; i-- > 0;) {
		if (((const Package *)pins->pdata[i])->modules)
			g_ptr_array_remove_index(pins, i);
	}

	Installer *installer = resources->installer;
	g_autoptr(Manifest) installed = installer->inspect(installer, offered, pins, error);
	if (!installed)
		return FALSE;
	manifest_put_all(manifest, offered);
	for (guint i = 0; i < pins->len; i++) {
		Package *pin = package_copy(pins->pdata[i]);
		const Package *seen = conda_package(installed, pin->name);

		pin->modules = g_strdupv(seen->modules);
		g_strfreev(pin->provides);
		pin->provides = g_strdupv(seen->provides);
		manifest_put(manifest, pin);
	}
	return TRUE;
}

Manifest *conda_describe(const Resources *resources, const Manifest *manifest, GError **error)
{
	g_autoptr(Manifest) copy = manifest_copy(manifest);

	return conda_describe_layer(resources, copy, error) ? pip_describe(resources, copy, error)
							    : NULL;
}
