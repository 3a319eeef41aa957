#include "model/root.h"

static void root_free(void *data)
{
	Root *root = data;

	g_free(root->signature);
	g_free(root->handled);
	g_free(root->user_lines);
	g_free(root->importing);
	g_free(root->user_place);
	g_free(root->user_statement);
	g_free(root->package);
	g_free(root->function);
	g_free(root->statement);
	g_free(root->nearby);
	g_free(root);
}

GPtrArray *root_list_new(void)
{
	return g_ptr_array_new_with_free_func(root_free);
}

Root *root_list_add(GPtrArray *roots)
{
	Root *root = g_new0(Root, 1);

	g_ptr_array_add(roots, root);
	return root;
}
