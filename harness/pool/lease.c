#include "pool/lease.h"

#include "base/walk.h"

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

char *lease_site_packages(const Lease *lease)
{
	g_auto(GStrv) sites = walk_matches(lease->prefix, "lib/python*/site-packages");

	/* A conda environment need not have a Python. */
	return sites[0] ? g_strdup(sites[0])
			: g_build_filename(lease->prefix, "site-packages", NULL);
}
