/* Supervised processes: bounded in time and output, and nothing they start outlives them. */
#pragma once

#include "base/context.h"

#define PROCESS_TICK_MS 250

/* Mounts for a program alone. The thread that runs it calls the functions, which may be NULL. */
typedef struct {
	const GPtrArray *mounts; /* Mount */
	/*
	 * The program waits to open `path` for appending, and perhaps for reading too. Below `root`
	 * we see what it sees.
	 */
	void (*before_append)(const char *root, const char *path, gboolean reads, void *data);
	void (*tick)(void *data); /* every PROCESS_TICK_MS while it runs */
	void *data;
} ProcessView;

typedef struct {
	const char *const *argv; /* argv[0] is looked up on the PATH of `envp` */
	const char *const *envp; /* NULL inherits ours */
	const char *directory;   /* NULL stays in ours */
	const char *input;       /* standard input; NULL gives /dev/null */
	double timeout;          /* seconds; 0 is none */
	size_t output_limit;   /* bytes kept of each stream, from its head and tail; 0 is 64 MiB */
	gboolean merge_output; /* standard error goes into `out`, in order */
	gboolean abort_first;  /* on timeout send SIGABRT first, so that Python shows its stack */
	gboolean private_network; /* a network namespace with only loopback */
	const ProcessView *view;  /* or NULL */
	/* Is given standard error as it comes, on the calling thread. May be NULL. */
	void (*listen)(const char *bytes, size_t size, void *data);
	void *listener;
} ProcessSpec;

typedef struct {
	int exit_status; /* -1 if it did not exit by itself */
	int signal;      /* what killed it, or 0 */
	gboolean timed_out;
	gboolean view_refused; /* by the system, so the program did not start */
	double seconds;
	gint64 peak_memory; /* bytes, of the program or the largest child that it waited for */
	char *out;          /* valid UTF-8, never NULL */
	char *err;
} ProcessResult;

/*
 * Runs a process to its end; any thread may call it. The caller owns the result.
 * Errors: INPUT if the program cannot be started, UNAVAILABLE if the namespace cannot be made,
 * CANCELLED, INFRASTRUCTURE.
 */
ProcessResult *process_run(const Context *context, const ProcessSpec *spec,
			   GError **error) G_GNUC_WARN_UNUSED_RESULT;
void process_result_free(ProcessResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProcessResult, process_result_free)
