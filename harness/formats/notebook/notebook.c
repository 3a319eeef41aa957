#include "formats/notebook/notebook.h"

#include "base/asset.h"
#include "base/error.h"
#include "base/json.h"
#include "formats/notebook/cell.h"

/* run/python/_lastgood_notebook.py knows both. */
#define HEADER "# Converted from a notebook by lastgood.\n"
#define CELL_MARK "# %%%% cell %zu%s\n"

#define NBFORMAT 4

gboolean notebook_is_path(const char *path)
{
	/* Browsers and issue trackers add a suffix of their own. */
	return g_regex_match_simple("\\.ipynb(\\.json|\\.txt)?\\z", path,
				    G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

void notebook_free(Notebook *notebook)
{
	if (!notebook)
		return;
	g_string_free(notebook->script, TRUE);
	g_ptr_array_unref(notebook->requirements);
	g_ptr_array_unref(notebook->notes);
	g_free(notebook);
}

static gboolean check_format(const json_t *root, GError **error)
{
	const json_t *metadata = json_object_get(root, "metadata");
	const char *language = json_get_text(json_object_get(metadata, "language_info"), "name");

	if (!language)
		language = json_get_text(json_object_get(metadata, "kernelspec"), "language");
	if (json_object_get(root, "worksheets"))
		return error_refuse(error,
				    "it is in an old format; open it in Jupyter and save it again");
	if (!json_is_array(json_object_get(root, "cells")))
		return error_refuse(error, "it has no \"cells\", so it is not a notebook");
	if (json_number_value(json_object_get(root, "nbformat")) > NBFORMAT)
		return error_refuse(
			error, "its format is newer than this program reads; upgrade lastgood");
	if (language && *language && g_ascii_strncasecmp(language, "python", strlen("python")) != 0)
		return error_refuse(error, "its language is not Python");
	return TRUE;
}

/* Jupyter and Colab save a list of lines, and Kaggle one string. */
static char *read_source(const json_t *cell)
{
	const json_t *source = json_object_get(cell, "source");
	g_auto(GStrv) lines = json_to_strv(source);

	return json_is_string(source) ? g_strdup(json_string_value(source)) : g_strjoinv("", lines);
}

static gboolean has_tag(const json_t *cell, const char *tag)
{
	g_auto(GStrv) tags =
		json_to_strv(json_object_get(json_object_get(cell, "metadata"), "tags"));

	return g_strv_contains((const char *const *)tags, tag);
}

static gboolean add_cells(CellTranslator *translator, GString *script, const json_t *cells,
			  GError **error)
{
	for (size_t i = 0; i < json_array_size(cells); i++) {
		const json_t *cell = json_array_get(cells, i);
		g_autofree char *source = read_source(cell);

		if (g_strcmp0(json_get_text(cell, "cell_type"), "code") != 0 ||
		    has_tag(cell, "skip-execution") || !*g_strchomp(source))
			continue;
		g_string_append_printf(script, "\n" CELL_MARK, i + 1,
				       has_tag(cell, "raises-exception") ? " raises-exception"
									 : "");
		if (!cell_translate(translator, source, i + 1, error))
			return FALSE;
	}
	return script->len > 0 || error_refuse(error, "it has no code to run");
}

Notebook *notebook_parse(const char *text, const char *where, GError **error)
{
	json_error_t syntax;
	/* Saved outputs may hold anything. */
	g_autoptr(json_t) root =
		json_loads(text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &syntax);

	if (!root) {
		error_refuse(
			error,
			"%s:%d:%d: not valid JSON: %s; download the notebook itself, or save it "
			"again without its outputs",
			where, syntax.line, syntax.column, syntax.text);
		return NULL;
	}

	g_autoptr(Notebook) notebook = g_new0(Notebook, 1);

	notebook->script = g_string_new(NULL);
	notebook->requirements = g_ptr_array_new_with_free_func(g_free);
	notebook->notes = g_ptr_array_new_with_free_func(g_free);

	g_autoptr(CellTranslator) translator = cell_translator_new(notebook);

	if (!check_format(root, error) ||
	    !add_cells(translator, notebook->script, json_object_get(root, "cells"), error)) {
		g_prefix_error(error, "%s: ", where);
		return NULL;
	}
	if (strstr(notebook->script->str, "_magic_") || strstr(notebook->script->str, "display(") ||
	    strstr(notebook->script->str, "get_ipython"))
		g_string_prepend(notebook->script, asset_find("formats/notebook/magics.py")->data);
	g_string_prepend(notebook->script, HEADER);
	return g_steal_pointer(&notebook);
}
