#include "base/process/network.h"

#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

void network_prepare(IdentityMaps *maps)
{
	g_snprintf(maps->uid_map, sizeof(maps->uid_map), "%u %u 1", geteuid(), geteuid());
	g_snprintf(maps->gid_map, sizeof(maps->gid_map), "%u %u 1", getegid(), getegid());
}

static gboolean write_setting(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	return fd >= 0 && write(fd, value, strlen(value)) >= 0 && close(fd) == 0;
}

gboolean namespace_enter(int kind, const IdentityMaps *maps)
{
	if (unshare(kind) == 0)
		return TRUE;
	/* AppArmor on Ubuntu 24.04 lets the first step through, and refuses a later one. */
	return unshare(CLONE_NEWUSER | kind) == 0 &&
	       write_setting("/proc/self/setgroups", "deny") &&
	       write_setting("/proc/self/uid_map", maps->uid_map) &&
	       write_setting("/proc/self/gid_map", maps->gid_map);
}

static gboolean raise_loopback(void)
{
	struct ifreq request = { .ifr_name = "lo" };
	int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	if (fd < 0 || ioctl(fd, SIOCGIFFLAGS, &request) != 0)
		return FALSE;
	request.ifr_flags |= IFF_UP;
	return ioctl(fd, SIOCSIFFLAGS, &request) == 0 && close(fd) == 0;
}

gboolean network_isolate(const IdentityMaps *maps)
{
	return namespace_enter(CLONE_NEWNET, maps) && raise_loopback();
}

gboolean network_is_isolated(void)
{
	struct ifaddrs *interfaces;
	gboolean loopback = FALSE;
	gboolean others = FALSE;

	if (getifaddrs(&interfaces) != 0)
		return FALSE;
	for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
		if (!(each->ifa_flags & IFF_UP))
			continue;
		if (each->ifa_flags & IFF_LOOPBACK)
			loopback = TRUE;
		else
			others = TRUE;
	}
	freeifaddrs(interfaces);
	return loopback && !others;
}
