#include "resolve/pip/download.h"

#include "base/error.h"
#include "base/file.h"
#include "base/redact.h"

char *download_folder(const Context *context, const char *identity)
{
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);

	return g_strdup_printf("%s/wheels/%.32s", context->cache_dir, hash);
}

static gboolean has_hash(const char *path, const char *sha256)
{
	g_autofree char *found = file_sha256(path, NULL);

	return found && g_ascii_strcasecmp(found, sha256) == 0;
}

static char *fetch(Tools *tools, const LockedFile *file, GError **error)
{
	const char *sha256 = file->sha256;
	g_autofree char *folder =
		download_folder(tools_context(tools), sha256 ? sha256 : file->url);
	g_autofree char *path = g_build_filename(folder, file->filename, NULL);

	if (sha256 && has_hash(path, sha256))
		return g_steal_pointer(&path);
	context_report(tools_context(tools), PROGRESS_ACTIVITY, "fetching %s", file->filename);

	g_autoptr(HttpClient) client = index_new_client(tools_index(tools));
	g_autofree char *full = locked_file_address(file, tools_index(tools));
	g_autoptr(FileDraft) draft = file_draft_new(path, error);
	if (!draft || !http_download(client, full, draft->fd, error))
		return NULL;
	if (sha256 && !has_hash(draft->temporary, sha256)) {
		g_autofree char *public = redact_urls(file->url);

		error_infrastructure(error,
				     "the download of %s does not match the hash that the index "
				     "lists; try again",
				     public);
		return NULL;
	}
	return file_draft_finish(draft, error) ? g_steal_pointer(&path) : NULL;
}

char *download_file(Tools *tools, const LockedFile *file, GError **error)
{
	char *local = g_filename_from_uri(file->url, NULL, NULL);

	return local ? local : fetch(tools, file, error);
}
