#include "store/journal.h"

#include "base/error.h"
#include "formats/records/manifest_json.h"

gboolean journal_get(const Journal *journal, const char *question, json_t **answer, GError **error)
{
	g_autofree char *text = NULL;

	*answer = NULL;
	if (journal->store &&
	    !store_get_answer(journal->store, journal->id, question, &text, error))
		return FALSE;
	if (!text)
		return TRUE;

	*answer = json_loads(text, 0, NULL);
	if (!*answer)
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
			    "the stored bisection is damaged at '%s'; start again without --resume",
			    question);
	return *answer != NULL;
}

gboolean journal_put(const Journal *journal, const char *question, const json_t *answer,
		     GError **error)
{
	if (!journal->store)
		return TRUE;

	g_autofree char *text = json_to_text(answer, JSON_COMPACT);
	return store_put_answer(journal->store, journal->id, question, text, error);
}

json_t *journal_pack_manifest(const Manifest *manifest)
{
	g_autofree char *text = manifest_to_text(manifest);
	json_t *notes = json_array();

	for (guint i = 0; i < manifest->notes->len; i++)
		json_array_append_new(notes, json_text(manifest->notes->pdata[i]));
	return json_pack("{s:o, s:o}", "manifest", json_text(text), "notes", notes);
}

Manifest *journal_unpack_manifest(const json_t *answer, GError **error)
{
	const char *text = json_get_text(answer, "manifest");
	Manifest *manifest = manifest_from_text(text ? text : "", "the stored bisection", error);
	g_auto(GStrv) notes = json_to_strv(json_object_get(answer, "notes"));

	for (size_t i = 0; manifest && notes[i]; i++)
		manifest_note(manifest, "%s", notes[i]);
	return manifest;
}

static char *environment_question(guint number)
{
	return g_strdup_printf("environment %u", number);
}

gboolean journal_put_environment(const Journal *journal, guint number, const Manifest *manifest,
				 GError **error)
{
	g_autofree char *question = environment_question(number);
	g_autoptr(json_t) answer = journal_pack_manifest(manifest);

	return journal_put(journal, question, answer, error);
}

gboolean journal_get_environment(const Journal *journal, guint number, Manifest **manifest,
				 GError **error)
{
	g_autofree char *question = environment_question(number);
	g_autoptr(json_t) answer = NULL;

	*manifest = NULL;
	if (!journal_get(journal, question, &answer, error))
		return FALSE;
	if (answer)
		*manifest = journal_unpack_manifest(answer, error);
	return !answer || *manifest;
}

Manifest *journal_find_environment(Store *store, guint number, GError **error)
{
	g_autoptr(GPtrArray) bisections = store_list_bisections(store, NULL, error);
	Manifest *manifest = NULL;

	if (!bisections)
		return NULL;
	if (bisections->len == 0) {
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
			    "trial:%u is of a bisection, and this folder has had none; go to the "
			    "folder where `lastgood bisect` ran",
			    number);
		return NULL;
	}

	const Journal latest = { store, ((StoredBisection *)bisections->pdata[0])->id };
	if (!journal_get_environment(&latest, number, &manifest, error))
		return NULL;
	if (manifest)
		return manifest;
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
		    "the latest bisection in this folder has no trial:%u; `lastgood bisect` shows "
		    "the number of each environment that it tries",
		    number);
	return NULL;
}
