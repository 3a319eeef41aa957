#include "workflow/environment/export.h"

#include "base/error.h"
#include "resolve/pip/pylock.h"

/* Preparing drops these in silence, but the format is to name them. */
static void put_back_host(Manifest *prepared, const Manifest *recorded)
{
	for (guint i = 0; i < recorded->packages->len; i++) {
		const Package *package = recorded->packages->pdata[i];

		if (!kind_is_rebuildable(package->kind))
			manifest_put(prepared, package_ref(package));
	}
}

static gboolean check_not_empty(const Environment *environment, const Manifest *recorded,
				GError **error)
{
	const Manifest *manifest = environment->manifest;

	if (manifest_count(manifest, KIND_PYPI) > 0 || manifest->unpinned->len > 0 ||
	    manifest_is_conda(manifest))
		return TRUE;
	return error_refuse(error, "%s has no package that this format can hold; %s",
			    environment->label,
			    manifest_is_conda(recorded) ? "write it with --as conda"
							: "`lastgood snapshot` shows what it has");
}

char *export_environment(Workspace *workspace, Environment *environment, ExportFormat format,
			 gboolean as_recorded, GError **error)
{
	g_autoptr(Manifest) recorded = manifest_ref(environment->manifest);
	g_autoptr(Manifest) prepared =
		as_recorded ? manifest_ref(recorded)
			    : resolver_prepare_for_export(workspace->resolver, recorded, error);

	if (!prepared)
		return NULL;

	g_autoptr(Manifest) whole = manifest_copy(prepared);
	put_back_host(whole, recorded);
	manifest_unref(environment->manifest);
	environment->manifest = export_narrow(whole, format);
	if (!check_not_empty(environment, recorded, error))
		return NULL;
	if (format == EXPORT_REQUIREMENTS)
		return export_requirements(environment->manifest);
	if (format == EXPORT_CONDA)
		return export_conda(environment->manifest);

	g_autofree char *lock = pylock_write(workspace->tools, environment->manifest, error);
	return lock ? export_pylock(environment->manifest, lock) : NULL;
}
