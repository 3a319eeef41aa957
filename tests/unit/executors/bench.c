#include "bench.h"

#include "base/file.h"
#include "base/process/process.h"
#include "formats/records/case_file.h"
#include "formats/records/target_file.h"
#include "run/job_inputs.h"
#include "run/launch.h"

#define MAKE_VENV                                                     \
	"import sys, venv; venv.create(sys.argv[1], symlinks=True); " \
	"print('%s/lib/python%d.%d/site-packages' % (sys.argv[1], *sys.version_info[:2]), end='')"

const char *bench_python(void)
{
	const char *python = g_getenv("LASTGOOD_TEST_PYTHON");

	return python ? python : "python3";
}

Bench *bench_new(void)
{
	Bench *bench = g_new0(Bench, 1);

	bench->root = g_dir_make_tmp("lastgood-XXXXXX", NULL);
	bench->context.cache_dir = g_build_filename(bench->root, "cache", NULL);
	bench->context.cancel_fd = -1;
	bench->folder = g_build_filename(bench->root, "my project", NULL);
	bench->lease.prefix = g_build_filename(bench->context.cache_dir, "venv", NULL);
	bench->lease.python = g_build_filename(bench->lease.prefix, "bin", "python", NULL);
	bench->lease.changed = TRUE;

	const char *const argv[] = { bench_python(), "-c", MAKE_VENV, bench->lease.prefix, NULL };
	g_autoptr(ProcessResult) made =
		process_run(&bench->context, &(ProcessSpec){ .argv = argv }, NULL);

	g_assert_nonnull(made);
	g_assert_cmpint(made->exit_status, ==, 0);
	bench->packages = g_strdup(made->out);
	return bench;
}

void bench_free(Bench *bench)
{
	g_assert_true(file_remove_tree(bench->root, NULL));
	g_free(bench->root);
	g_free((char *)bench->context.cache_dir);
	g_free(bench->folder);
	g_free(bench->packages);
	g_free(bench->lease.prefix);
	g_free(bench->lease.python);
	g_free(bench);
}

void bench_write(const char *folder, const char *name, const char *text)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	g_assert_true(file_write(path, text, -1, NULL));
}

gboolean bench_has(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

Case *bench_case(const Bench *bench, const char *source, const char *command)
{
	g_autofree char *script = g_build_filename(bench->folder, "case.py", NULL);
	g_auto(GStrv) argv = NULL;

	bench_write(bench->folder, "case.py", source);
	g_assert_true(!command || g_shell_parse_argv(command, NULL, &argv, NULL));

	Case *subject =
		argv ? case_from_command((const char *const *)argv) : case_read(script, NULL);

	g_free(subject->directory);
	subject->directory = g_strdup(bench->folder);
	return subject;
}

Job *bench_job(const Bench *bench, const Case *subject)
{
	g_autoptr(Target) target = target_load(subject->target, NULL);
	Job *job = job_outline(subject, target, SCRIPT_FAILING);

	job_list_files(job, subject);
	job->place.live_python = g_strdup(bench->lease.python);
	return job;
}

Outcome *bench_launch(const Bench *bench, const Case *subject)
{
	g_autoptr(Job) job = bench_job(bench, subject);

	return bench_launch_job(bench, job);
}

Outcome *bench_launch_job(const Bench *bench, const Job *job)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Target) target = job_load_target(job, &error);

	g_assert_no_error(error);

	Outcome *outcome = launch_job(&bench->context, job, target, &bench->lease, &error);

	g_assert_no_error(error);
	g_test_message("%s", outcome->log ? outcome->log : outcome->reason);
	return outcome;
}

void assert_glob(const char *text, const char *glob)
{
	if (!text || !g_pattern_match_simple(glob, text))
		g_assert_cmpstr(text, ==, glob);
}
