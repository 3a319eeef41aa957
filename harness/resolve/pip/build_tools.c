#include "resolve/pip/build_tools.h"

#include "model/manifest_pins.h"
#include "resolve/pip/metadata.h"
#include "resolve/pip/pip.h"

static Package *as_kind(const Package *package, PackageKind kind)
{
	Package *copy = package_new(kind, package->name, package->version);

	copy->dependencies = package->dependencies ? g_ptr_array_ref(package->dependencies) : NULL;
	return copy;
}

static void put_as_tools(Manifest *into, const Manifest *packages)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(packages);

	for (guint i = 0; i < pins->len; i++)
		manifest_put(into, as_kind(pins->pdata[i], KIND_BUILD));
}

/* An environment of just its tools, described without installing them. */
static Manifest *as_packages(Tools *tools, const Manifest *manifest, GError **error)
{
	g_autoptr(GPtrArray) own = manifest_packages_of(manifest, KIND_BUILD);
	g_autoptr(Manifest) packages = manifest_new();

	manifest_set_python(packages, manifest_python(manifest));
	for (guint i = 0; i < own->len; i++)
		manifest_put(packages, as_kind(own->pdata[i], KIND_PYPI));

	Manifest *described = metadata_ask_requirements(tools, packages, error);
	for (guint i = 0; described && i < own->len; i++) {
		const Package *pin =
			manifest_distribution(described, ((const Package *)own->pdata[i])->name);

		if (pin->dependencies)
			continue;

		Package *bare = package_copy(pin);
		bare->dependencies = g_ptr_array_new();
		manifest_put(described, bare);
	}
	return described;
}

gboolean build_tools_describe(const Resources *resources, Manifest *manifest, GError **error)
{
	if (manifest_count(manifest, KIND_BUILD) == 0)
		return TRUE;

	g_autoptr(Manifest) packages = as_packages(resources->tools, manifest, error);
	if (packages)
		put_as_tools(manifest, packages);
	return packages != NULL;
}

Manifest *build_tools_move(const Resources *resources, const Move *move, GError **error)
{
	g_autoptr(GPtrArray) pins = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);
	g_autoptr(Manifest) result = manifest_copy(move->from);

	for (guint i = 0; i < move->pins->len; i++) {
		if (((const Package *)move->pins->pdata[i])->kind == KIND_BUILD)
			g_ptr_array_add(pins, as_kind(move->pins->pdata[i], KIND_PYPI));
	}
	if (pins->len == 0)
		return g_steal_pointer(&result);

	const Manifest *far = move->towards ? move->towards : move->from;
	g_autoptr(Manifest) from = as_packages(resources->tools, move->from, error);
	g_autoptr(Manifest) towards = from ? as_packages(resources->tools, far, error) : NULL;
	const Move among_tools = { .from = from, .towards = towards, .pins = pins };
	g_autoptr(Manifest) moved = towards ? pip_move(resources, &among_tools, error) : NULL;

	if (!moved)
		return NULL;
	put_as_tools(result, moved);
	manifest_drop_notes(result);
	return g_steal_pointer(&result);
}
