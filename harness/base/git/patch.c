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

/* git counts from 1, and gives an empty range the number of the line above it. */
static LineRange range_of(int start, int count)
{
	guint first = (guint)(count > 0 ? start - 1 : start);

	return (LineRange){ first, first + (guint)count };
}

static int add_edit(G_GNUC_UNUSED const git_diff_delta *file, const git_diff_hunk *hunk,
		    void *edits)
{
	const LineEdit edit = { range_of(hunk->old_start, hunk->old_lines),
				range_of(hunk->new_start, hunk->new_lines) };

	g_array_append_val(edits, edit);
	return 0;
}

GArray *git_list_edits(const char *before, const char *after, GError **error)
{
	const git_diff_options options = {
		.version = GIT_DIFF_OPTIONS_VERSION,
		.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_PATIENCE | GIT_DIFF_INDENT_HEURISTIC,
	};
	g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(LineEdit));

	if (!git_start(error))
		return NULL;

	gboolean done = git_diff_buffers(before, strlen(before), NULL, after, strlen(after), NULL,
					 &options, NULL, NULL, add_edit, NULL, edits) == 0 ||
			error_infrastructure(error, "cannot compare two texts: %s", git_reason());
	git_libgit2_shutdown();
	return done ? g_steal_pointer(&edits) : NULL;
}
