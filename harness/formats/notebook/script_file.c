#include "formats/notebook/script_file.h"

#include "base/file.h"
#include "base/secrets.h"
#include "formats/notebook/notebook.h"
#include "formats/notebook/script_metadata.h"

static Notebook *read_notebook(const char *path, GError **error)
{
	g_autofree char *text = file_read_text(path, error);

	return text ? notebook_parse(text, path, error) : NULL;
}

char *script_read_source(const char *path, GError **error)
{
	if (!notebook_is_path(path))
		return file_read_text(path, error);

	g_autoptr(Notebook) notebook = read_notebook(path, error);

	return notebook ? g_strdup(notebook->script->str) : NULL;
}

static void replace_texts(GStrv *texts, const GPtrArray *with)
{
	g_strfreev(*texts);
	*texts = g_new0(char *, with->len + 1);
	for (guint i = 0; i < with->len; i++)
		(*texts)[i] = g_strdup(with->pdata[i]);
}

gboolean script_read_requirements(Case *subject, const char *path, GError **error)
{
	if (!notebook_is_path(path)) {
		g_autofree char *source = file_read_text(path, error);

		return source && script_metadata_read(subject, source, path, error);
	}

	g_autoptr(Notebook) notebook = read_notebook(path, error);

	if (!notebook)
		return FALSE;
	replace_texts(&subject->requirements, notebook->requirements);
	replace_texts(&subject->notes, notebook->notes);
	subject->requirements_on_top = TRUE;
	return TRUE;
}

char *script_read_masked(const Case *subject, Script script)
{
	const char *path = subject->scripts[script];
	g_autofree char *text = path ? script_read_source(path, NULL) : NULL;

	return secrets_hide(text);
}
