/* Tries out a build from source. */
#include "pool/builder.h"

#include "base/error.h"
#include "base/temp_folder.h"
#include "pool/pip/slot.h"
#include "resolve/pip/pin.h"

/* uv keeps the wheel for the environment, unless the index forbids caching its archive. */
static gboolean build(Tools *tools, const Interpreter *interpreter, const Package *pin,
		      GError **error)
{
	g_autoptr(TempFolder) scratch = temp_folder_new(error);
	g_autofree char *requirement = pin_requirement(tools_index(tools), pin);
	const char *arguments[] = { "pip",      "install", "--python",  interpreter->path,
				    "--target", scratch,   "--no-deps", "--requirements",
				    "-",        NULL };

	context_report(tools_context(tools), PROGRESS_ACTIVITY, "building %s %s", pin->name,
		       pin->version);
	return scratch && uv_run(tools_uv(tools), arguments, requirement, error);
}

gboolean pin_try_build(Tools *tools, PinFacts *facts, const Interpreter *interpreter,
		       const Package *pin, GError **error)
{
	g_autoptr(GError) failure = NULL;

	if (slots_hold(tools, interpreter, pin))
		return TRUE;
	if (!facts_check(facts, pin, interpreter->version, error))
		return FALSE;
	if (build(tools, interpreter, pin, &failure))
		return TRUE;
	if (g_error_matches(failure, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE))
		facts_add_failure(facts, pin, interpreter->version, failure->message);
	return error_pass_on(error, &failure);
}
