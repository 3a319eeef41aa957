/*
 * Tells us when a program is about to open a file for appending. Afterwards nothing shows whether
 * a new file is a log or an output. The kernel's filter stops no other system call.
 */
#pragma once

#include <glib.h>

/*
 * From now on the caller and all that it starts wait at each such call, so the caller must make
 * none. Sends the descriptor that tells of them through `socket`. Sets errno on failure.
 */
gboolean appends_intercept(int socket);

/* Gives that descriptor, or -1 if the other end was closed without one. */
int appends_receive(int socket);

/* `path` is absolute and has no symbolic link in it. The file need not exist. */
typedef void (*AppendFunc)(const char *path, gboolean reads, void *data);

/* Once `listener` is readable: calls `notice`, and then lets the program go on. */
void appends_answer(int listener, AppendFunc notice, void *data);
