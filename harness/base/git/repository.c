#include "base/git/repository.h"

#include "base/error.h"
#include "base/git/library.h"

struct Repository {
	git_repository *git;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)

Repository *repository_open(const char *folder, GError **error)
{
	git_repository *git = NULL;

	if (!git_start(error))
		return NULL;
	if (git_repository_open_ext(&git, folder, 0, NULL) == 0)
		return g_memdup2(&(Repository){ git }, sizeof(Repository));
	error_refuse(error, "%s is not a git repository that can be read (%s)", folder,
		     git_reason());
	git_libgit2_shutdown();
	return NULL;
}

void repository_close(Repository *repository)
{
	if (repository)
		git_close(repository->git);
	g_free(repository);
}

gboolean repository_is_shallow(const Repository *repository)
{
	return git_repository_is_shallow(repository->git) == 1;
}

char *repository_read_origin(const Repository *repository)
{
	git_config *config = NULL;
	const char *url = NULL;

	if (git_repository_config_snapshot(&config, repository->git) == 0)
		git_config_get_string(&url, config, "remote.origin.url");

	char *origin = g_strdup(url);
	git_config_free(config);
	return origin;
}

GStrv repository_list_tags(const Repository *repository)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	git_strarray tags = { 0 };

	git_tag_list(&tags, repository->git);
	for (size_t i = 0; i < tags.count; i++)
		g_strv_builder_add(names, tags.strings[i]);
	git_strarray_dispose(&tags);
	return g_strv_builder_end(names);
}

char *repository_find_commit(const Repository *repository, const char *revision)
{
	g_autofree char *peeled = g_strconcat(revision, "^{commit}", NULL);
	g_autoptr(git_object) commit = NULL;

	if (git_revparse_single(&commit, repository->git, peeled) != 0)
		return NULL;
	return g_strdup(git_oid_tostr_s(git_object_id(commit)));
}

static git_oid parse_id(const char *id)
{
	git_oid parsed = { 0 };

	git_oid_fromstr(&parsed, id);
	return parsed;
}

static git_commit *find_commit(const Repository *repository, const char *id)
{
	const git_oid parsed = parse_id(id);
	git_commit *commit = NULL;

	return git_commit_lookup(&commit, repository->git, &parsed) == 0 ? commit : NULL;
}

GStrv repository_list_commits(const Repository *repository, const char *tip, const char *known)
{
	static const char *const all[] = { "refs/heads/*", "refs/remotes/*", "refs/tags/*" };
	g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
	g_autoptr(git_revwalk) walk = NULL;
	git_oid id;

	if (git_revwalk_new(&walk, repository->git) != 0)
		return g_strv_builder_end(ids);
	git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL | GIT_SORT_TIME | GIT_SORT_REVERSE);
	for (size_t i = 0; !tip && i < G_N_ELEMENTS(all); i++)
		git_revwalk_push_glob(walk, all[i]);
	if (tip) {
		id = parse_id(tip);
		git_revwalk_push(walk, &id);
	}
	if (known) {
		id = parse_id(known);
		git_revwalk_hide(walk, &id);
	}
	while (git_revwalk_next(&id, walk) == 0)
		g_strv_builder_add(ids, git_oid_tostr_s(&id));
	return g_strv_builder_end(ids);
}

char *repository_find_fork(const Repository *repository, const char *one, const char *other)
{
	const git_oid first = parse_id(one);
	const git_oid second = parse_id(other);
	git_oid fork;

	if (git_merge_base(&fork, repository->git, &first, &second) != 0)
		return NULL;
	return g_strdup(git_oid_tostr_s(&fork));
}

GStrv repository_list_parents(const Repository *repository, const char *commit)
{
	g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
	g_autoptr(git_commit) found = find_commit(repository, commit);

	for (guint i = 0; found && i < git_commit_parentcount(found); i++)
		g_strv_builder_add(ids, git_oid_tostr_s(git_commit_parent_id(found, i)));
	return g_strv_builder_end(ids);
}

char *repository_read_subject(const Repository *repository, const char *commit)
{
	g_autoptr(git_commit) found = find_commit(repository, commit);
	const char *subject = found ? git_commit_summary(found) : NULL;

	return g_utf8_make_valid(subject ? subject : "", -1);
}

/* FALSE for a link or a submodule. */
static gboolean read_entry(const git_tree_entry *found, TreeEntry *entry)
{
	git_filemode_t mode = git_tree_entry_filemode(found);

	g_strlcpy(entry->id, git_oid_tostr_s(git_tree_entry_id(found)), sizeof(entry->id));
	entry->is_folder = mode == GIT_FILEMODE_TREE;
	return mode != GIT_FILEMODE_LINK && mode != GIT_FILEMODE_COMMIT;
}

gboolean repository_find_entry(const Repository *repository, const char *commit, const char *path,
			       TreeEntry *entry)
{
	g_autoptr(git_commit) found = find_commit(repository, commit);
	g_autoptr(git_tree) top = NULL;
	g_autoptr(git_tree_entry) below = NULL;

	if (!found || git_commit_tree(&top, found) != 0)
		return FALSE;
	if (*path)
		return git_tree_entry_bypath(&below, top, path) == 0 && read_entry(below, entry);
	g_strlcpy(entry->id, git_oid_tostr_s(git_object_id((git_object *)top)), sizeof(entry->id));
	entry->is_folder = TRUE;
	return TRUE;
}

static void entry_clear(void *entry)
{
	g_free(((TreeEntry *)entry)->name);
}

GArray *repository_list_folder(const Repository *repository, const char *id)
{
	const git_oid parsed = parse_id(id);
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(TreeEntry));
	g_autoptr(git_tree) tree = NULL;

	g_array_set_clear_func(entries, entry_clear);
	if (git_tree_lookup(&tree, repository->git, &parsed) != 0)
		return entries;
	for (size_t i = 0; i < git_tree_entrycount(tree); i++) {
		const git_tree_entry *found = git_tree_entry_byindex(tree, i);
		TreeEntry entry;

		if (!read_entry(found, &entry))
			continue;
		entry.name = g_strdup(git_tree_entry_name(found));
		g_array_append_val(entries, entry);
	}
	return entries;
}

GBytes *repository_read_file(const Repository *repository, const char *id, GError **error)
{
	const git_oid parsed = parse_id(id);
	g_autoptr(git_object) blob = NULL;

	if (git_object_lookup(&blob, repository->git, &parsed, GIT_OBJECT_BLOB) == 0)
		return g_bytes_new(git_blob_rawcontent((git_blob *)blob),
				   git_blob_rawsize((git_blob *)blob));
	error_unavailable(error, "the repository lacks a file's content, as a partial clone does");
	return NULL;
}

char *git_hash_content(const char *bytes, gsize size)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
	g_autofree char *header = g_strdup_printf("blob %zu", size);

	g_checksum_update(checksum, (const guchar *)header, (gssize)strlen(header) + 1);
	g_checksum_update(checksum, (const guchar *)bytes, (gssize)size);
	return g_strdup(g_checksum_get_string(checksum));
}
