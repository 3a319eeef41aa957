/* A machine's pins that only build where its own compilers and headers are. */
#include "resolve/pip/draft.h"

#include "base/error.h"
#include "model/manifest_pins.h"
#include "pool/pip/slot.h"
#include "resolve/pip/pin.h"

/* uv keeps the wheel for the environment, unless the index forbids caching its archive. */
static gboolean try_building(Provisioner *provisioner, const Interpreter *interpreter,
			     const Package *pin, GError **error)
{
	g_autoptr(TempFolder) scratch = temp_folder_new(error);
	g_autofree char *requirement = pin_requirement(provisioner, pin);
	const char *arguments[] = { "pip",      "install", "--python",  interpreter->path,
				    "--target", scratch,   "--no-deps", "--requirements",
				    "-",        NULL };

	context_report(provisioner->context, PROGRESS_ACTIVITY, "building %s %s", pin->name,
		       pin->version);
	return scratch && uv_run(provisioner->uv, arguments, requirement, error);
}

/* Of a build that ran, only its own last error is worth reading, if it gave one. */
static char *describe_failure(const char *message)
{
	g_auto(GStrv) parts =
		g_regex_split_simple("\\(exit status: \\d+\\)(?:: )?", message, G_REGEX_RAW, 0);
	const char *reason = parts[0] ? parts[g_strv_length(parts) - 1] : "";

	return *reason ? g_strdup_printf("failed to build (%s)", reason)
		       : g_strdup("failed to build");
}

static gboolean settle_build(Draft *draft, const Package *pin, GError **error)
{
	Provisioner *provisioner = draft->provisioner;
	const Interpreter *interpreter =
		provisioner_interpreter(provisioner, draft->manifest, error);

	if (!interpreter || slots_hold(provisioner, interpreter, pin))
		return interpreter != NULL;

	g_autofree char *message =
		provisioner_recall_failure(provisioner, pin, interpreter->version);
	g_autoptr(GError) failure = NULL;

	if (!message) {
		if (try_building(provisioner, interpreter, pin, &failure))
			return TRUE;
		if (!may_try_again(&failure, error))
			return FALSE;
		message = g_strdup(failure->message);
		provisioner_remember_failure(provisioner, pin, interpreter->version, message);
	}

	g_autofree char *why = describe_failure(message);
	draft_substitute(draft, pin, NULL, why);
	return TRUE;
}

/* What was resolved for a date or a track needs all its packages. Conda brings its own headers. */
static gboolean has_bystanders(const Draft *draft)
{
	const Manifest *given = draft->given;

	return draft->whole_machine && (given->partial || given->recorded[KIND_HOST]) &&
	       !manifest_is_conda(given);
}

gboolean drafts_settle_builds(const GPtrArray *drafts, GError **error)
{
	for (guint d = 0; d < drafts->len; d++) {
		Draft *draft = drafts->pdata[d];

		if (!has_bystanders(draft))
			continue;

		g_autoptr(Manifest) before = manifest_copy(draft->manifest);
		g_autoptr(GPtrArray) pins = manifest_distributions(before);

		for (guint i = 0; i < pins->len; i++) {
			const Package *pin = pins->pdata[i];

			if (pin_needs_build(draft->provisioner, pin, manifest_python(before)) &&
			    !settle_build(draft, pin, error))
				return FALSE;
		}
	}
	return TRUE;
}
