#include "run/start_hook.h"

#include <unistd.h>

#define HOOK_LINE                                                             \
	"import os, sys; sys.flags.ignore_environment or sys.path.insert(0, " \
	"os.fsdecode(b\"%s\"))\n"

StartHook *start_hook_new(const Lease *lease, const char *folder)
{
	g_autofree char *site_packages = lease_site_packages(lease);
	g_autofree char *path = g_build_filename(site_packages, "_lastgood.pth", NULL);
	g_autofree char *escaped = g_strescape(folder, NULL);
	g_autofree char *line = g_strdup_printf(HOOK_LINE, escaped);

	if (!g_file_set_contents_full(path, line, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL))
		return NULL;

	StartHook *hook = g_new(StartHook, 1);

	hook->path = g_steal_pointer(&path);
	return hook;
}

void start_hook_free(StartHook *hook)
{
	unlink(hook->path);
	g_free(hook->path);
	g_free(hook);
}
