#include "workflow/case/corpus.h"

#include "base/error.h"
#include "base/installation.h"
#include "base/spelling.h"
#include "base/text_order.h"
#include "capture/disk.h"
#include "formats/records/case_file.h"

/* A folder with either file is meant as a case, and must not be passed over in silence. */
static gboolean looks_like_case(const char *folder)
{
	return disk_has(folder, "case.json") || disk_has(folder, "failing.py");
}

static GStrv list_names(const char *parent, GError **error)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(GDir) corpus = g_dir_open(parent, 0, &cause);

	if (!corpus) {
		error_refuse(error, "%s; name a case's folder or a script", cause->message);
		return NULL;
	}

	GPtrArray *names = g_ptr_array_new();

	for (const char *name; (name = g_dir_read_name(corpus));) {
		g_autofree char *folder = g_build_filename(parent, name, NULL);

		if (name[0] != '.' && looks_like_case(folder))
			g_ptr_array_add(names, g_strdup(name));
	}
	return texts_to_sorted_strv(names);
}

static gboolean require_own(GError **error)
{
	if (g_file_test(CORPUS_FOLDER, G_FILE_TEST_EXISTS))
		return TRUE;
	return error_refuse(error, "this folder has no " CORPUS_FOLDER
				   "/; name a script, a case's folder, "
				   "or a case from `lastgood case list --shipped`");
}

GStrv corpus_names(GError **error)
{
	return require_own(error) ? list_names(CORPUS_FOLDER, error) : NULL;
}

/* What the argument names in the current folder, or NULL. */
static char *locate_own(const char *argument)
{
	g_autofree char *in_corpus = g_build_filename(CORPUS_FOLDER, argument, NULL);

	if (g_file_test(argument, G_FILE_TEST_IS_REGULAR) || looks_like_case(argument))
		return g_strdup(argument);
	if (looks_like_case(in_corpus))
		return g_steal_pointer(&in_corpus);
	return g_file_test(argument, G_FILE_TEST_IS_DIR) ? g_strdup(argument) : NULL;
}

static char *locate_shipped(const char *name)
{
	g_autofree char *shipped = installation_path(CORPUS_FOLDER);
	g_autofree char *folder = g_build_filename(shipped, name, NULL);

	return !strchr(name, '/') && looks_like_case(folder) ? g_steal_pointer(&folder) : NULL;
}

static char *suggest_from(const char *parent, const char *name)
{
	g_auto(GStrv) names = list_names(parent, NULL);
	const char *nearest = names ? spelling_suggest(name, (const char *const *)names) : NULL;

	return nearest ? g_strdup_printf("did you mean '%s'?", nearest) : NULL;
}

static void refuse_unknown(const char *argument, GError **error)
{
	g_autofree char *shipped = installation_path(CORPUS_FOLDER);
	g_autofree char *name = g_path_get_basename(argument);
	g_autofree char *advice = suggest_from(CORPUS_FOLDER, name);

	if (!advice)
		advice = suggest_from(shipped, name);
	error_refuse(error, "there is no case '%s'; %s", argument,
		     advice ? advice
			    : "name a script, a case's folder, or a case in " CORPUS_FOLDER "/");
}

Case *corpus_find(const char *argument, GError **error)
{
	g_autofree char *path = locate_own(argument);

	if (!path)
		path = locate_shipped(argument);
	if (path)
		return case_read(path, error);
	refuse_unknown(argument, error);
	return NULL;
}

Case *corpus_find_own(const char *argument, GError **error)
{
	g_autofree char *own = locate_own(argument);
	g_autofree char *shipped = own ? NULL : locate_shipped(argument);

	if (!shipped)
		return corpus_find(argument, error);
	error_refuse(error,
		     "'%s' ships with lastgood; to change it, first copy %s into " CORPUS_FOLDER
		     "/",
		     argument, shipped);
	return NULL;
}

/* Adds the cases in `parent`, but for those that `hidden` names, which may be NULL. */
static gboolean read_cases(GPtrArray *cases, const char *parent, GStrv hidden, GError **error)
{
	g_auto(GStrv) names = list_names(parent, error);

	for (size_t i = 0; names && names[i]; i++) {
		if (hidden && g_strv_contains((const char *const *)hidden, names[i]))
			continue;

		g_autofree char *folder = g_build_filename(parent, names[i], NULL);
		Case *subject = case_read(folder, error);

		if (!subject)
			return FALSE;
		g_ptr_array_add(cases, subject);
	}
	return names != NULL;
}

static GPtrArray *list_cases(const char *parent, GError **error)
{
	g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);

	return read_cases(cases, parent, NULL, error) ? g_steal_pointer(&cases) : NULL;
}

GPtrArray *corpus_list(GError **error)
{
	return require_own(error) ? list_cases(CORPUS_FOLDER, error) : NULL;
}

GPtrArray *corpus_list_shipped(GError **error)
{
	g_autofree char *shipped = installation_path(CORPUS_FOLDER);

	if (g_file_test(shipped, G_FILE_TEST_IS_DIR))
		return list_cases(shipped, error);
	error_refuse(error,
		     "the cases that ship with lastgood are not in %s; install it again, or name "
		     "the folder above them in " INSTALLATION_VARIABLE,
		     shipped);
	return NULL;
}

GPtrArray *corpus_list_known(GError **error)
{
	if (!g_file_test(CORPUS_FOLDER, G_FILE_TEST_IS_DIR))
		return corpus_list_shipped(error);

	g_autofree char *shipped = installation_path(CORPUS_FOLDER);
	g_autoptr(GPtrArray) cases = corpus_list(error);
	g_auto(GStrv) own = corpus_names(NULL);

	if (cases && g_file_test(shipped, G_FILE_TEST_IS_DIR) &&
	    !read_cases(cases, shipped, own, error))
		return NULL;
	return g_steal_pointer(&cases);
}
