/* A mount namespace in which some folders keep their paths, but what is written lands elsewhere. */
#pragma once

#include <glib.h>

typedef enum {
	MOUNT_SHARED,          /* the real path, inside a folder that is private */
	MOUNT_OVERLAY,         /* the real folder, with `upper` laid over it */
	MOUNT_OVERLAY_IF_ABLE, /* likewise, but shared if its file system takes no overlay */
	MOUNT_REPLACED,        /* `upper` alone */
	MOUNT_READ_ONLY,       /* no new mount: all at and below the path become read-only */
	MOUNT_WRITABLE,        /* undoes that for the one mount at the path, if it can */
} MountKind;

/* Absolute paths without symbolic links. */
typedef struct {
	MountKind kind;
	char *path;
	char *upper; /* receives what is written */
	char *work;  /* an empty folder beside it, for the kernel */
} Mount;

void mount_free(Mount *each);

#define MOUNTS_TYPE "a(iayayay)"

/* `mounts` may be NULL. The result is floating. */
GVariant *mounts_pack(const GPtrArray *mounts);
GPtrArray *mounts_unpack(GVariant *packed);

/*
 * Moves the caller, which has one thread, into a new namespace, and makes each Mount in order. Sets
 * errno on failure, after which the process is fit only to exit.
 */
gboolean mounts_enter(const GPtrArray *mounts);

/* An overlay remembers which names its real folder had. This makes it look again. */
void mounts_refresh(const GPtrArray *mounts);
