#include "workflow/environment/history.h"

#include "base/git/git.h"
#include "workflow/environment/form.h"

static void revision_free(Revision *revision)
{
	g_free(revision->argument);
	g_free(revision->commit);
	g_free(revision->summary);
	g_free(revision);
}

GPtrArray *environment_history(const char *from, const char *to, GError **error)
{
	g_autoptr(GPtrArray) revisions =
		g_ptr_array_new_with_free_func((GDestroyNotify)revision_free);

	if (!form_is(from, FORM_REVISION) || !form_is(to, FORM_REVISION))
		return g_steal_pointer(&revisions);

	g_autoptr(GPtrArray) commits = git_file_history(from, to, error);
	if (!commits)
		return NULL;
	for (guint i = 0; i < commits->len; i++) {
		const FileCommit *commit = commits->pdata[i];
		Revision *revision = g_new0(Revision, 1);

		revision->argument = g_strconcat(commit->id, ":", commit->path, NULL);
		revision->commit = g_strdup(commit->id);
		revision->summary = g_strdup(commit->summary);
		g_ptr_array_add(revisions, revision);
	}
	return g_steal_pointer(&revisions);
}
