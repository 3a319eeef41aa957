#include "tools/uv_progress.h"

#include "base/text_find.h"

enum {
	MOST_NAMED = 2
};

struct UvProgress {
	const Context *context;
	GString *line;    /* as much of it as has come */
	GPtrArray *tasks; /* under way, oldest first: "downloading numpy (14.1MiB)" */
};

UvProgress *uv_progress_new(const Context *context)
{
	UvProgress *progress = g_new(UvProgress, 1);

	*progress =
		(UvProgress){ context, g_string_new(NULL), g_ptr_array_new_with_free_func(g_free) };
	return progress;
}

void uv_progress_free(UvProgress *progress)
{
	g_string_free(progress->line, TRUE);
	g_ptr_array_unref(progress->tasks);
	g_free(progress);
}

static void report(const UvProgress *progress)
{
	const GPtrArray *tasks = progress->tasks;
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = 0; i < MIN(tasks->len, MOST_NAMED); i++)
		g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)tasks->pdata[i]);
	if (tasks->len > MOST_NAMED)
		g_string_append_printf(text, " and %u more", tasks->len - MOST_NAMED);
	if (tasks->len > 0)
		context_report(progress->context, PROGRESS_ACTIVITY, "%s", text->str);
}

static void end_task(UvProgress *progress, const char *subject)
{
	for (guint i = 0; i < progress->tasks->len; i++) {
		g_auto(GStrv) words = g_strsplit(progress->tasks->pdata[i], " ", 3);

		if (g_str_equal(words[1], subject)) {
			g_ptr_array_remove_index(progress->tasks, i);
			return;
		}
	}
}

static void read_line(UvProgress *progress, const char *line)
{
	g_autofree char *begun =
		text_first_group("^ *(Downloading \\S+ \\([\\d.]+\\w+\\)$|Building \\S+)", line);
	g_autofree char *ended = text_first_group("^ *(?:Downloaded|Built) (\\S+)", line);

	if (begun) {
		*begun = g_ascii_tolower(*begun);
		g_ptr_array_add(progress->tasks, g_strdup(begun));
	}
	if (ended)
		end_task(progress, ended);
	if (begun || ended)
		report(progress);
}

void uv_progress_listen(const char *bytes, size_t size, void *data)
{
	UvProgress *progress = data;

	for (size_t i = 0; i < size; i++) {
		if (bytes[i] != '\n') {
			g_string_append_c(progress->line, bytes[i]);
			continue;
		}
		read_line(progress, progress->line->str);
		g_string_truncate(progress->line, 0);
	}
}
