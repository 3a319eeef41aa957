#include "base/git/git.h"

#include "base/error.h"
#include "base/file.h"
#include "base/git/library.h"

/* Commits to look through for a file's content. */
#define SEARCH_DEPTH 2000

/* What a "REV:PATH" names. */
typedef struct {
	git_object *revision;
	char *path;
	git_object *blob;
} Location;

static void location_clear(Location *location)
{
	g_clear_pointer(&location->revision, git_object_free);
	g_free(location->path);
	g_clear_pointer(&location->blob, git_object_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Location, location_clear)

/* The first colon outside braces, since "main@{2024-01-31 12:00}" is a revision. */
static const char *find_separator(const char *argument)
{
	int depth = 0;

	for (; *argument && (*argument != ':' || depth > 0); argument++)
		depth += (*argument == '{') - (*argument == '}');
	return argument;
}

static gboolean locate(git_repository *repository, const char *argument, Location *location,
		       GError **error)
{
	const char *separator = find_separator(argument);
	g_autofree char *revision = g_strndup(argument, (gsize)(separator - argument));
	int status = git_revparse_single(&location->revision, repository, revision);

	if (status == GIT_ENOTFOUND || status == GIT_EINVALIDSPEC)
		return error_refuse(error, "%s: git knows no revision '%s' here; see `git log`%s",
				    argument, revision,
				    git_repository_is_shallow(repository)
					    ? ", or `git fetch --unshallow`"
					    : "");
	if (status != 0)
		return git_fail(argument, error);

	location->path = git_path_from_top(repository, *separator ? separator + 1 : "");
	location->blob = git_find_blob(location->revision, location->path);
	if (location->blob)
		return TRUE;
	return error_refuse(error,
			    "%s: %s has no file '%s'; a path starts at the top of the repository, "
			    "unless it starts with ./",
			    argument, revision, location->path);
}

char *git_file_read(const char *argument, GError **error)
{
	g_autoptr(git_repository) repository = git_open_here(argument, error);
	g_auto(Location) location = { 0 };

	if (!repository || !locate(repository, argument, &location, error))
		return NULL;
	return git_blob_text(location.blob, argument, error);
}

char *git_find_work_tree(void)
{
	g_autoptr(git_repository) repository = git_open_here(".", NULL);
	const char *top = repository ? git_repository_workdir(repository) : NULL;

	return top ? realpath(top, NULL) : NULL;
}

char *git_find_commit(const char *argument)
{
	g_autoptr(git_repository) repository = git_open_here(argument, NULL);
	g_autofree char *name = g_strndup(argument, (gsize)(find_separator(argument) - argument));
	g_autoptr(git_object) revision = NULL;
	g_autoptr(git_object) commit = NULL;

	if (!repository || git_revparse_single(&revision, repository, name) != 0 ||
	    git_object_peel(&commit, revision, GIT_OBJECT_COMMIT) != 0)
		return NULL;
	return g_strdup(git_oid_tostr_s(git_object_id(commit)));
}

char *git_file_on_disk(const char *argument)
{
	g_autoptr(git_repository) repository = git_open_here(argument, NULL);
	const char *top = repository ? git_repository_workdir(repository) : NULL;
	g_auto(Location) location = { 0 };

	return top && locate(repository, argument, &location, NULL)
		       ? g_build_filename(top, location.path, NULL)
		       : NULL;
}

char *git_file_beside(const char *argument, const char *path)
{
	const char *separator = find_separator(argument);
	const char *where = *separator ? separator + 1 : "";
	g_autofree char *found = file_beside(where, path);
	gboolean from_here = g_str_has_prefix(where, "./") && !g_str_has_prefix(found, "../");

	return g_strdup_printf("%.*s:%s%s", (int)(separator - argument), argument,
			       from_here ? "./" : "", found);
}

static void file_commit_free(FileCommit *commit)
{
	g_free(commit->id);
	g_free(commit->summary);
	g_free(commit->path);
	g_free(commit);
}

static FileCommit *file_commit_new(git_commit *commit, const char *path)
{
	FileCommit *entry = g_new0(FileCommit, 1);
	const char *summary = git_commit_summary(commit);

	entry->id = g_strdup(git_oid_tostr_s(git_commit_id(commit)));
	entry->summary = g_utf8_make_valid(summary ? summary : "", -1);
	entry->path = g_strdup(path);
	return entry;
}

/* Gives FALSE with libgit2's error set. */
static gboolean add_changes(GPtrArray *commits, const Location *start, const git_oid *from,
			    const git_oid *to)
{
	git_repository *repository = git_object_owner(start->revision);
	g_autoptr(git_revwalk) walk = NULL;

	if (git_revwalk_new(&walk, repository) != 0 ||
	    git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL | GIT_SORT_REVERSE) != 0 ||
	    git_revwalk_simplify_first_parent(walk) != 0 || git_revwalk_push(walk, to) != 0 ||
	    git_revwalk_hide(walk, from) != 0)
		return FALSE;

	git_oid content = *git_object_id(start->blob);
	gboolean follows = FALSE;
	git_oid id;
	int status;

	while ((status = git_revwalk_next(&id, walk)) == 0) {
		g_autoptr(git_commit) commit = NULL;

		/* If `from` is on a branch, what came before its merge does not follow it. */
		follows = follows || git_graph_descendant_of(repository, &id, from) == 1;
		if (!follows)
			continue;
		if (git_commit_lookup(&commit, repository, &id) != 0)
			return FALSE;

		g_autoptr(git_object) blob = git_find_blob((git_object *)commit, start->path);
		if (!blob || git_oid_equal(git_object_id(blob), &content))
			continue;
		content = *git_object_id(blob);
		g_ptr_array_add(commits, file_commit_new(commit, start->path));
	}
	return status == GIT_ITEROVER;
}

GPtrArray *git_file_history(const char *from, const char *to, GError **error)
{
	g_autoptr(git_repository) repository = git_open_here(from, error);
	g_auto(Location) start = { 0 };
	g_auto(Location) end = { 0 };

	if (!repository || !locate(repository, from, &start, error) ||
	    !locate(repository, to, &end, error))
		return NULL;

	g_autoptr(GPtrArray) commits =
		g_ptr_array_new_with_free_func((GDestroyNotify)file_commit_free);
	g_autoptr(git_object) first = NULL;
	g_autoptr(git_object) last = NULL;

	if (!g_str_equal(start.path, end.path) ||
	    git_object_peel(&first, start.revision, GIT_OBJECT_COMMIT) != 0 ||
	    git_object_peel(&last, end.revision, GIT_OBJECT_COMMIT) != 0 ||
	    git_graph_descendant_of(repository, git_object_id(last), git_object_id(first)) != 1)
		return g_steal_pointer(&commits);
	if (!add_changes(commits, &start, git_object_id(first), git_object_id(last))) {
		git_fail(to, error);
		return NULL;
	}
	return g_steal_pointer(&commits);
}

char *git_file_find(const char *path, const char *text)
{
	g_autoptr(git_repository) repository = git_open_here(path, NULL);
	git_oid content;

	if (!repository || git_odb_hash(&content, text, strlen(text), GIT_OBJECT_BLOB) != 0)
		return NULL;

	g_autofree char *from_top = git_path_from_here(repository, path);
	g_autoptr(git_commit) commit = git_find_head(repository);

	for (int depth = 0; commit && depth < SEARCH_DEPTH; depth++) {
		g_autoptr(git_commit) child = g_steal_pointer(&commit);

		git_commit_parent(&commit, child, 0);
		if (git_has_blob(child, from_top, &content) &&
		    !git_has_blob(commit, from_top, &content))
			return g_strdup(git_oid_tostr_s(git_commit_id(child)));
	}
	return NULL;
}
