#include "model/reduction.h"

Reduction *reduction_new(void)
{
	return g_atomic_rc_box_new0(Reduction);
}

Reduction *reduction_ref(const Reduction *reduction)
{
	return g_atomic_rc_box_acquire((Reduction *)reduction);
}

static void reduction_clear(void *data)
{
	Reduction *reduction = data;

	g_free(reduction->folder);
	g_free(reduction->script);
	g_free(reduction->twin);
	g_free(reduction->log);
	g_strfreev(reduction->files);
	g_strfreev(reduction->packages);
}

void reduction_unref(Reduction *reduction)
{
	if (reduction)
		g_atomic_rc_box_release_full(reduction, reduction_clear);
}
