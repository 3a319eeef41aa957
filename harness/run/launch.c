#include "run/launch.h"

#include "base/error.h"
#include "model/readout.h"
#include "run/activation.h"
#include "run/bytecode.h"
#include "run/classify.h"
#include "run/files/clean_start.h"
#include "run/masking.h"
#include "run/opened.h"
#include "run/pytest.h"
#include "run/readouts.h"
#include "run/scratch.h"
#include "run/start_hook.h"
#include "run/tpu.h"
#include "run/variables.h"

#include <sys/statvfs.h>

#define DEVICES_VARIABLE "LASTGOOD_DEVICES"
#define SEARCHED_LOG_SIZE (2 << 20)
#define NO_ROOM "No space left on device|Disk quota exceeded|database or disk is full"

/* As Python finds it for its own main file. */
static char *real_folder(const char *script)
{
	g_autofree char *real = realpath(script, NULL);

	return g_path_get_dirname(real ? real : script);
}

static GStrv build_argv(const Job *job, const Target *target, const char *python,
			const Scratch *scratch)
{
	g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

	g_strv_builder_addv(argv, (const char **)target->wrapper);
	if (job->command) {
		g_strv_builder_addv(argv, (const char **)job->command);
		return g_strv_builder_end(argv);
	}

	g_autofree char *script = job_script_path(job);
	g_autofree char *folder = real_folder(script);

	g_strv_builder_add_many(argv, python, scratch->runner, script, folder, scratch->prelude,
				scratch->check, scratch->notebook, NULL);
	return g_strv_builder_end(argv);
}

/* So that every Python of a command finds our sitecustomize. The runner does this for a script. */
static GStrv add_site(GStrv envp, const Scratch *scratch)
{
	const char *theirs = g_environ_getenv(envp, "PYTHONPATH");
	g_autofree char *path =
		g_strjoin(":", scratch->python, theirs && *theirs ? theirs : NULL, NULL);

	return g_environ_setenv(envp, "PYTHONPATH", path, TRUE);
}

static GStrv add_recorder(GStrv envp, const Job *job, const Scratch *scratch)
{
	if (job->lists_opened)
		envp = g_environ_setenv(envp, "LASTGOOD_OPENED", "1", TRUE);
	if (job->traces)
		envp = g_environ_setenv(envp, "LASTGOOD_TRACE", "1", TRUE);
	envp = g_environ_setenv(envp, "LASTGOOD_RECORD", scratch->record, TRUE);
	envp = g_environ_setenv(envp, "PYTHONFAULTHANDLER", "1", TRUE);
	/* Keeps the log in order, and whole after a crash. */
	return g_environ_setenv(envp, "PYTHONUNBUFFERED", "1", TRUE);
}

static GStrv build_envp(const Context *context, const Job *job, const Target *target,
			const Lease *lease, GError **error)
{
	GStrv envp = lease ? variables_for_lease(context, lease, job->manifest)
			   : variables_for_live(context, job->place.live_python, job->manifest);

	if (!activation_apply(context, lease ? lease->python : job->place.live_python, &envp,
			      error)) {
		g_strfreev(envp);
		return NULL;
	}
	/* A case's folder stands alone; what runs in the user's folder may need their modules. */
	if (!job->place.directory)
		envp = g_environ_unsetenv(envp, "PYTHONPATH");
	/* The whole cache, since it also holds the standard library of fetched interpreters. */
	envp = g_environ_setenv(envp, "LASTGOOD_BYTECODE", lease ? context->cache_dir : "", TRUE);

	g_autofree char *devices = g_strdup_printf("%d", job->devices);

	envp = job->devices > 0 ? g_environ_setenv(envp, DEVICES_VARIABLE, devices, TRUE)
				: g_environ_unsetenv(envp, DEVICES_VARIABLE);
	for (size_t i = 0; target->variables[i]; i++) {
		g_auto(GStrv) parts = g_strsplit(target->variables[i], "=", 2);

		envp = g_environ_setenv(envp, parts[0], parts[1], TRUE);
	}
	return envp;
}

static Outcome *refuse_without_isolation(const Target *target, const GError *cause)
{
	g_autofree char *reason = g_strdup_printf(
		"the target %s needs a network of its own (%s). Run lastgood with sudo; or on "
		"Ubuntu, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; or in "
		"Docker, start the container with `--cap-add SYS_ADMIN`%s",
		target->name, cause->message,
		target->isolation_required
			? ". This target never runs on the host's network"
			: "; or pass --no-isolation, which lets the case reach this machine's "
			  "network, and lets anyone on it reach the servers that the case starts");

	return outcome_new_untestable(reason);
}

/* Takes the error. */
static Outcome *explain_no_start(const Target *target, GError *cause, GError **error)
{
	g_autoptr(GError) owned = cause;

	if (cause->code == LASTGOOD_ERROR_UNAVAILABLE)
		return refuse_without_isolation(target, cause);
	if (cause->code == LASTGOOD_ERROR_INPUT) {
		g_autofree char *reason =
			g_strconcat("in this environment, ", cause->message, NULL);
		Outcome *outcome = outcome_new_untestable(reason);

		outcome->no_program = TRUE;
		return outcome;
	}
	g_propagate_error(error, g_steal_pointer(&owned));
	return NULL;
}

static Record *read_record(const Scratch *scratch, GError **error)
{
	g_autofree char *text = NULL;
	g_autoptr(GError) cause = NULL;

	if (g_file_get_contents(scratch->record, &text, NULL, &cause))
		return record_parse(text);
	error_infrastructure(error, "%s", cause->message);
	return NULL;
}

/*
 * A failure that matches the case's pattern is the one sought, even if it mentions a full disk.
 * Otherwise we also look at the disk, since a full cache may have cut our record short.
 */
static gboolean met_full_disk(const Outcome *outcome, const Scratch *scratch)
{
	struct statvfs disk;

	if (outcome->status == STATUS_PASS || outcome->by_pattern)
		return FALSE;
	return g_regex_match_simple(NO_ROOM, outcome->reason, G_REGEX_RAW, 0) ||
	       (statvfs(scratch->root, &disk) == 0 && disk.f_blocks > 0 && disk.f_bfree == 0);
}

static gboolean compares_stdout(const Job *job)
{
	return job->compared && g_strv_contains((const char *const *)job->compared, READOUT_STDOUT);
}

/* The streams came apart, so in the log standard error follows all of standard output. */
static void set_stdout_aside(ProcessResult *process, GHashTable *contents)
{
	char *out = process->out;

	process->out = g_strconcat(out, process->err, NULL);
	g_hash_table_insert(contents, READOUT_STDOUT, g_bytes_new_take(out, strlen(out)));
}

static void add_details(Outcome *outcome, const Context *context, const FinishedRun *run,
			FileUse *files)
{
	outcome->opened = opened_list(context, run->job, run->record);
	outcome->ran = run->record->ran[0] ? g_strdupv(run->record->ran) : NULL;
	outcome->shared_files = files->shared_files;
	if (files->written && files->written[0])
		outcome->written = g_steal_pointer(&files->written);
	if (run->job->by_test && outcome->status != STATUS_UNTESTABLE)
		outcome->tests = pytest_results(run);
}

Outcome *launch_job(const Context *context, const Job *job, const Target *target,
		    const Lease *lease, GError **error)
{
	g_autofree char *script = job_script_path(job);
	const char *python = lease ? lease->python : job->place.live_python;

	if (job->command && !variables_can_activate(python, error))
		return NULL;

	g_autoptr(Scratch) scratch = scratch_new(context, target, error);
	if (!scratch || !scratch_convert_notebook(scratch, script, error))
		return NULL;

	g_auto(GStrv) argv = build_argv(job, target, python, scratch);
	GError *cause = NULL;
	g_auto(GStrv) envp = build_envp(context, job, target, lease, &cause);
	if (!envp)
		return explain_no_start(target, cause, error);

	g_autofree char *busy = NULL;
	if (!tpu_wait_until_free(context, target, (const char *const *)envp, &busy, error))
		return NULL;
	if (busy)
		return outcome_new_untestable(busy);
	envp = add_recorder(envp, job, scratch);
	if (job->command || target->wrapper[0])
		envp = add_site(envp, scratch);
	if (job->by_test && !pytest_prepare(job, scratch, &envp, error))
		return NULL;

	g_autoptr(StartHook) hook =
		lease && job->command ? start_hook_new(lease, scratch->python) : NULL;
	const ProcessSpec spec = {
		.argv = (const char *const *)argv,
		.envp = (const char *const *)envp,
		.directory = job->place.directory ? job->place.directory : scratch->work,
		.timeout = job->timeout,
		.output_limit = compares_stdout(job) ? READOUT_LIMIT_MIB << 20 : SEARCHED_LOG_SIZE,
		.merge_output = !compares_stdout(job),
		.abort_first = TRUE,
		.private_network =
			target->isolated && (target->isolation_required || !job->without_isolation),
	};
	g_auto(FileUse) files = { 0 };
	g_autoptr(ProcessResult) process =
		clean_start_run(context, job, scratch, &spec, &files, &cause);
	if (!process)
		return explain_no_start(target, cause, error);
	if (process->view_refused)
		return outcome_new_untestable(JOB_NO_VIEW);

	g_autoptr(Record) record = read_record(scratch, error);
	if (!record)
		return NULL;

	if (compares_stdout(job))
		set_stdout_aside(process, files.contents);

	g_autofree char *printed = process->out;
	process->out = masking_apply(job, record, printed);

	const FinishedRun run = { job, target, process, record, lease, printed, spec.envp };
	Outcome *outcome = classify_run(&run);

	if (met_full_disk(outcome, scratch)) {
		error_infrastructure(error,
				     "a disk was full while %s ran (%s); free some space "
				     "(`lastgood gc --limit 0` empties the cache), then try again",
				     job->name, outcome->reason);
		outcome_unref(outcome);
		return NULL;
	}
	add_details(outcome, context, &run, &files);
	if (!readouts_take(&run, files.contents, outcome, error)) {
		outcome_unref(outcome);
		return NULL;
	}
	outcome->cold = lease && lease->changed;
	return bytecode_vet_outcome(outcome, lease, error);
}
