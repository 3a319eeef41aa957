#include "base/process/appends.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Newer architectures have only openat(). */
#ifndef SYS_open
#define SYS_open (-1)
#endif

#define LOAD(offset) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define LOW_HALF (G_BYTE_ORDER == G_LITTLE_ENDIAN ? 0 : sizeof(guint32))
#define ARGUMENT(number) (offsetof(struct seccomp_data, args[number]) + LOW_HALF)

typedef union {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(sizeof(int))];
} Envelope;

static gboolean send_descriptor(int socket, int fd)
{
	Envelope envelope = { .header = { .cmsg_len = CMSG_LEN(sizeof(fd)),
					  .cmsg_level = SOL_SOCKET,
					  .cmsg_type = SCM_RIGHTS } };
	const struct msghdr message = { .msg_iov = &(struct iovec){ (char[]){ 0 }, 1 },
					.msg_iovlen = 1,
					.msg_control = &envelope,
					.msg_controllen = sizeof(envelope) };

	memcpy(CMSG_DATA(&envelope.header), &fd, sizeof(fd));
	return sendmsg(socket, &message, MSG_NOSIGNAL) == 1;
}

int appends_receive(int socket)
{
	Envelope envelope = { 0 };
	struct msghdr message = { .msg_iov = &(struct iovec){ (char[]){ 0 }, 1 },
				  .msg_iovlen = 1,
				  .msg_control = &envelope,
				  .msg_controllen = sizeof(envelope) };
	int fd = -1;

	if (TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC)) == 1 &&
	    envelope.header.cmsg_type == SCM_RIGHTS)
		memcpy(&fd, CMSG_DATA(&envelope.header), sizeof(fd));
	return fd;
}

gboolean appends_intercept(int socket)
{
	/* A jump names how many steps to pass over if its test holds, and if it does not. */
	struct sock_filter steps[] = {
		LOAD(offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 2),
		LOAD(ARGUMENT(2)),
		BPF_STMT(BPF_JMP | BPF_JA, 2),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (guint32)SYS_open, 0, 3),
		LOAD(ARGUMENT(1)),
		BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_APPEND, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	const struct sock_fprog filter = { G_N_ELEMENTS(steps), steps };
	/* The second flag keeps older kernels from slowing a filtered program down. */
	int listener = (int)syscall(
		SYS_seccomp, SECCOMP_SET_MODE_FILTER,
		SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter);

	return listener >= 0 && send_descriptor(socket, listener) && close(listener) == 0;
}

static char *read_name(guint pid, guint64 address)
{
	g_autofree char *memory = g_strdup_printf("/proc/%u/mem", pid);
	char name[PATH_MAX] = "";
	int fd = open(memory, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return NULL;

	ssize_t size = pread(fd, name, sizeof(name) - 1, (off_t)address);

	close(fd);
	return size > 0 ? g_strdup(name) : NULL;
}

/* realpath() would leave the program's namespace at the first link in /proc. */
static char *resolve(const char *path)
{
	int fd = open(path, O_PATH | O_CLOEXEC);
	if (fd < 0)
		return NULL;

	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
	char *resolved = g_file_read_link(link, NULL);

	close(fd);
	return resolved;
}

static guint64 find_flags(const struct seccomp_notif *call)
{
	return call->data.args[call->data.nr == SYS_openat ? 2 : 1];
}

/* NULL if the call cannot be read, or is one that starts a file afresh. */
static char *find_path(const struct seccomp_notif *call)
{
	gboolean has_folder = call->data.nr == SYS_openat;
	int folder_fd = has_folder ? (int)call->data.args[0] : AT_FDCWD;
	guint64 flags = find_flags(call);
	g_autofree char *name = read_name(call->pid, call->data.args[has_folder]);

	if (!name || flags & (O_EXCL | O_TRUNC))
		return NULL;

	g_autofree char *start = *name == '/'            ? g_strdup("root")
				 : folder_fd == AT_FDCWD ? g_strdup("cwd")
							 : g_strdup_printf("fd/%d", folder_fd);
	g_autofree char *path = g_strdup_printf("/proc/%u/%s/%s", call->pid, start, name);
	char *existing = resolve(path);

	if (existing || !(flags & O_CREAT))
		return existing;

	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *base = g_path_get_basename(path);
	g_autofree char *resolved = resolve(folder);

	return resolved ? g_build_filename(resolved, base, NULL) : NULL;
}

void appends_answer(int listener, AppendFunc notice, void *data)
{
	struct seccomp_notif call = { 0 };

	if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
		return;

	g_autofree char *path = find_path(&call);
	struct seccomp_notif_resp go_on = { .id = call.id,
					    .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE };

	if (path)
		notice(path, (find_flags(&call) & O_ACCMODE) == O_RDWR, data);
	ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &go_on);
}
