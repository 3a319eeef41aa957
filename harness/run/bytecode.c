#include "run/bytecode.h"

#include "base/error.h"
#include "base/file.h"
#include "base/walk.h"

static gboolean remove_bytecode(const char *path, const struct stat *status, void *prefix)
{
	if (!S_ISDIR(status->st_mode) || !g_str_has_suffix(path, "/__pycache__"))
		return TRUE;

	g_autofree char *folder = g_build_filename(prefix, path, NULL);

	file_remove_tree(folder, NULL);
	return FALSE;
}

Outcome *bytecode_vet_outcome(Outcome *outcome, const Lease *lease, GError **error)
{
	const Root *root = outcome->roots ? outcome->roots->pdata[0] : NULL;

	/* That is importlib's function which reads a .pyc file. */
	if (!lease || !root || outcome->by_pattern ||
	    g_strcmp0(root->function, "_compile_bytecode") != 0)
		return outcome;
	walk_tree(lease->prefix, remove_bytecode, lease->prefix);
	error_infrastructure(
		error,
		"a .pyc file is damaged (%s); if this happens again, remove your project's "
		"__pycache__ folders, or empty the cache with `lastgood gc --limit 0`",
		root->signature);
	outcome_unref(outcome);
	return NULL;
}
