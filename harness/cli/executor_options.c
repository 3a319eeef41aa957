#include "cli/executor_options.h"

#include "base/error.h"
#include "executors/remote/transport.h"
#include "executors/slurm/slurm.h"

static const struct resource {
	const char *name, *sbatch_name, *help, *value;
} resources[SLURM_RESOURCE_COUNT] = {
	{ "slurm-partition", "partition", "Slurm partition for the runs", "NAME" },
	{ "slurm-cpus", "cpus-per-task", "CPUs for each run", "N" },
	{ "slurm-memory", "mem", "Memory for each run, such as 16G", "SIZE" },
	{ "slurm-gres", "gres", "Devices for each run, such as gpu:1", "LIST" },
	{ "slurm-time", "time", "Slurm time limit for each run, installation included", "MINUTES" },
};

void executor_options_clear(ExecutorOptions *typed)
{
	g_free(typed->executor);
	for (size_t i = 0; i < G_N_ELEMENTS(resources); i++)
		g_free(typed->resources[i]);
	g_strfreev(typed->sbatch_options);
	g_strfreev(typed->remotes);
	g_strfreev(typed->sent_paths);
	g_strfreev(typed->sent_variables);
}

GOptionEntry *executor_options_entries(ExecutorOptions *typed)
{
	const GOptionEntry remote[] = {
		{ "remote", 0, 0, G_OPTION_ARG_STRING_ARRAY, &typed->remotes,
		  "Run on another machine, such as 'ssh tpu-vm'; may be repeated", "COMMAND" },
		{ "slice", 0, 0, G_OPTION_ARG_NONE, &typed->is_slice,
		  "Start each run on all --remote hosts at once (a TPU slice)", NULL },
		{ "send", 0, 0, G_OPTION_ARG_STRING_ARRAY, &typed->sent_paths,
		  "With --remote: also copy this file or folder; may be repeated", "PATH" },
		{ "send-env", 0, 0, G_OPTION_ARG_STRING_ARRAY, &typed->sent_variables,
		  "With --remote: pass on this variable; may be repeated", "NAME" },
	};
	GOptionEntry *entries =
		g_new0(GOptionEntry, G_N_ELEMENTS(remote) + G_N_ELEMENTS(resources) + 3);
	GOptionEntry *next = mempcpy(entries, remote, sizeof(remote));

	*next++ = (GOptionEntry){
		.long_name = "executor",
		.arg = G_OPTION_ARG_STRING,
		.arg_data = (void *)&typed->executor,
		.description = "Where to run: here (the default) or on a cluster",
		.arg_description = "local|slurm",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(resources); i++) {
		*next++ = (GOptionEntry){
			.long_name = resources[i].name,
			.arg = G_OPTION_ARG_STRING,
			.arg_data = (void *)&typed->resources[i],
			.description = resources[i].help,
			.arg_description = resources[i].value,
		};
	}
	*next = (GOptionEntry){
		.long_name = "slurm-option",
		.arg = G_OPTION_ARG_STRING_ARRAY,
		.arg_data = (void *)&typed->sbatch_options,
		.description = "Another option for sbatch; may be repeated",
		.arg_description = "--NAME=VALUE",
	};
	return entries;
}

static GStrv gather_sbatch_options(const ExecutorOptions *typed, GError **error)
{
	g_autoptr(GStrvBuilder) all = g_strv_builder_new();

	for (size_t i = 0; i < G_N_ELEMENTS(resources); i++) {
		if (!typed->resources[i])
			continue;

		g_autofree char *option =
			g_strdup_printf("--%s=%s", resources[i].sbatch_name, typed->resources[i]);

		g_strv_builder_add(all, option);
	}
	for (char **option = typed->sbatch_options; option && *option; option++) {
		if (!slurm_check_option(*option, error)) {
			g_prefix_error(error, "--slurm-option: ");
			return NULL;
		}
		g_strv_builder_add(all, *option);
	}
	return g_strv_builder_end(all);
}

static GStrv find_sent_paths(char **typed, GError **error)
{
	g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

	for (; typed && *typed; typed++) {
		g_autofree char *here = realpath(".", NULL);
		g_autofree char *path = g_canonicalize_filename(*typed, here);

		if (!**typed || !g_file_test(path, G_FILE_TEST_EXISTS)) {
			error_refuse(error, "--send: there is no file or folder '%s'", *typed);
			return NULL;
		}
		g_strv_builder_add(paths, path);
	}
	return g_strv_builder_end(paths);
}

static gboolean check_remote(const ExecutorOptions *typed, int jobs, GError **error)
{
	if (typed->executor)
		return error_refuse(error, "give either --remote or --executor");
	if (typed->is_slice && jobs > 1)
		return error_refuse(error, "a slice takes one run at a time; leave out --jobs");
	for (char **command = typed->remotes; *command; command++) {
		if (!transport_check(*command, error))
			return FALSE;
	}
	for (char **name = typed->sent_variables; name && *name; name++) {
		if (strchr(*name, '='))
			return error_refuse(error,
					    "--send-env takes only a name; export the variable in "
					    "your shell, so that its value is not stored");
		if (!g_getenv(*name))
			return error_refuse(error, "--send-env: %s is not set here", *name);
	}
	return TRUE;
}

static gboolean apply_remote(const Context *context, const ExecutorOptions *typed,
			     BuildOptions *options, GError **error)
{
	g_auto(GStrv) paths = check_remote(typed, options->jobs, error)
				      ? find_sent_paths(typed->sent_paths, error)
				      : NULL;

	if (!paths)
		return FALSE;
	if (options->jobs == 0 && !typed->is_slice)
		options->jobs = (int)g_strv_length(typed->remotes);

	const RemoteOptions remote = {
		.commands = (const char *const *)typed->remotes,
		.is_slice = typed->is_slice,
		.paths = (const char *const *)paths,
		.variables = (const char *const *)typed->sent_variables,
		.width = (guint)options->jobs,
	};

	options->remote = remote_new(context, &remote);
	return TRUE;
}

gboolean executor_options_apply(const Context *context, const ExecutorOptions *typed,
				BuildOptions *options, GError **error)
{
	options->executor = executor_kind_find(typed->executor);
	if (!options->executor)
		return error_refuse(error, "--executor takes local or slurm, not '%s'",
				    typed->executor);
	g_strfreev(options->sbatch_options);
	options->sbatch_options = gather_sbatch_options(typed, error);
	if (!options->sbatch_options)
		return FALSE;
	/* With `--executor local` they are ignored, so that a bisection can be resumed here. */
	if (!typed->executor && options->sbatch_options[0])
		return error_refuse(error, "the --slurm options need --executor slurm");
	g_clear_pointer(&options->remote, remote_free);
	if (typed->remotes)
		return apply_remote(context, typed, options, error);
	if (!typed->executor && (typed->is_slice || typed->sent_paths || typed->sent_variables))
		return error_refuse(error, "--slice, --send and --send-env need --remote");
	if (options->jobs == 0)
		options->jobs = options->executor->default_width;
	return TRUE;
}
