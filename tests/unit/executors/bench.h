/* A real venv in a cache, and a user's folder, all in the test's own temporary folder. */
#pragma once

#include "executors/executor.h"
#include "model/case.h"

typedef struct {
	char *root;
	Context context;
	Lease lease;
	char *packages; /* the venv's site-packages */
	char *folder;   /* the user's */
} Bench;

Bench *bench_new(void);
void bench_free(Bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

const char *bench_python(void);
void bench_write(const char *folder, const char *name, const char *text);
gboolean bench_has(const char *folder, const char *name);

/* case.py in the user's folder: a lone script, or with a shell-quoted `command`, what that runs. */
Case *bench_case(const Bench *bench, const char *source, const char *command);

/* The job of its script or command, with the venv as a live environment. */
Job *bench_job(const Bench *bench, const Case *subject);

/* Each runs it in the venv, as if that had just been built. */
Outcome *bench_launch_job(const Bench *bench, const Job *job);
Outcome *bench_launch(const Bench *bench, const Case *subject);

/* Fails unless the text matches the glob. */
void assert_glob(const char *text, const char *glob);
