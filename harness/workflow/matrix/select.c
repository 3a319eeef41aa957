#include "base/error.h"
#include "workflow/case/corpus.h"
#include "workflow/matrix/matrix.h"

#include <fnmatch.h>

static gboolean any_glob_matches(const char *const *globs, const char *const *words)
{
	for (size_t i = 0; globs[i]; i++) {
		for (size_t j = 0; words && words[j]; j++) {
			if (fnmatch(globs[i], words[j], 0) == 0)
				return TRUE;
		}
	}
	return FALSE;
}

static gboolean filter_admits(const CaseFilter *filter, const Case *subject)
{
	g_autofree char *target_name = g_path_get_basename(subject->target);
	const char *const targets[] = { target_name, subject->target, NULL };

	if (filter->tags && !any_glob_matches(filter->tags, (const char *const *)subject->tags))
		return FALSE;
	if (filter->targets && !any_glob_matches(filter->targets, targets))
		return FALSE;
	return !filter->with_boundaries || subject->boundaries->len > 0;
}

static gboolean same_case(const void *a, const void *b)
{
	const Case *one = a;
	const Case *other = b;

	if (one->command || other->command)
		return g_strcmp0(one->folder, other->folder) == 0;
	return strcmp(one->scripts[SCRIPT_FAILING], other->scripts[SCRIPT_FAILING]) == 0;
}

/* Takes the case. */
static void offer(GPtrArray *chosen, const CaseFilter *filter, Case *subject)
{
	if (filter_admits(filter, subject) &&
	    !g_ptr_array_find_with_equal_func(chosen, subject, same_case, NULL))
		g_ptr_array_add(chosen, subject);
	else
		case_free(subject);
}

static gboolean offer_matching(GPtrArray *chosen, const CaseFilter *filter, const char *glob,
			       GError **error)
{
	g_autoptr(GPtrArray) corpus =
		filter->shipped ? corpus_list_shipped(error) : corpus_list(error);
	gboolean matched = FALSE;

	if (!corpus)
		return FALSE;
	for (guint i = 0; i < corpus->len; i++) {
		const Case *subject = corpus->pdata[i];

		if (fnmatch(glob, subject->name, 0) == 0) {
			offer(chosen, filter, g_steal_pointer(&corpus->pdata[i]));
			matched = TRUE;
		}
	}
	if (corpus->len == 0)
		error_refuse(error, "there are no cases in cases/; name a case, a script, or a "
				    "command after '--'");
	else if (!matched)
		error_refuse(error, "no case %s has a name that matches '%s'",
			     filter->shipped ? "that ships" : "in cases/", glob);
	return matched;
}

static gboolean offer_named(GPtrArray *chosen, const CaseFilter *filter, const char *name,
			    GError **error)
{
	if (filter->shipped || (strpbrk(name, "*?[") && !g_file_test(name, G_FILE_TEST_EXISTS)))
		return offer_matching(chosen, filter, name, error);

	Case *subject = corpus_find(name, error);
	if (!subject)
		return FALSE;
	offer(chosen, filter, subject);
	return TRUE;
}

GPtrArray *matrix_select_cases(const CaseFilter *filter, GError **error)
{
	g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
	gboolean named = filter->names && filter->names[0];

	if (!named && !offer_matching(chosen, filter, "*", error))
		return NULL;
	for (size_t i = 0; named && filter->names[i]; i++) {
		if (!offer_named(chosen, filter, filter->names[i], error))
			return NULL;
	}
	if (chosen->len > 0)
		return g_steal_pointer(&chosen);

	gboolean filtered = filter->tags || filter->targets;

	error_refuse(error, "none of the cases has %s%s%s; see their case.json",
		     filtered ? "that tag or target" : "",
		     filtered && filter->with_boundaries ? " and " : "",
		     filter->with_boundaries ? "a recorded boundary" : "");
	return NULL;
}
