#include "model/manifest_pins.h"

GPtrArray *manifest_packages_of(const Manifest *manifest, PackageKind kind)
{
	GPtrArray *packages = g_ptr_array_new();

	for (guint i = 0; i < manifest->packages->len; i++) {
		Package *package = manifest->packages->pdata[i];

		if (package->kind == kind)
			g_ptr_array_add(packages, package);
	}
	return packages;
}

GPtrArray *manifest_distributions(const Manifest *manifest)
{
	return manifest_packages_of(manifest, KIND_PYPI);
}

const Package *manifest_distribution(const Manifest *manifest, const char *name)
{
	return manifest ? manifest_find(manifest, KIND_PYPI, name) : NULL;
}

const Package *manifest_find_required(const Manifest *manifest, const Requirement *requirement)
{
	return requirement->conda ? manifest_find(manifest, KIND_CONDA, requirement->name)
				  : manifest_find_distribution(manifest, requirement->name);
}

gboolean manifest_has_pin(const Manifest *manifest, const Package *pin)
{
	const Package *found = manifest_distribution(manifest, pin->name);

	/* A URL says it all, and only some records of it tell the version. */
	if (found && found->source)
		return g_strcmp0(found->source, pin->source) == 0;
	return found && package_same_pin(found, pin);
}

void manifest_put_all(Manifest *into, const Manifest *manifest)
{
	for (guint i = 0; manifest && i < manifest->packages->len; i++)
		manifest_put(into, package_ref(manifest->packages->pdata[i]));
}

void manifest_set_python(Manifest *manifest, const char *version)
{
	Package *python = package_new(KIND_PYTHON, "python", version);

	python->build = g_strdup("cpython");
	manifest_put(manifest, python);
}

void manifest_drop_notes(Manifest *manifest)
{
	g_ptr_array_set_size(manifest->notes, 0);
	g_clear_pointer(&manifest->description, g_free);
}
