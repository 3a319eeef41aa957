/* What each pin requires and which modules it has, as seen where it was installed. */
#include "pool/provisioner.h"

#include "capture/capture.h"
#include "capture/distribution.h"
#include "model/manifest_pins.h"
#include "pool/installed.h"
#include "pool/pip/slot.h"
#include "resolve/conda/conda.h"
#include "resolve/pip/extras.h"

void slot_describe(Provisioner *provisioner, const Slot *slot, const Manifest *manifest)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&provisioner->mutex);
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);
	g_autoptr(GPtrArray) on_disk = NULL;
	const Layout layout = { .version = slot->interpreter->version };
	const char *python = manifest_python(manifest) ? manifest_python(manifest) : layout.version;

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		g_autofree char *key = provisioner_pin_key(pin, python);

		if (g_hash_table_contains(provisioner->described, key))
			continue;
		if (!on_disk)
			on_disk = installed_list(slot->site_packages);

		const Installed *installed = installed_find(on_disk, pin->name);
		Package *seen = installed ? distribution_read(&layout, installed->folder) : NULL;
		if (seen)
			g_hash_table_insert(provisioner->described, g_steal_pointer(&key), seen);
	}
}

/* Fills in what was seen before, and tells whether that was everything. */
static gboolean recall(Provisioner *provisioner, Manifest *manifest)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&provisioner->mutex);
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);
	gboolean complete = TRUE;

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (pin->dependencies)
			continue;

		g_autofree char *key = provisioner_pin_key(pin, manifest_python(manifest));
		const Package *seen = g_hash_table_lookup(provisioner->described, key);

		complete &= seen != NULL;
		if (!seen)
			continue;

		Package *described = package_copy(pin);
		described->dependencies =
			extras_dependencies(provisioner, seen, manifest_python(manifest));
		g_strfreev(described->modules);
		described->modules = g_strdupv(seen->modules);
		manifest_put(manifest, described);
	}
	return complete;
}

static void memorise(Provisioner *provisioner, const Manifest *manifest, const Manifest *captured)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&provisioner->mutex);
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		const Package *seen = manifest_distribution(captured, pin->name);

		g_hash_table_insert(provisioner->described,
				    provisioner_pin_key(pin, manifest_python(manifest)),
				    package_ref(seen ? seen : pin));
	}
}

Manifest *provision_describe(Provisioner *provisioner, const Manifest *manifest, GError **error)
{
	g_autoptr(Manifest) described = manifest_copy(manifest);

	if (!provisioner_start(provisioner, error))
		return NULL;
	if (manifest_is_conda(described) && !conda_describe(provisioner, described, error))
		return NULL;
	if (!manifest_python(described)) {
		const Interpreter *usual = provisioner_interpreter(provisioner, manifest, error);

		if (!usual)
			return NULL;
		manifest_set_python(described, usual->version);
	}
	if (recall(provisioner, described))
		return g_steal_pointer(&described);

	g_autoptr(Lease) lease = provision_lease(provisioner, described, error);
	if (!lease)
		return NULL;
	if (recall(provisioner, described))
		return g_steal_pointer(&described);

	g_autoptr(Manifest) captured = capture_python(provisioner->context, lease->python, error);
	if (!captured)
		return NULL;
	memorise(provisioner, described, captured);
	recall(provisioner, described);
	return g_steal_pointer(&described);
}
