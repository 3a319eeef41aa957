#include "workflow/bundle/case.h"

#include "base/error.h"
#include "base/file.h"
#include "base/secrets.h"
#include "formats/records/recipe.h"
#include "workflow/bisect/bisect.h"
#include "workflow/case/inputs.h"

/* Of its scripts as they are on disk now. */
static char *fingerprint(const Case *subject)
{
	const char *twin = subject->scripts[SCRIPT_TWIN];
	g_autofree char *twin_hash = twin ? file_sha256(twin, NULL) : NULL;
	Case bare = *subject;

	bare.hash = twin_hash ? twin_hash : "";
	return case_inputs_hash(&bare);
}

gboolean bundle_case_note(const Journal *journal, const Case *subject, double timeout,
			  GError **error)
{
	g_autoptr(GPtrArray) none = g_ptr_array_new();
	g_autofree char *here = g_get_current_dir();
	const char *const *typed = (const char *const *)subject->command;
	g_auto(GStrv) command = typed ? secrets_hide_words(typed) : NULL;
	gboolean masked = typed && !g_strv_equal(typed, (const char *const *)command);
	Case noted = *subject;

	noted.command = command;
	noted.timeout = timeout > 0 ? timeout : subject->timeout;
	noted.boundaries = none;

	g_autofree char *scripts = fingerprint(&noted);
	g_autoptr(json_t) answer =
		json_pack("{s:o, s:s, s:b}", "recipe", recipe_from_case(&noted, here), "scripts",
			  scripts, "masked", masked);
	return journal_put_case(journal, answer, error);
}

Case *bundle_case_recall(const Journal *journal, GPtrArray *notes, GError **error)
{
	g_autofree char *here = g_get_current_dir();
	g_autoptr(json_t) answer = NULL;

	if (!journal_get_case(journal, &answer, error))
		return NULL;

	g_autoptr(Case) subject =
		recipe_to_case(json_object_get(answer, "recipe"), here, FALSE, NULL);
	if (!subject || (subject->command && g_str_equal(subject->name, UNNAMED_CASE))) {
		g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
				    "it names no case, so there is nothing to replay; `lastgood "
				    "export trial:N` hands on one of its environments");
		return NULL;
	}

	g_autofree char *scripts = fingerprint(subject);
	if (g_strcmp0(scripts, json_get_text(answer, "scripts")) != 0) {
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
			    "a script of '%s' was changed or removed since, so the result may not "
			    "hold for it; put it back, or bisect again",
			    subject->name);
		return NULL;
	}
	if (json_is_true(json_object_get(answer, "masked")))
		g_ptr_array_add(notes, g_strdup("a credential was taken out of the command, which "
						"may not run without it"));
	return g_steal_pointer(&subject);
}
