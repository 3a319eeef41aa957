#include "resolve/conda/conflict.h"

#include "model/manifest_pins.h"
#include "resolve/conda/conda.h"

static gboolean end_breaks(const Manifest *end, const Package *holder, const char *name)
{
	const Package *own = end ? manifest_find(end, holder->kind, holder->name) : NULL;

	for (guint i = 0; own && own->dependencies && i < own->dependencies->len; i++) {
		const Requirement *each = own->dependencies->pdata[i];

		if (g_str_equal(each->name, name) &&
		    !requirement_admits(each, manifest_find_required(end, each)))
			return TRUE;
	}
	return FALSE;
}

CondaConflict conda_conflict_find(const Move *move, const Manifest *manifest, PackageKind kind)
{
	g_autoptr(GPtrArray) holders = manifest_packages_of(manifest, kind);

	for (guint i = 0; i < holders->len; i++) {
		const Package *holder = holders->pdata[i];

		for (guint j = 0; holder->dependencies && j < holder->dependencies->len; j++) {
			const Requirement *each = holder->dependencies->pdata[j];
			const Package *found = manifest_find_required(manifest, each);

			if ((each->conda || (found && found->kind == KIND_CONDA)) &&
			    !requirement_admits(each, found) &&
			    !end_breaks(move->from, holder, each->name) &&
			    !end_breaks(move->towards, holder, each->name))
				return (CondaConflict){ holder, each };
		}
	}
	return (CondaConflict){ 0 };
}
