#include "executors/slurm/slurm.h"

#include "base/error.h"
#include "base/process/process.h"
#include "executors/slurm/answer.h"
#include "executors/worker.h"
#include "formats/records/index_options_json.h"

#include <unistd.h>

/* sbatch itself tries for two minutes while the controller's queue is full. */
#define ANSWER_SECONDS 180
#define CANCEL_SECONDS 30

static const char batch_script[] =
	"#!/bin/sh\n"
	"exec \"$LASTGOOD_WORKER\" worker \"$LASTGOOD_WORKER_JOB\" \"$LASTGOOD_WORKER_RESULT\"\n";

/* With any of these we could not find a job, its output or its variables again. */
static const char *const reserved_options[] = {
	"array",  "chdir", "clusters",  "error", "export",  "export-file", "help", "job-name",
	"output", "quiet", "test-only", "usage", "version", "wait",        "wrap",
};

/* The user's defaults for the same, and filters that would hide our jobs from us. */
static const char *const withheld_variables[] = {
	"SBATCH_ARRAY_INX=",
	"SBATCH_CLUSTERS=",
	"SBATCH_ERROR=",
	"SBATCH_WAIT=",
	"SCANCEL_",
	"SQUEUE_",
	(WORKER_INDEX_VARIABLE "="),
};

gboolean slurm_check_option(const char *option, GError **error)
{
	if (!g_str_has_prefix(option, "--") || !g_ascii_isalpha(option[2]))
		return error_refuse(error,
				    "'%s' is not a long option of sbatch, such as --account=NAME",
				    option);

	/* sbatch takes abbreviations. */
	g_autofree char *name = g_strndup(option + 2, strcspn(option + 2, "="));

	for (size_t i = 0; i < G_N_ELEMENTS(reserved_options); i++) {
		if (g_str_has_prefix(reserved_options[i], name))
			return error_refuse(error,
					    "lastgood cannot keep track of its jobs if sbatch gets "
					    "--%s; remove that option",
					    reserved_options[i]);
	}
	return TRUE;
}

static GStrv client_variables(void)
{
	g_auto(GStrv) ours = g_get_environ();
	g_autoptr(GStrvBuilder) kept = g_strv_builder_new();

	for (char **variable = ours; *variable; variable++) {
		gboolean withheld = FALSE;

		for (size_t i = 0; i < G_N_ELEMENTS(withheld_variables); i++)
			withheld |= g_str_has_prefix(*variable, withheld_variables[i]);
		if (!withheld)
			g_strv_builder_add(kept, *variable);
	}
	return g_strv_builder_end(kept);
}

/* Gives its standard output. Only sbatch is `refusable`: the others take nothing of the user's. */
static char *run_client(const Context *context, const ProcessSpec *spec, gboolean refusable,
			GError **error)
{
	const char *program = spec->argv[0];
	g_autofree char *found = g_find_program_in_path(program);

	if (!found) {
		error_refuse(error,
			     "%s is not on PATH; use --executor slurm on a cluster's login node",
			     program);
		return NULL;
	}

	g_autoptr(ProcessResult) result = process_run(context, spec, error);
	if (!result)
		return NULL;
	if (result->exit_status == 0)
		return g_steal_pointer(&result->out);

	g_autofree char *complaint = slurm_read_complaint(program, result);
	enum lastgood_error code =
		refusable ? slurm_classify_refusal(result) : LASTGOOD_ERROR_INFRASTRUCTURE;

	g_set_error(error, LASTGOOD_ERROR, (int)code, "%s %s: %s", program,
		    code == LASTGOOD_ERROR_INFRASTRUCTURE ? "failed" : "refused the job",
		    complaint);
	return NULL;
}

/* Slurm expands "%j" and the like anywhere in the path, unless that has a backslash. */
static char *output_option(const char *log)
{
	g_autofree char *path = g_canonicalize_filename(log, NULL);
	GString *option = g_string_new("--output=");

	g_string_append(option, path);
	if (g_string_replace(option, "\\", "\\\\", 0) == 0)
		g_string_replace(option, "%", "%%", 0);
	return g_string_free(option, FALSE);
}

/* The user's options come last: they override ours, and one that lacks its value takes none. */
static GStrv sbatch_arguments(const Slurm *slurm, const SlurmFiles *files)
{
	g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
	g_autofree char *name = g_strconcat("--job-name=", slurm->name, NULL);
	g_autofree char *output = output_option(files->log);

	g_strv_builder_add_many(argv, "sbatch", "--parsable", name, output, "--export=ALL",
				"--nodes=1", "--ntasks=1", "--no-requeue", NULL);
	if (slurm->options)
		g_strv_builder_addv(argv, (const char **)slurm->options);
	return g_strv_builder_end(argv);
}

char *slurm_submit(const Slurm *slurm, const SlurmFiles *files, GError **error)
{
	g_auto(GStrv) argv = sbatch_arguments(slurm, files);
	g_auto(GStrv) envp = client_variables();
	g_autoptr(json_t) index = index_options_to_json(slurm->index);
	g_autofree char *index_text = json_to_text(index, JSON_COMPACT);

	envp = g_environ_setenv(envp, "LASTGOOD_WORKER", slurm->program, TRUE);
	envp = g_environ_setenv(envp, "LASTGOOD_WORKER_JOB", files->job, TRUE);
	envp = g_environ_setenv(envp, "LASTGOOD_WORKER_RESULT", files->result, TRUE);
	envp = g_environ_setenv(envp, WORKER_INDEX_VARIABLE, index_text, TRUE);

	const ProcessSpec spec = {
		.argv = (const char *const *)argv,
		.envp = (const char *const *)envp,
		.input = batch_script,
		.timeout = ANSWER_SECONDS,
	};
	g_autofree char *answer = run_client(slurm->context, &spec, TRUE, error);

	return answer ? slurm_read_id(answer, error) : NULL;
}

/* Asks by name, not by id: squeue fails on a lone id that the controller has forgotten. */
GHashTable *slurm_list(const Slurm *slurm, GError **error)
{
	g_autofree char *name = g_strconcat("--name=", slurm->name, NULL);
	g_autofree char *user = g_strdup_printf("--user=%u", getuid());
	const char *const argv[] = {
		"squeue", name, user, "--all", "--states=all", "--noheader", "--format=%i|%T|%N|%r",
		NULL,
	};
	g_auto(GStrv) envp = client_variables();
	const ProcessSpec spec = { argv, (const char *const *)envp, .timeout = ANSWER_SECONDS };
	g_autofree char *answer = run_client(slurm->context, &spec, FALSE, error);

	return answer ? slurm_read_statuses(answer) : NULL;
}

gboolean slurm_cancel(const Slurm *slurm, GError **error)
{
	g_autofree char *name = g_strconcat("--name=", slurm->name, NULL);
	g_autofree char *user = g_strdup_printf("--user=%u", getuid());
	const char *const argv[] = { "scancel", name, user, "--quiet", NULL };
	g_auto(GStrv) envp = client_variables();
	const ProcessSpec spec = { argv, (const char *const *)envp, .timeout = CANCEL_SECONDS };
	Context unstoppable = *slurm->context;

	unstoppable.cancel_fd = -1;

	g_autofree char *answer = run_client(&unstoppable, &spec, FALSE, error);

	return answer != NULL;
}
