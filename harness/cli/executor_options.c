#include "cli/executor_options.h"

#include "base/error.h"
#include "executors/slurm/slurm.h"

static const struct resource {
	const char *name, *sbatch_name, *help, *value;
} resources[SLURM_RESOURCE_COUNT] = {
	{ "slurm-partition", "partition", "Slurm's partition for the runs", "NAME" },
	{ "slurm-cpus", "cpus-per-task", "CPUs for each run", "N" },
	{ "slurm-memory", "mem", "Memory for each run, such as 16G", "SIZE" },
	{ "slurm-gres", "gres", "Devices for each run, such as gpu:1", "LIST" },
	{ "slurm-time", "time", "Slurm's limit on a run and its installation", "MINUTES" },
};

void executor_options_clear(ExecutorOptions *typed)
{
	g_free(typed->executor);
	for (size_t i = 0; i < G_N_ELEMENTS(resources); i++)
		g_free(typed->resources[i]);
	g_strfreev(typed->sbatch_options);
}

GOptionEntry *executor_options_entries(ExecutorOptions *typed)
{
	GOptionEntry *entries = g_new0(GOptionEntry, G_N_ELEMENTS(resources) + 3);
	GOptionEntry *next = entries;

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

gboolean executor_options_apply(const ExecutorOptions *typed, BuildOptions *options, GError **error)
{
	options->executor = executor_kind_find(typed->executor);
	if (!options->executor) {
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
			    "--executor takes local or slurm, not '%s'", typed->executor);
		return FALSE;
	}
	g_strfreev(options->sbatch_options);
	options->sbatch_options = gather_sbatch_options(typed, error);
	if (!options->sbatch_options)
		return FALSE;
	/* With `--executor local` they are ignored, so that a bisection can be resumed here. */
	if (!typed->executor && options->sbatch_options[0]) {
		g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
				    "the --slurm options need --executor slurm");
		return FALSE;
	}
	if (options->jobs == 0)
		options->jobs = options->executor->default_width;
	return TRUE;
}
