#include "pool/lease.h"

#include <unistd.h>

void lease_free(Lease *lease)
{
	if (!lease)
		return;
	if (lease->lock_fd >= 0)
		close(lease->lock_fd);
	g_free(lease->prefix);
	g_free(lease->python);
	g_free(lease->library_path);
	g_free(lease);
}
