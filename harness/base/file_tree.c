#include "base/file_tree.h"

#include "base/error.h"
#include "base/text_order.h"

#include <limits.h>

#define LINK_LIMIT 40 /* in one path, as on Linux */

typedef struct Node {
	struct Node *parent; /* NULL for the root */
	char *name;
	GHashTable *children; /* of a folder, by name */
	char *target;         /* of a link */
	char *text;           /* of a file; a GRefString, or NULL */
	guint depth;
} Node;

struct FileTree {
	Node *root;
	guint nodes_made;
};

/* The state of one look-up. */
typedef struct {
	Node *root;
	FileTree *growing; /* if missing folders are to be made */
	guint links_left;
	gboolean over_limit;
} Walk;

static void node_free(void *data)
{
	Node *node = data;

	g_clear_pointer(&node->children, g_hash_table_unref);
	g_clear_pointer(&node->text, g_ref_string_release);
	g_free(node->target);
	g_free(node->name);
	g_free(node);
}

static Node *make_folder(Node *node)
{
	if (node)
		node->children = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, node_free);
	return node;
}

FileTree *file_tree_new(void)
{
	FileTree *tree = g_new0(FileTree, 1);

	tree->root = make_folder(g_new0(Node, 1));
	return tree;
}

void file_tree_free(FileTree *tree)
{
	if (!tree)
		return;
	node_free(tree->root);
	g_free(tree);
}

static Node *add_child(Walk *walk, Node *folder, const char *name)
{
	if (folder->depth >= FILE_TREE_DEPTH_LIMIT ||
	    walk->growing->nodes_made++ >= FILE_TREE_NODE_LIMIT) {
		walk->over_limit = TRUE;
		return NULL;
	}

	Node *node = g_new0(Node, 1);

	node->parent = folder;
	node->name = g_strdup(name);
	node->depth = folder->depth + 1;
	g_hash_table_replace(folder->children, node->name, node);
	return node;
}

static Node *step(Walk *walk, Node *folder, const char *name)
{
	if (!folder->children)
		return NULL;
	if (g_str_equal(name, "."))
		return folder;
	if (g_str_equal(name, ".."))
		return folder->parent ? folder->parent : folder;

	Node *child = g_hash_table_lookup(folder->children, name);

	return child || !walk->growing ? child : make_folder(add_child(walk, folder, name));
}

static Node *follow(Walk *walk, Node *node, const char *path)
{
	if (*path == '/')
		node = walk->root;
	while (node && *(path += strspn(path, "/"))) {
		size_t length = strcspn(path, "/");
		char name[NAME_MAX + 1];

		if (length > NAME_MAX)
			return NULL;
		*(char *)mempcpy(name, path, length) = '\0';
		path += length;
		node = step(walk, node, name);
		if (!node || !node->target)
			continue;
		if (walk->links_left == 0)
			return NULL;
		walk->links_left--;
		node = follow(walk, node->parent, node->target);
	}
	return node;
}

static Node *find(const FileTree *tree, const char *path)
{
	Walk walk = { .root = tree->root, .links_left = LINK_LIMIT };

	return follow(&walk, tree->root, path);
}

/* The folder that holds the last part of `path`, which is `name`; or NULL. */
static Node *find_parent(Walk *walk, const char *path, const char **name)
{
	const char *slash = strrchr(path, '/');
	g_autofree char *above = g_strndup(path, slash ? (size_t)(slash - path) : 0);
	Node *folder = follow(walk, walk->root, above);

	*name = slash ? slash + 1 : path;
	return folder && folder->children ? folder : NULL;
}

/* Does not follow a link at the end. */
static Node *find_entry(const FileTree *tree, const char *path)
{
	Walk walk = { .root = tree->root, .links_left = LINK_LIMIT };
	const char *name;
	Node *folder = find_parent(&walk, path, &name);

	return folder ? g_hash_table_lookup(folder->children, name) : NULL;
}

/* Takes the text and the target. What lies below a file or a loop of links is dropped. */
static gboolean put(FileTree *tree, const char *path, char *text, char *target, GError **error)
{
	Walk walk = { .root = tree->root, .growing = tree, .links_left = LINK_LIMIT };
	const char *name;
	Node *folder = find_parent(&walk, path, &name);
	Node *node = folder ? add_child(&walk, folder, name) : NULL;

	if (node) {
		node->text = text;
		node->target = target;
		return TRUE;
	}
	g_clear_pointer(&text, g_ref_string_release);
	g_free(target);
	if (walk.over_limit && tree->nodes_made > FILE_TREE_NODE_LIMIT)
		error_refuse(error,
			     "it has over %d links and files of metadata, which is the limit",
			     FILE_TREE_NODE_LIMIT);
	else if (walk.over_limit)
		error_refuse(error,
			     "%.60s... is nested more than %d folders deep, which is the limit",
			     path, FILE_TREE_DEPTH_LIMIT);
	return !walk.over_limit;
}

gboolean file_tree_put_file(FileTree *tree, const char *path, char *text, GError **error)
{
	return put(tree, path, text ? g_ref_string_acquire(text) : NULL, NULL, error);
}

gboolean file_tree_put_link(FileTree *tree, const char *path, const char *target, GError **error)
{
	return put(tree, path, NULL, g_strdup(target), error);
}

gboolean file_tree_put_copy(FileTree *tree, const char *path, const char *original, GError **error)
{
	const Node *node = find_entry(tree, original);

	if (node && node->target)
		return file_tree_put_link(tree, path, node->target, error);
	return file_tree_put_file(tree, path, node ? node->text : NULL, error);
}

void file_tree_make_way(FileTree *tree, const char *path, gboolean for_folder)
{
	Node *node = find_entry(tree, path);

	if (node && !(for_folder && node->children))
		g_hash_table_remove(node->parent->children, node->name);
}

void file_tree_remove(FileTree *tree, const char *folder, const char *name)
{
	Walk walk = { .root = tree->root };
	Node *node = follow(&walk, tree->root, folder);

	if (!node || !node->children)
		return;
	if (name)
		g_hash_table_remove(node->children, name);
	else
		g_hash_table_remove_all(node->children);
}

void file_tree_change_root(FileTree *tree, const char *name)
{
	Node *node = g_hash_table_lookup(tree->root->children, name);

	if (!node || !node->children)
		return;
	g_hash_table_steal(tree->root->children, name);
	node_free(tree->root);
	node->parent = NULL;
	tree->root = node;
}

gboolean file_tree_has(const FileTree *tree, const char *path)
{
	return find(tree, path) || find_entry(tree, path);
}

gboolean file_tree_has_folder(const FileTree *tree, const char *path)
{
	const Node *node = find(tree, path);

	return node && node->children;
}

const char *file_tree_text(const FileTree *tree, const char *path)
{
	const Node *node = find(tree, path);

	return node ? node->text : NULL;
}

GStrv file_tree_list(const FileTree *tree, const char *path)
{
	const Node *node = find(tree, path);

	return node && node->children ? text_sorted_keys(node->children) : g_new0(char *, 1);
}

static char *path_of(const Node *node)
{
	GString *path = g_string_new(node->parent ? "" : "/");

	for (; node->parent; node = node->parent)
		g_string_prepend_c(g_string_prepend(path, node->name), '/');
	return g_string_free(path, FALSE);
}

char *file_tree_resolve(const FileTree *tree, const char *path)
{
	const Node *node = find(tree, path);

	return node ? path_of(node) : NULL;
}

static void collect(const Node *folder, gboolean (*is_wanted)(const char *), GPtrArray *paths)
{
	GHashTableIter children;
	void *child;

	g_hash_table_iter_init(&children, folder->children);
	while (g_hash_table_iter_next(&children, NULL, &child)) {
		const Node *node = child;

		if (node->children)
			collect(node, is_wanted, paths);
		else if (is_wanted(node->name))
			g_ptr_array_add(paths, path_of(node));
	}
}

GStrv file_tree_find(const FileTree *tree, gboolean (*is_wanted)(const char *name))
{
	GPtrArray *paths = g_ptr_array_new();

	collect(tree->root, is_wanted, paths);
	return texts_to_sorted_strv(paths);
}
