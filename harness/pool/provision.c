#include "pool/provision.h"

Provisioner *provisioner_new(const Context *context, const char *index_url)
{
	Provisioner *provisioner = g_new(Provisioner, 1);

	provisioner->tools = tools_new(context, index_url);
	provisioner->pool = pool_open(provisioner->tools);
	provisioner->resolver = resolver_new(provisioner->tools, pool_installer(provisioner->pool));
	return provisioner;
}

void provisioner_free(Provisioner *provisioner)
{
	if (!provisioner)
		return;
	resolver_free(provisioner->resolver);
	pool_close(provisioner->pool);
	tools_free(provisioner->tools);
	g_free(provisioner);
}
