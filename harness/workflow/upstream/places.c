#include "workflow/upstream/places.h"

#include "base/text_order.h"

enum {
	VOTES_FOR_CONTENT = 100,
	DEEPEST_FOLDER = 64,
};

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
	return strcmp(a, b);
}

Places *places_new(const Repository *repository)
{
	Places *places = g_new(Places, 1);

	places->repository = repository;
	places->paths =
		g_tree_new_full(compare_names, NULL, g_free, (GDestroyNotify)g_ptr_array_unref);
	return places;
}

void places_free(Places *places)
{
	if (places)
		g_tree_unref(places->paths);
	g_free(places);
}

static void file_change_free(void *data)
{
	FileChange *change = data;

	g_free(change->path);
	g_free(change->before);
	g_free(change->after);
	g_free(change);
}

GPtrArray *file_changes_new(void)
{
	return g_ptr_array_new_with_free_func(file_change_free);
}

void file_changes_add(GPtrArray *changes, const char *path, const char *before, const char *after)
{
	FileChange *change = g_new(FileChange, 1);

	*change = (FileChange){ g_strdup(path), g_strdup(before), g_strdup(after) };
	g_ptr_array_add(changes, change);
}

typedef struct {
	const Repository *repository;
	GPtrArray *changes;
	guint depth;
} Comparison;

static void compare(Comparison *comparison, const char *path, const TreeEntry *before,
		    const TreeEntry *after);

static GArray *list_if_folder(const Repository *repository, const TreeEntry *entry)
{
	if (entry && entry->is_folder)
		return repository_list_folder(repository, entry->id);
	return g_array_new(FALSE, FALSE, sizeof(TreeEntry));
}

static void compare_folders(Comparison *comparison, const char *path, const TreeEntry *before,
			    const TreeEntry *after)
{
	g_autoptr(GArray) old = list_if_folder(comparison->repository, before);
	g_autoptr(GArray) new = list_if_folder(comparison->repository, after);
	g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < old->len; i++) {
		TreeEntry *entry = &g_array_index(old, TreeEntry, i);

		g_hash_table_insert(unmatched, entry->name, entry);
	}
	for (guint i = 0; i < new->len; i++) {
		const TreeEntry *entry = &g_array_index(new, TreeEntry, i);
		g_autofree char *below = g_build_path("/", path, entry->name, NULL);

		compare(comparison, below, g_hash_table_lookup(unmatched, entry->name), entry);
		g_hash_table_remove(unmatched, entry->name);
	}
	for (guint i = 0; i < old->len; i++) {
		const TreeEntry *entry = &g_array_index(old, TreeEntry, i);
		g_autofree char *below = g_build_path("/", path, entry->name, NULL);

		if (g_hash_table_contains(unmatched, entry->name))
			compare(comparison, below, entry, NULL);
	}
}

static void compare(Comparison *comparison, const char *path, const TreeEntry *before,
		    const TreeEntry *after)
{
	const char *old_file = before && !before->is_folder ? before->id : NULL;
	const char *new_file = after && !after->is_folder ? after->id : NULL;

	if ((before && after && g_str_equal(before->id, after->id)) ||
	    comparison->depth > DEEPEST_FOLDER)
		return;
	if (old_file || new_file)
		file_changes_add(comparison->changes, path, old_file, new_file);
	comparison->depth++;
	compare_folders(comparison, path, before, after);
	comparison->depth--;
}

gboolean places_find(const Places *places, const char *commit, const char *top, TreeEntry *entry)
{
	const GPtrArray *paths = g_tree_lookup(places->paths, top);

	for (guint i = 0; commit && i < paths->len; i++) {
		if (repository_find_entry(places->repository, commit, paths->pdata[i], entry))
			return TRUE;
	}
	return FALSE;
}

GPtrArray *places_compare(const Places *places, const char *before, const char *after)
{
	Comparison comparison = { places->repository, file_changes_new(), 0 };

	for (GTreeNode *node = g_tree_node_first(places->paths); node;
	     node = g_tree_node_next(node)) {
		const char *top = g_tree_node_key(node);
		TreeEntry old;
		TreeEntry new;

		compare(&comparison, top, places_find(places, before, top, &old) ? &old : NULL,
			places_find(places, after, top, &new) ? &new : NULL);
	}
	return comparison.changes;
}

/* By the last part of each path, the FileChange of all the commit's files. */
static GHashTable *index_by_name(const GPtrArray *files)
{
	GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						  (GDestroyNotify)g_ptr_array_unref);

	for (guint i = 0; i < files->len; i++) {
		g_autofree char *name = g_path_get_basename(((FileChange *)files->pdata[i])->path);

		if (!g_hash_table_contains(index, name))
			g_hash_table_insert(index, g_strdup(name), g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(index, name), files->pdata[i]);
	}
	return index;
}

/* A vote is "TOP/PLACE". A package's folder may have another name there, or be the top itself. */
static void vote(GHashTable *votes, const char *path, const WheelFile *file,
		 const FileChange *found)
{
	int top_length = (int)strcspn(path, "/");
	g_autofree char *rooted = g_strconcat("/", found->path, NULL);
	g_autofree char *whole = g_strconcat("/", path, NULL);
	gboolean is_same = wheel_file_is(file, found->after);

	if (!g_str_has_suffix(rooted, is_same ? path + top_length : whole))
		return;
	rooted[strlen(rooted) - strlen(path + top_length)] = '\0';

	char *key = g_strdup_printf("%.*s/%s", top_length, path, rooted + (*rooted == '/'));
	guint count = GPOINTER_TO_UINT(g_hash_table_lookup(votes, key));

	count += (is_same ? VOTES_FOR_CONTENT : 0) + (g_str_has_suffix(found->path, path) ? 1 : 0);
	g_hash_table_insert(votes, key, GUINT_TO_POINTER(count));
}

static GHashTable *count_votes(const GPtrArray *files, const WheelFiles *wheel)
{
	g_autoptr(GHashTable) by_name = index_by_name(files);
	GHashTable *votes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GHashTableIter each;
	void *path, *value;

	g_hash_table_iter_init(&each, wheel->files);
	while (g_hash_table_iter_next(&each, &path, &value)) {
		const WheelFile *file = value;
		g_autofree char *name = g_path_get_basename(path);
		const GPtrArray *namesakes = g_hash_table_lookup(by_name, name);

		if (!namesakes || !file->content || g_bytes_get_size(file->content) == 0)
			continue;
		for (guint i = 0; i < namesakes->len; i++)
			vote(votes, path, file, namesakes->pdata[i]);
	}
	return votes;
}

static int compare_votes(const void *a, const void *b, void *votes)
{
	guint first = GPOINTER_TO_UINT(g_hash_table_lookup(votes, a));
	guint second = GPOINTER_TO_UINT(g_hash_table_lookup(votes, b));

	return first != second ? (first < second) - (first > second) : strcmp(a, b);
}

void places_learn(Places *places, const char *commit, const WheelFiles *wheel)
{
	g_autoptr(GPtrArray) files = file_changes_new();
	g_autoptr(GHashTable) decided =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	TreeEntry all;

	if (repository_find_entry(places->repository, commit, "", &all))
		compare(&(Comparison){ places->repository, files, 0 }, "", NULL, &all);

	g_autoptr(GHashTable) votes = count_votes(files, wheel);
	g_autoptr(GList) ranked =
		g_list_sort_with_data(g_hash_table_get_keys(votes), compare_votes, votes);

	for (const GList *each = ranked; each; each = each->next) {
		const char *place = strchr(each->data, '/') + 1;
		g_autofree char *top = g_strndup(each->data, strcspn(each->data, "/"));

		if (!g_hash_table_add(decided, g_strdup(top)))
			continue;
		if (!g_tree_lookup(places->paths, top))
			g_tree_insert(places->paths, g_strdup(top),
				      g_ptr_array_new_with_free_func(g_free));
		texts_add_once(g_tree_lookup(places->paths, top), place);
	}
}
