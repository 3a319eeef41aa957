#include "workflow/case/survey.h"

#include "base/error.h"
#include "base/file.h"
#include "formats/environments/environment_file.h"
#include "workflow/case/corpus.h"

static json_t *list_kinds(const Case *subject)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	json_t *kinds = json_array();

	for (guint i = 0; i < subject->known_failures->len; i++) {
		const KnownFailure *known = subject->known_failures->pdata[i];

		if (g_hash_table_add(seen, known->kind))
			json_array_append_new(kinds, json_text(known->kind));
	}
	return kinds;
}

static json_t *list_boundaries(const Case *subject)
{
	json_t *changes = json_array();

	for (guint i = 0; i < subject->boundaries->len; i++) {
		const Boundary *boundary = subject->boundaries->pdata[i];
		g_autofree char *file = g_path_get_basename(boundary->fails);

		json_array_append_new(changes,
				      json_text(boundary->change ? boundary->change : file));
	}
	return changes;
}

static json_t *describe_case(const Case *subject)
{
	json_t *json = json_object();

	json_object_set_new(json, "name", json_text(subject->name));
	json_object_set_new(json, "title", json_text(subject->title));
	json_object_set_new(json, "source", json_text(subject->source));
	json_object_set_new(json, "target", json_text(subject->target));
	json_object_set_new(json, "tags", json_from_strv((const char *const *)subject->tags));
	json_object_set_new(json, "kinds", list_kinds(subject));
	json_object_set_new(json, "boundaries", list_boundaries(subject));
	return json;
}

json_t *case_survey_list(const GPtrArray *cases)
{
	json_t *list = json_array();

	for (guint i = 0; i < cases->len; i++)
		json_array_append_new(list, describe_case(cases->pdata[i]));
	return json_pack("{s:i, s:o}", "schema", 1, "cases", list);
}

/* A case with no known failures leaves it to its boundaries alone to say where it fails. */
static gboolean validate_side(const Case *subject, const char *path, gboolean fails, GError **error)
{
	g_autofree char *text = file_read_text(path, error);
	g_autoptr(Manifest) manifest =
		text ? environment_parse_for(text, path, subject->python, error) : NULL;

	if (!manifest)
		return FALSE;
	if (subject->known_failures->len == 0 ||
	    fails == (case_known_failure(subject, manifest) != NULL))
		return TRUE;
	return error_refuse(error, "%s of 'known_failures' covers this side; correct a 'when'",
			    fails ? "none" : "one");
}

static gboolean validate_case(const char *argument, GError **error)
{
	g_autoptr(Case) subject = corpus_find(argument, error);

	if (!subject)
		return FALSE;
	for (guint i = 0; i < subject->boundaries->len; i++) {
		const Boundary *boundary = subject->boundaries->pdata[i];
		gboolean passes_is_valid = validate_side(subject, boundary->passes, FALSE, error);

		if (!passes_is_valid || !validate_side(subject, boundary->fails, TRUE, error)) {
			g_prefix_error(error,
				       "%s/case.json: 'boundaries[%u].%s': ", subject->folder, i,
				       passes_is_valid ? "fails" : "passes");
			return FALSE;
		}
	}
	return TRUE;
}

json_t *case_survey_validate(const char *const *arguments, GError **error)
{
	g_auto(GStrv) names = arguments[0] ? g_strdupv((char **)arguments) : corpus_names(error);
	gboolean valid = TRUE;

	if (!names)
		return NULL;

	json_t *list = json_array();

	for (size_t i = 0; names[i]; i++) {
		g_autofree char *folder = g_build_filename(CORPUS_FOLDER, names[i], NULL);
		g_autoptr(GError) problem = NULL;

		valid &= validate_case(arguments[0] ? names[i] : folder, &problem);
		json_array_append_new(
			list, json_pack("{s:o, s:o}", "name", json_text(names[i]), "problem",
					json_text(problem ? problem->message : NULL)));
	}
	return json_pack("{s:i, s:b, s:o}", "schema", 1, "valid", valid, "cases", list);
}
