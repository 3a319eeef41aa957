#include "base/git/patch.h"

#include "base/error.h"
#include "base/git/library.h"

char *git_diff_texts(const char *before, const char *after, GError **error)
{
	const git_diff_options options = { .version = GIT_DIFF_OPTIONS_VERSION,
					   .flags = GIT_DIFF_FORCE_TEXT,
					   .context_lines = 1 };
	git_patch *patch = NULL;
	git_buf text = { 0 };
	char *hunks = NULL;

	if (!git_start(error))
		return NULL;
	if (git_patch_from_buffers(&patch, before, strlen(before), NULL, after, strlen(after), NULL,
				   &options) == 0 &&
	    git_patch_to_buf(&text, patch) == 0) {
		const char *first = text.size > 0 ? strstr(text.ptr, "\n@@ ") : NULL;

		hunks = g_strdup(first ? first + 1 : "");
	} else {
		error_infrastructure(error, "cannot compare two texts: %s", git_reason());
	}
	git_buf_dispose(&text);
	git_patch_free(patch);
	git_libgit2_shutdown();
	return hunks;
}
