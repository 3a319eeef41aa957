/* A machine's pins that only build where its own compilers and headers are. */
#include "provision/draft.h"

#include "provision/pin.h"

/* uv keeps the wheel, so the environment does not build it again. */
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
static char *describe_failure(const GError *failure)
{
	g_auto(GStrv) parts = g_regex_split_simple("\\(exit status: \\d+\\)(?:: )?",
						   failure->message, G_REGEX_RAW, 0);
	const char *reason = parts[0] ? parts[g_strv_length(parts) - 1] : "";

	return *reason ? g_strdup_printf("failed to build (%s)", reason)
		       : g_strdup("failed to build");
}

/* `verdicts` has why each pin that was tried failed, or NULL if it did not. */
static gboolean settle_build(Draft *draft, const Package *pin, GHashTable *verdicts, GError **error)
{
	Provisioner *provisioner = draft->provisioner;
	g_autofree char *key = provisioner_pin_key(pin, manifest_python(draft->manifest));

	if (!g_hash_table_contains(verdicts, key)) {
		const Interpreter *interpreter =
			provisioner_interpreter(provisioner, draft->manifest, error);
		g_autoptr(GError) failure = NULL;

		if (!interpreter)
			return FALSE;
		if (!try_building(provisioner, interpreter, pin, &failure) &&
		    !may_try_again(&failure, error))
			return FALSE;
		g_hash_table_insert(verdicts, g_strdup(key),
				    failure ? describe_failure(failure) : NULL);
	}

	const char *why = g_hash_table_lookup(verdicts, key);
	if (why)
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
	g_autoptr(GHashTable) verdicts =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	for (guint d = 0; d < drafts->len; d++) {
		Draft *draft = drafts->pdata[d];
		g_autoptr(Manifest) before = manifest_copy(draft->manifest);
		g_autoptr(GPtrArray) pins = manifest_distributions(before);

		for (guint i = 0; has_bystanders(draft) && i < pins->len; i++) {
			const Package *pin = pins->pdata[i];

			if (pin_needs_build(draft->provisioner, pin, manifest_python(before)) &&
			    !settle_build(draft, pin, verdicts, error))
				return FALSE;
		}
	}
	return TRUE;
}
