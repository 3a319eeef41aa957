/* A machine's pins that only build where its own compilers and headers are. */
#include "resolve/pip/draft.h"

#include "base/error.h"
#include "model/manifest_pins.h"
#include "resolve/pip/pin.h"

static gboolean try_build(Installer *installer, Draft *draft, const Package *pin, GError **error)
{
	const Interpreter *interpreter =
		interpreters_for(tools_interpreters(draft->tools), draft->manifest, error);
	g_autoptr(GError) failure = NULL;

	if (!interpreter)
		return FALSE;
	return installer->try_build(installer, interpreter, pin, &failure) ||
	       draft_omit_unbuilt(draft, pin, &failure, error);
}

/* An environment that was resolved for a date or a track needs all its packages. */
static gboolean may_have_unused_pins(const Draft *draft)
{
	const Manifest *given = draft->given;

	return draft->whole_machine && !given->date &&
	       (given->partial || given->recorded[KIND_HOST]);
}

gboolean drafts_try_builds(Installer *installer, const GPtrArray *drafts, GError **error)
{
	for (guint d = 0; d < drafts->len; d++) {
		Draft *draft = drafts->pdata[d];

		if (!may_have_unused_pins(draft))
			continue;

		g_autoptr(Manifest) before = manifest_copy(draft->manifest);
		g_autoptr(GPtrArray) pins = manifest_distributions(before);

		for (guint i = 0; i < pins->len; i++) {
			const Package *pin = pins->pdata[i];

			if (pin_needs_build(tools_index(draft->tools), pin,
					    manifest_python(before)) &&
			    !try_build(installer, draft, pin, error))
				return FALSE;
		}
	}
	return TRUE;
}
