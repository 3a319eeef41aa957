#include "run/activation.h"

#include "base/error.h"
#include "base/json.h"
#include "base/process/process.h"
#include "base/temp_folder.h"
#include "capture/disk.h"

enum {
	SCRIPTS_SECONDS = 300
};

/* As under conda, a script that fails does not keep the others from running. */
static const char source_scripts[] =
	"readonly lastgood_output=$1; shift\n"
	"for script in \"$CONDA_PREFIX\"/etc/conda/activate.d/*.sh; do\n"
	"  . \"$script\"\n"
	"done\n"
	"exec env -0 -u _ -u PWD -u SHLVL > \"$lastgood_output\"\n";

/* Sets the variables that a JSON file declares, under `key` unless that is NULL. */
static void set_declared(GStrv *envp, const char *folder, const char *file, const char *key)
{
	g_autofree char *text = disk_read(folder, file);
	g_autoptr(json_t) json = text ? json_loads(text, 0, NULL) : NULL;
	json_t *variables = key ? json_object_get(json, key) : json;
	const char *name;
	json_t *value;

	json_object_foreach (variables, name, value) {
		if (json_is_string(value) && !strchr(name, '=') &&
		    !g_str_equal(json_string_value(value), "***unset***"))
			*envp = g_environ_setenv(*envp, name, json_string_value(value), TRUE);
	}
}

static gboolean has_scripts(const char *prefix)
{
	g_autofree char *folder = g_build_filename(prefix, "etc/conda/activate.d", NULL);
	g_auto(GStrv) names = disk_list(folder);

	for (char **name = names; *name; name++) {
		if (g_str_has_suffix(*name, ".sh"))
			return TRUE;
	}
	return FALSE;
}

static gboolean run_scripts(const Context *context, GStrv *envp, GError **error)
{
	g_autoptr(TempFolder) scratch = temp_folder_new(error);

	if (!scratch)
		return FALSE;

	g_autofree char *path = g_build_filename(scratch, "variables", NULL);
	const char *argv[] = { "bash", "-c", source_scripts, "bash", path, NULL };
	const ProcessSpec spec = { .argv = argv,
				   .envp = (const char *const *)*envp,
				   .timeout = SCRIPTS_SECONDS };
	g_autoptr(ProcessResult) result = process_run(context, &spec, error);
	g_autofree char *bytes = NULL;
	gsize size;

	if (!result)
		return FALSE;
	if (result->exit_status != 0 || !g_file_get_contents(path, &bytes, &size, NULL))
		return error_refuse(error,
				    "a script in etc/conda/activate.d hung, or ended the shell");

	g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
	for (const char *each = bytes; each < bytes + size; each += strlen(each) + 1)
		g_strv_builder_add(variables, each);
	g_strfreev(*envp);
	*envp = g_strv_builder_end(variables);
	return TRUE;
}

gboolean activation_apply(const Context *context, const char *python, GStrv *envp, GError **error)
{
	g_autofree char *prefix = g_canonicalize_filename("../..", python);
	g_autofree char *declared = g_build_filename(prefix, "etc/conda/env_vars.d", NULL);
	g_auto(GStrv) files = disk_list(declared);

	if (!disk_has(prefix, "conda-meta") ||
	    g_strcmp0(g_environ_getenv(*envp, "CONDA_PREFIX"), prefix) == 0)
		return TRUE;

	*envp = g_environ_setenv(*envp, "CONDA_PREFIX", prefix, TRUE);
	*envp = g_environ_setenv(*envp, "CONDA_DEFAULT_ENV", prefix, TRUE);
	for (char **file = files; *file; file++)
		set_declared(envp, declared, *file, NULL);
	set_declared(envp, prefix, "conda-meta/state", "env_vars");
	return !has_scripts(prefix) || run_scripts(context, envp, error);
}
