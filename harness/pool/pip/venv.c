#include "pool/pip/venv.h"

#include "base/error.h"
#include "base/file.h"
#include "model/manifest_pins.h"
#include "model/version.h"
#include "pool/installed.h"

#include <unistd.h>

Venv *venv_new(Tools *tools, const Interpreter *interpreter, const char *prefix)
{
	Venv *venv = g_new0(Venv, 1);

	venv->uv = tools_uv(tools);
	venv->index = tools_index(tools);
	venv->interpreter = interpreter;
	venv->prefix = g_strdup(prefix);
	venv->python = g_build_filename(prefix, "bin", "python", NULL);
	venv->site_packages = g_strdup_printf("%s/lib/python3.%u/site-packages", prefix,
					      (guint)version_release_part(interpreter->version, 1));
	return venv;
}

void venv_free(Venv *venv)
{
	g_free(venv->prefix);
	g_free(venv->python);
	g_free(venv->site_packages);
	g_clear_pointer(&venv->contents, manifest_unref);
	g_free(venv);
}

gboolean venv_create(Venv *venv, GError **error)
{
	const char *arguments[] = { "venv",       "--no-project",
				    "--python",   venv->interpreter->path,
				    venv->prefix, NULL };

	g_clear_pointer(&venv->contents, manifest_unref);
	if (!uv_run(venv->uv, arguments, NULL, error))
		return FALSE;
	venv->contents = manifest_new();
	return TRUE;
}

gboolean venv_verify(const Venv *venv, const Manifest *manifest, GError **error)
{
	g_autoptr(GPtrArray) on_disk = installed_list(venv->site_packages);

	return installed_verify(on_disk, manifest, error);
}

gboolean installed_verify(const GPtrArray *on_disk, const Manifest *manifest, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		const Installed *found = installed_find(on_disk, pin->name);

		if (found && (pin->source || version_compare(found->version, pin->version) == 0))
			continue;
		return error_unavailable(error, "asked for %s %s, uv installed %s", pin->name,
					 pin->version,
					 found ? found->version : "nothing of that name");
	}
	if (on_disk->len == pins->len)
		return TRUE;
	return error_unavailable(error, "asked for %u packages, uv installed %u", pins->len,
				 on_disk->len);
}

/* The folder that libpython lies in would also bring conda's other libraries. */
char *venv_expose_libpython(const Venv *venv)
{
	guint minor = (guint)version_release_part(venv->interpreter->version, 1);
	g_autofree char *name =
		g_strdup_printf("libpython3.%u%s.so.1.0", minor, minor < 8 ? "m" : "");
	g_autofree char *libraries = g_canonicalize_filename("../../lib", venv->interpreter->path);
	g_autofree char *target = g_build_filename(libraries, name, NULL);
	g_autofree char *folder = g_build_filename(venv->prefix, "libpython", NULL);
	g_autofree char *link = g_build_filename(folder, name, NULL);

	if (!g_file_test(target, G_FILE_TEST_EXISTS))
		return NULL;
	if (g_file_test(link, G_FILE_TEST_EXISTS) ||
	    (file_make_folder(folder, NULL) && symlink(target, link) == 0))
		return g_steal_pointer(&folder);
	return NULL;
}
