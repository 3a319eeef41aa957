/* Notebooks and scripts, and the JSON of an image without the archive around it. */
#include "fuzz.h"

#include "base/json.h"
#include "formats/archives/image_index.h"
#include "formats/notebook/notebook.h"
#include "formats/notebook/script_metadata.h"
#include "model/requirement.h"

static void notebook_file(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Notebook) notebook = notebook_parse(text, "input", &error);

	fuzz_check(notebook, error);
	for (guint i = 0; notebook && i < notebook->requirements->len; i++) {
		g_autoptr(Requirement) parsed =
			requirement_parse(notebook->requirements->pdata[i], NULL);

		g_assert_nonnull(parsed);
	}
}

/* Form feeds part the cells, so that a mutation need not keep JSON whole. */
static void notebook_cells(const char *text)
{
	g_auto(GStrv) sources = g_strsplit(text, "\f", -1);
	json_t *cells = json_array();
	g_autoptr(json_t) root = json_pack("{s:o}", "cells", cells);

	for (char **source = sources; *source; source++)
		json_array_append_new(
			cells, json_pack("{s:s, s:s}", "cell_type", "code", "source", *source));

	g_autofree char *file = json_to_text(root, 0);
	notebook_file(file);
}

static void script_metadata(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Case) subject = case_new("input");

	g_assert_true(script_metadata_read(subject, text, "input", &error) == (error == NULL));
}

/* Each line of the input is a path, a space and a document. */
static const char *find_document(const char *path, void *lines)
{
	for (char **line = lines; *line; line++) {
		if (g_str_has_prefix(*line, path) && (*line)[strlen(path)] == ' ')
			return *line + strlen(path);
	}
	return NULL;
}

static void image_index(const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	g_autoptr(GError) error = NULL;
	g_autoptr(GPtrArray) entries = image_index_read(find_document, lines, &error);
	const char *const choices[] = { "app:1", NULL };
	const ImageEntry *entry = entries ? image_index_choose(entries, choices, &error) : NULL;

	fuzz_check(entry, error);
}

const FuzzTarget fuzz_cases[] = {
	{ "notebook", .take_text = notebook_file },
	{ "notebook-cell", .take_text = notebook_cells },
	{ "script-block", .take_text = script_metadata },
	{ "image-index", .take_text = image_index },
	{ 0 },
};
