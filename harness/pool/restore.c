/* Builds an environment outside the pool, for the user to keep. */
#include "pool/pip/slot.h"

#include "model/version.h"
#include "pool/guard.h"

gboolean provision_restore(Provisioner *provisioner, const Manifest *manifest, const char *folder,
			   const char **base, GError **error)
{
	if (!provisioner_start(provisioner, error) || !guard_recover(provisioner->context, error))
		return FALSE;

	/* People edit what they keep, and through a hard link that would reach every trial. */
	Uv *uv = provisioner->uv;
	uv->environment = g_environ_setenv(uv->environment, "UV_LINK_MODE", "copy", TRUE);
	provisioner->copies_files = TRUE;
	*base = NULL;
	if (manifest_is_conda(manifest))
		return provision_build_conda(provisioner, manifest, folder, error);

	const Interpreter *interpreter = provisioner_interpreter(provisioner, manifest, error);
	if (!interpreter)
		return FALSE;

	const char *arguments[] = { "venv", "--no-project", "--python", interpreter->path, folder,
				    NULL };
	g_autofree char *python = g_build_filename(folder, "bin", "python", NULL);
	g_autofree char *site_packages =
		g_strdup_printf("%s/lib/python3.%u/site-packages", folder,
				(guint)version_release_part(interpreter->version, 1));
	g_autoptr(Manifest) nothing = manifest_new();
	const Slot slot = {
		.interpreter = interpreter,
		.prefix = (char *)folder,
		.python = python,
		.site_packages = site_packages,
		.contents = nothing,
	};

	*base = interpreter->path;
	if (!uv_run(uv, arguments, NULL, error) || !slot_sync(provisioner, &slot, manifest, error))
		return FALSE;
	g_free(slot_expose_libpython(&slot));
	return TRUE;
}
