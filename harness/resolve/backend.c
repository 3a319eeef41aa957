#include "resolve/backend.h"

#include "base/error.h"

BackendId backend_of_package(const Package *package)
{
	return package->kind == KIND_CONDA ? BACKEND_CONDA : BACKEND_PIP;
}

BackendId backend_of(const Manifest *manifest)
{
	return manifest_is_conda(manifest) ? BACKEND_CONDA : BACKEND_PIP;
}

gboolean move_describe_ends(const Resources *resources, Describe *describe, const Move *move,
			    Manifest **from, Manifest **towards, GError **error)
{
	g_autoptr(GError) failure = NULL;

	*from = describe(resources, move->from, error);
	if (!*from || !move->towards)
		return *from != NULL;
	*towards = describe(resources, move->towards, &failure);
	if (!*towards)
		*towards = manifest_ref(move->towards);
	return may_try_again(&failure, error);
}
