#include "resolve/conda/conda.h"

#include "base/error.h"
#include "model/manifest_pins.h"
#include "model/version.h"
#include "resolve/pip/waiver.h"

GPtrArray *conda_packages(const Manifest *manifest)
{
	return manifest_packages_of(manifest, KIND_CONDA);
}

const Package *conda_package(const Manifest *manifest, const char *name)
{
	return manifest ? manifest_find(manifest, KIND_CONDA, name) : NULL;
}

Manifest *conda_as_offered(Channels *channels, const Manifest *manifest, GError **error)
{
	g_autoptr(GPtrArray) pins = conda_packages(manifest);
	g_autoptr(Manifest) offered = manifest_copy(manifest);

	if (!channels_look_up(channels, pins, error))
		return NULL;
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		const Offer *offer = channels_find(channels, pin);

		if (!offer) {
			g_autofree char *release = package_release(pin);

			if (channels_confirm_absence(channels, pin, error))
				error_unavailable(error, "%s has no %s %s", channel_of(pin),
						  pin->name, release);
			return NULL;
		}

		Package *package = package_copy(pin);
		g_clear_pointer(&package->dependencies, g_ptr_array_unref);
		package->dependencies = g_ptr_array_ref(offer->package->dependencies);
		manifest_put(offered, package);
	}
	return g_steal_pointer(&offered);
}

gboolean conda_is_required(const Manifest *offered, const char *name)
{
	for (guint i = 0; i < offered->packages->len; i++) {
		const Requirement *needed =
			package_requirement_of(offered->packages->pdata[i], name);

		if (needed && needed->conda && !needed->only_if_present)
			return TRUE;
	}
	return FALSE;
}
