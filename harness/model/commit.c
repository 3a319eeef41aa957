#include "model/commit.h"

static void commit_free(void *data)
{
	Commit *commit = data;

	g_free(commit->code.name);
	g_free(commit->code.content);
	g_free(commit->id);
	g_free(commit->subject);
	g_free(commit->parent);
	g_free(commit->merged);
	g_ptr_array_unref(commit->hunks);
	g_free(commit);
}

GPtrArray *commit_list_new(void)
{
	return g_ptr_array_new_with_free_func(commit_free);
}
