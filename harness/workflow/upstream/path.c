#include "workflow/upstream/path.h"

typedef struct {
	const Context *context;
	const PackageCode *code;
	GPtrArray *path;
} Walk;

/* The first of its parents that is in the set, which the set owns; or NULL. */
static char *find_parent_in(const Repository *repository, GHashTable *set, const char *commit)
{
	g_auto(GStrv) parents = repository_list_parents(repository, commit);
	char *found = NULL;

	for (char **parent = parents; *parent && !found; parent++)
		found = g_hash_table_lookup(set, *parent);
	return found;
}

/* The ids from `tip` back to `fork`, with both, along first parents wherever those lead there. */
static GPtrArray *list_chain(const Repository *repository, const char *fork, const char *tip)
{
	g_auto(GStrv) between = repository_list_commits(repository, tip, fork);
	g_autoptr(GHashTable) descendants = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *chain = g_ptr_array_new_with_free_func(g_free);

	g_hash_table_add(descendants, (char *)fork);
	for (char **id = between; *id; id++) {
		if (find_parent_in(repository, descendants, *id))
			g_hash_table_add(descendants, *id);
	}
	for (const char *id = tip; id; id = find_parent_in(repository, descendants, id))
		g_ptr_array_add(chain, g_strdup(id));
	return chain;
}

static Commit *add_commit(const Walk *walk, const char *code, const char *id, const char *content,
			  const GPtrArray *changes)
{
	Commit *commit = g_new0(Commit, 1);

	commit->code = (Code){ g_strdup(code), package_code_content(content, changes) };
	commit->id = g_strdup(id);
	commit->subject = repository_read_subject(walk->code->repository, id);
	commit->hunks = hunk_list_new();
	g_ptr_array_add(walk->path, commit);
	return commit;
}

static void add_start(const Walk *walk, const char *id)
{
	const Code *release = &walk->code->releases[RELEASE_BEFORE];
	g_autoptr(GPtrArray) changes = package_code_compare(walk->code, release->name, id);

	add_commit(walk, id, id, release->content, changes);
}

static void shrink_to_checksum(HunkSide *side)
{
	g_autofree char *text = side->text;

	side->text = text ? g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1) : NULL;
}

/* They only tell how likely the commit is, and thousands of commits would fill the memory. */
static void take_outlines(Commit *commit, GPtrArray *hunks)
{
	for (guint i = 0; hunks && i < hunks->len; i++) {
		Hunk *hunk = hunks->pdata[i];

		g_clear_pointer(&hunk->diff, g_free);
		shrink_to_checksum(&hunk->removed);
		shrink_to_checksum(&hunk->added);
	}
	if (hunks)
		g_ptr_array_extend_and_steal(commit->hunks, hunks);
}

static gboolean add_step(const Walk *walk, const char *from, const char *to, gboolean is_undone,
			 GError **error)
{
	const Commit *last = walk->path->pdata[walk->path->len - 1];
	g_autoptr(GPtrArray) changes = package_code_compare(walk->code, from, to);

	if (changes->len == 0)
		return TRUE;

	Commit *commit = add_commit(walk, to, is_undone ? from : to, last->code.content, changes);
	g_auto(GStrv) parents = repository_list_parents(walk->code->repository, to);

	commit->is_undone = is_undone;
	commit->parent = g_strdup(from);
	if (!is_undone && g_strv_length(parents) == 2)
		commit->merged = g_strdup(parents[g_str_equal(parents[0], from)]);
	take_outlines(commit, package_code_hunks(walk->code, changes, NULL));
	return context_check(walk->context, error);
}

GPtrArray *path_between(const Context *context, const PackageCode *code, const char *from,
			const char *to, gboolean from_fork, GError **error)
{
	g_autofree char *fork = repository_find_fork(code->repository, from, to);
	g_autoptr(GPtrArray) path = commit_list_new();
	const Walk walk = { context, code, path };

	/* A merge may bring in a history of its own. */
	if (!fork)
		return g_steal_pointer(&path);
	context_report(context, PROGRESS_ACTIVITY, "reading the commits");

	g_autoptr(GPtrArray) back = list_chain(code->repository, fork, from_fork ? fork : from);
	g_autoptr(GPtrArray) forth = list_chain(code->repository, fork, to);

	add_start(&walk, back->pdata[0]);
	for (guint i = 1; i < back->len; i++) {
		if (!add_step(&walk, back->pdata[i - 1], back->pdata[i], TRUE, error))
			return NULL;
	}
	for (guint i = forth->len - 1; i > 0; i--) {
		if (!add_step(&walk, forth->pdata[i], forth->pdata[i - 1], FALSE, error))
			return NULL;
	}
	return g_steal_pointer(&path);
}
