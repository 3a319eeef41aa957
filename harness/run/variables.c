#include "run/variables.h"

#include "base/error.h"
#include "base/secrets.h"
#include "capture/capture.h"
#include "capture/disk.h"
#include "capture/import_settings.h"
#include "run/library_paths.h"

static GStrv apply_manifest(GStrv envp, const Manifest *manifest)
{
	if (!manifest || !manifest->recorded[KIND_VARIABLE])
		return envp;

	g_auto(GStrv) names = g_listenv();

	for (size_t i = 0; names[i]; i++) {
		if (capture_variable_is_listed(names[i]))
			envp = g_environ_unsetenv(envp, names[i]);
	}
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (package->kind != KIND_VARIABLE || strchr(package->name, '='))
			continue;
		/*
		 * If the manifest has only a stand-in for a secret, the user's own variable is
		 * used.
		 */
		if (!g_regex_match_simple(SECRET_STAND_IN, package->version, G_REGEX_RAW, 0))
			envp = g_environ_setenv(envp, package->name, package->version, TRUE);
	}
	return envp;
}

/* The active venv leaves PATH, as when another is activated: its tools would run its Python. */
static char *path_with(const char *bin)
{
	const char *path = g_getenv("PATH");
	const char *active = g_getenv("VIRTUAL_ENV");
	g_autofree char *active_bin =
		active && *active ? g_build_filename(active, "bin", NULL) : NULL;
	g_auto(GStrv) folders = g_strsplit(path ? path : "/usr/local/bin:/usr/bin:/bin", ":", -1);
	GString *result = g_string_new(bin);

	for (size_t i = 0; folders[i]; i++) {
		if (g_strcmp0(folders[i], active_bin) != 0)
			g_string_append_printf(result, ":%s", folders[i]);
	}
	return g_string_free(result, FALSE);
}

gboolean variables_can_activate(const char *python, GError **error)
{
	if (!strchr(python, ':'))
		return TRUE;
	return error_refuse(
		error,
		"a command would not find %s, since PATH cannot name a folder with a colon in "
		"it; move that environment, or set LASTGOOD_CACHE if it is in the cache",
		python);
}

static GStrv inherit(const Context *context)
{
	g_auto(GStrv) ours = g_get_environ();
	g_autoptr(GPtrArray) removed = g_ptr_array_new_with_free_func(g_free);
	GStrv envp = import_settings_remove((const char *const *)ours, removed);

	for (guint i = 0; i < removed->len; i++) {
		if (strstr(removed->pdata[i], "=--"))
			context_report(
				context, PROGRESS_WARNING,
				"%s is not passed to the runs, because a framework seems to have "
				"set it on import; if you set it yourself, set it in the case",
				(const char *)removed->pdata[i]);
	}
	return envp;
}

static GStrv activate(const Context *context, const char *python, const Manifest *manifest)
{
	g_autofree char *bin = g_path_get_dirname(python);
	g_autofree char *prefix = g_path_get_dirname(bin);
	g_autofree char *path = path_with(bin);
	GStrv envp = apply_manifest(inherit(context), manifest);

	envp = g_environ_setenv(envp, "PATH", path, TRUE);
	envp = g_environ_unsetenv(envp, "VIRTUAL_ENV");
	if (disk_has(prefix, "pyvenv.cfg"))
		envp = g_environ_setenv(envp, "VIRTUAL_ENV", prefix, TRUE);
	envp = g_environ_unsetenv(envp, "PYTHONHOME");
	envp = g_environ_unsetenv(envp, "PYTHONPYCACHEPREFIX");
	/* These would switch off a case's asserts, and keep it from ending. */
	envp = g_environ_unsetenv(envp, "PYTHONOPTIMIZE");
	envp = g_environ_unsetenv(envp, "PYTHONINSPECT");
	return g_environ_setenv(envp, "PYTHONDONTWRITEBYTECODE", "1", TRUE);
}

GStrv variables_for_live(const Context *context, const char *python, const Manifest *manifest)
{
	g_autofree char *bin = g_path_get_dirname(python);
	g_autofree char *prefix = g_path_get_dirname(bin);

	return library_paths_for_live(context, activate(context, python, manifest), prefix);
}

GStrv variables_for_lease(const Context *context, const Lease *lease, const Manifest *manifest)
{
	GStrv envp = library_paths_for_built(context, activate(context, lease->python, manifest),
					     lease->prefix, manifest);

	if (lease->library_path) {
		const char *inherited = g_environ_getenv(envp, "LD_LIBRARY_PATH");
		g_autofree char *libraries = g_strjoin(
			":", lease->library_path, inherited && *inherited ? inherited : NULL, NULL);

		envp = g_environ_setenv(envp, "LD_LIBRARY_PATH", libraries, TRUE);
	}
	/* What a case installs with the user's uv must not be linked to the user's cache. */
	envp = g_environ_setenv(envp, "UV_LINK_MODE", "copy", TRUE);
	return g_environ_setenv(envp, "PYTHONNOUSERSITE", "1", TRUE);
}
