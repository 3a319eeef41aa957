/* What each of pip's pins requires and which modules it has, as seen where it was installed. */
#include "resolve/pip/pip.h"

#include "model/manifest_pins.h"
#include "resolve/pip/build_tools.h"
#include "resolve/pip/extras.h"

Manifest *pip_describe(const Resources *resources, const Manifest *manifest, GError **error)
{
	g_autoptr(Manifest) described = manifest_copy(manifest);
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);

	if (!manifest_python(described)) {
		const Interpreter *usual =
			interpreters_default(tools_interpreters(resources->tools), error);

		if (!usual)
			return NULL;
		manifest_set_python(described, usual->version);
	}
	for (guint i = pins->len; i-- > 0;) {
		if (((const Package *)pins->pdata[i])->dependencies)
			g_ptr_array_remove_index(pins, i);
	}

	Installer *installer = resources->installer;
	g_autoptr(Manifest) installed = installer->inspect(installer, described, pins, error);
	if (!installed)
		return NULL;
	for (guint i = 0; i < pins->len; i++) {
		Package *pin = package_copy(pins->pdata[i]);
		const Package *seen = manifest_distribution(installed, pin->name);

		pin->dependencies =
			extras_dependencies(resources->extras, seen, manifest_python(described));
		g_strfreev(pin->modules);
		pin->modules = g_strdupv(seen->modules);
		manifest_put(described, pin);
	}
	return build_tools_describe(resources, described, error) ? g_steal_pointer(&described)
								 : NULL;
}
