#include "base/git/clone.h"

#include "base/error.h"
#include "base/git/address.h"
#include "base/git/library.h"
#include "base/redact.h"

#define BRANCH "latest"

static int stop_if_cancelled(G_GNUC_UNUSED const git_indexer_progress *progress, void *context)
{
	return context_check(context, NULL) ? 0 : GIT_EUSER;
}

/* Gives FALSE with libgit2's error set. The remote has no name, so its password is not saved. */
static gboolean fetch(const Context *context, git_repository *repository, const char *url,
		      CloneExtent extent)
{
	char *head[] = { "+HEAD:refs/heads/" BRANCH };
	char *all[] = { "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*" };
	const git_strarray wanted = extent == CLONE_HEAD
					    ? (git_strarray){ head, G_N_ELEMENTS(head) }
					    : (git_strarray){ all, G_N_ELEMENTS(all) };
	git_remote_create_options naming = { .version = GIT_REMOTE_CREATE_OPTIONS_VERSION };
	git_fetch_options options;
	git_remote *remote = NULL;

	naming.repository = repository;
	naming.flags = GIT_REMOTE_CREATE_SKIP_INSTEADOF;
	git_fetch_options_init(&options, GIT_FETCH_OPTIONS_VERSION);
	options.update_fetchhead = FALSE;
	options.download_tags = GIT_REMOTE_DOWNLOAD_TAGS_NONE;
	options.proxy_opts.type = GIT_PROXY_AUTO;
	options.callbacks.transfer_progress = stop_if_cancelled;
	options.callbacks.payload = (void *)context;

	gboolean done = git_remote_create_with_opts(&remote, url, &naming) == 0 &&
			git_remote_fetch(remote, &wanted, &options, "fetch") == 0;
	git_remote_free(remote);
	return done;
}

gboolean git_clone_update(const Context *context, const char *url, CloneExtent extent,
			  const char *folder, GError **error)
{
	git_repository_init_options options = { .version = GIT_REPOSITORY_INIT_OPTIONS_VERSION };
	git_repository *repository = NULL;

	options.flags = GIT_REPOSITORY_INIT_BARE | GIT_REPOSITORY_INIT_MKPATH;
	options.initial_head = BRANCH;
	if (!git_start(error))
		return FALSE;

	g_autofree char *address = git_rewrite_address(url);
	gboolean done = git_repository_init_ext(&repository, folder, &options) == 0 &&
			fetch(context, repository, address, extent);
	if (!done && context_check(context, error)) {
		g_autofree char *message =
			g_strdup_printf("cannot fetch %s (%s)", address, git_reason());
		g_autofree char *public = redact_urls(message);

		error_infrastructure(error, "%s", public);
	}
	git_close(repository);
	return done;
}

void past_files_free(PastFiles *files)
{
	if (!files)
		return;
	g_free(files->id);
	g_hash_table_unref(files->texts);
	g_free(files);
}

static gboolean read_texts(PastFiles *files, const git_commit *commit, const char *const *names,
			   GError **error)
{
	for (; *names; names++) {
		g_autoptr(git_object) blob = git_find_blob((const git_object *)commit, *names);
		char *text = blob ? git_blob_text(blob, *names, error) : NULL;

		if (blob && !text)
			return FALSE;
		if (text)
			g_hash_table_insert(files->texts, g_strdup(*names), text);
	}
	return TRUE;
}

static PastFiles *refuse_too_early(git_repository *repository, gint64 first, GError **error)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(first);
	g_autofree char *day = time ? g_date_time_format(time, "%F") : g_strdup("a later day");

	error_refuse(error, "the history starts on %s; %s", day,
		     git_repository_is_shallow(repository) ? "run `git fetch --unshallow` there"
							   : "give a later date");
	return NULL;
}

PastFiles *git_clone_read(const char *folder, gint64 time, const char *const *names, GError **error)
{
	g_autoptr(git_repository) repository = NULL;

	if (!git_start(error))
		return NULL;
	git_repository_open_ext(&repository, folder, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL);

	g_autoptr(git_commit) commit = repository ? git_find_head(repository) : NULL;
	if (!commit) {
		error_refuse(error, "%s is not a git repository with a commit: %s", folder,
			     git_reason());
		if (!repository)
			git_libgit2_shutdown();
		return NULL;
	}

	g_autoptr(PastFiles) files = g_new0(PastFiles, 1);
	files->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	files->is_last = git_commit_time(commit) <= time;
	while (git_commit_time(commit) > time) {
		g_autoptr(git_commit) child = g_steal_pointer(&commit);

		if (git_commit_parent(&commit, child, 0) != 0)
			return refuse_too_early(repository, git_commit_time(child), error);
	}
	files->id = g_strdup(git_oid_tostr_s(git_commit_id(commit)));
	files->time = git_commit_time(commit);
	return read_texts(files, commit, names, error) ? g_steal_pointer(&files) : NULL;
}
