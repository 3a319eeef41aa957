#include "formats/environments/tracked_run.h"

#include "base/text_find.h"
#include "formats/environments/freeze_lines.h"
#include "formats/environments/pin.h"
#include "model/version.h"

#define RELEASE "(\\d\\.\\d+(?:\\.\\d+)?)"

static const struct {
	const char *package;
	const char *file;
	const char *python;
} trackers[] = {
	{ "wandb", "wandb-metadata.json", "\"python\" *: *\"(?:CPython )?" RELEASE },
	{ "mlflow", "python_env.yaml", "(?m)^python *: *[\"']?" RELEASE },
	{ "mlflow", "conda.yaml", "(?m)^ *- *python=" RELEASE },
};

static gboolean lists(const GPtrArray *lines, const char *package)
{
	for (guint i = 0; i < lines->len; i++) {
		const char *text = ((const Line *)lines->pdata[i])->text;

		if (g_str_has_prefix(text, package) && strchr("=<>[", text[strlen(package)]))
			return TRUE;
	}
	return FALSE;
}

static char *find_beside(const Reading *reading, const char *file, const char *pattern)
{
	const Includer *includer = reading->input->includer;
	g_autofree char *where = includer->beside(reading->where, file);
	g_autofree char *text = includer->read(where, NULL);

	return text_first_group(pattern, text);
}

gboolean tracked_run_add_python(Reading *reading, const GPtrArray *lines, GError **error)
{
	if (!reading->input->includer || reading_find(reading, KIND_PYTHON, "python"))
		return TRUE;
	for (size_t i = 0; i < G_N_ELEMENTS(trackers); i++) {
		g_autofree char *version =
			lists(lines, trackers[i].package)
				? find_beside(reading, trackers[i].file, trackers[i].python)
				: NULL;

		if (!version)
			continue;
		reading->line = 0;
		reading_note(reading, "Python %s is from %s beside it", version, trackers[i].file);
		return reading_add_python(reading, version, error);
	}
	return TRUE;
}

/* NULL unless it is just "name==version". */
static const char *version_of(const Line *line)
{
	const char *signs = strstr(line->text, "==");

	return line->type == LINE_ENTRY && signs && pin_version_is_valid(signs + 2) ? signs + 2
										    : NULL;
}

static gboolean is_sorted(const GPtrArray *lines)
{
	for (guint i = 1; i < lines->len; i++) {
		if (strcmp(((const Line *)lines->pdata[i - 1])->text,
			   ((const Line *)lines->pdata[i])->text) > 0)
			return FALSE;
	}
	return TRUE;
}

/*
 * W&B lists them in the order of the path, where the first hides the rest. Older releases sorted
 * them, and then the newest is likeliest: the others are the system's, or were left behind.
 */
void tracked_run_mark_hidden(Reading *reading, GPtrArray *lines)
{
	g_autoptr(GHashTable) kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	gboolean sorted = is_sorted(lines);

	if (!lists(lines, "wandb"))
		return;
	for (guint i = 0; i < lines->len; i++) {
		Line *line = lines->pdata[i];

		if (!version_of(line))
			continue;

		g_autofree char *name = g_strndup(line->text, strcspn(line->text, "="));
		g_autofree char *normal = name_normalise(name);
		Line *earlier = g_hash_table_lookup(kept, normal);
		int order = earlier ? version_compare(version_of(line), version_of(earlier)) : 0;
		Line *taken = !earlier || (sorted && order > 0) ? line : earlier;

		if (order != 0) {
			reading->line = line->number;
			reading_note(reading, "%s is listed as %s and as %s; %s is taken", normal,
				     version_of(earlier), version_of(line), version_of(taken));
			(taken == line ? earlier : line)->type = LINE_HIDDEN;
		}
		g_hash_table_insert(kept, g_steal_pointer(&normal), taken);
	}
}
