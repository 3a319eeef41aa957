/*
 * The process between us and a supervised program; for process.c alone. As a subreaper it
 * inherits every orphan of the program, and it ends them all before it exits: when the program
 * ends or times out, on SIGTERM, and when we die, however that happens.
 */
#pragma once

#include "base/process/light_fork.h"
#include "base/process/network.h"

typedef enum {
	KEEPER_STDIN,
	KEEPER_STDOUT,
	KEEPER_STDERR,
	KEEPER_REPORT, /* a pipe, whose first KeeperReport is the one that counts */
	KEEPER_FD_COUNT,
} KeeperFd;

/* Complete before the keeper starts, which may not even allocate, and kept until it has ended. */
typedef struct {
	const char *program;
	const char *const *argv;
	const char *const *envp;
	const char *directory;        /* or NULL */
	const IdentityMaps *identity; /* asks for a private network; or NULL */
	double timeout;
	gboolean abort_first;
	int fds[KEEPER_FD_COUNT];
	pid_t parent; /* set by keeper_start() */
} KeeperPlan;

typedef enum {
	KEEPER_ENDED,
	KEEPER_TIMED_OUT,
	KEEPER_STOPPED,
	KEEPER_CANNOT_FORK,
	KEEPER_CANNOT_ISOLATE,
	KEEPER_CANNOT_ENTER,
	KEEPER_CANNOT_EXECUTE,
} KeeperEvent;

typedef struct {
	KeeperEvent event;
	int error_number; /* of the events that say "cannot" */
	int wait_status;
	double seconds;
	gint64 peak_memory;
} KeeperReport;

/* NULL with errno set if it cannot start. */
LightFork *keeper_start(KeeperPlan *plan) G_GNUC_WARN_UNUSED_RESULT;
