#include "report/trial.h"

#include "base/error.h"
#include "base/json.h"
#include "formats/records/manifest_json.h"
#include "formats/records/outcome_json.h"
#include "store/history.h"

Manifest *trial_load_manifest(Store *store, gint64 bisection, guint number, GError **error)
{
	g_autofree char *question = g_strdup_printf("environment %u", number);
	g_autofree char *answer = NULL;

	if (!store_get_answer(store, bisection, question, &answer, error))
		return NULL;

	g_autoptr(json_t) json = answer ? json_loads(answer, 0, NULL) : NULL;
	const char *text = json_get_text(json, "manifest");

	if (text)
		return manifest_from_text(text, "the stored bisection", error);
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
		    "bisection:%" G_GINT64_FORMAT " has no trial:%u; `lastgood show --trials "
		    "bisection:%" G_GINT64_FORMAT "` lists them",
		    bisection, number, bisection);
	return NULL;
}

GPtrArray *trial_load_outcomes(Store *store, gint64 bisection, const Manifest *manifest,
			       Script script, GError **error)
{
	g_autofree char *hash = manifest_hash(manifest);
	g_autofree char *start = g_strdup_printf("run %s %s ", hash, script_name(script));
	g_autoptr(GPtrArray) answers = store_find_answers(store, bisection, start, error);
	g_autoptr(GPtrArray) outcomes =
		g_ptr_array_new_with_free_func((GDestroyNotify)outcome_unref);

	if (!answers)
		return NULL;
	for (guint i = 0; i < answers->len; i++) {
		g_autoptr(json_t) json = json_loads(answers->pdata[i], 0, NULL);
		Outcome *outcome = outcome_from_json(json, error);

		if (!outcome)
			return NULL;
		g_ptr_array_add(outcomes, outcome);
	}
	return g_steal_pointer(&outcomes);
}
