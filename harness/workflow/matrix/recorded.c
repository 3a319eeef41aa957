#include "workflow/matrix/recorded.h"

#include "base/error.h"
#include "model/grid.h"
#include "model/manifest_pins.h"

char *recorded_find_substitute(const Manifest *recorded, const Manifest *prepared)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(recorded);

	/* A freeze file is the user's whole machine, of which a case needs little. */
	for (guint i = 0; !recorded->partial && i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		const Package *used = manifest_distribution(prepared, pin->name);
		gboolean differs =
			used ? !g_str_equal(used->version, pin->version)
			     : manifest_find_omission(prepared, pin->kind, pin->name) != NULL;

		if (differs && pin->origin == ORIGIN_INDEX)
			return g_strdup_printf(GRID_NOT_INSTALLED "%s %s is not available",
					       pin->name, pin->version);
	}
	return NULL;
}

/* Wrong credentials give 403 too, but then for every project. */
static gboolean is_refusal(const Workspace *workspace, const GError *failure)
{
	if (!g_error_matches(failure, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE) ||
	    !g_regex_match_simple("HTTP 403|403 Forbidden", failure->message, G_REGEX_RAW, 0))
		return FALSE;

	g_autofree char *answering = tools_probe_index(workspace->tools, NULL);

	return answering != NULL;
}

char *recorded_explain(const Workspace *workspace, const GError *failure)
{
	if (g_error_matches(failure, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE))
		return g_strconcat(GRID_NOT_INSTALLED, failure->message, NULL);
	return is_refusal(workspace, failure)
		       ? g_strdup(GRID_NOT_INSTALLED
				  "the index refuses one of its packages (HTTP 403)")
		       : NULL;
}
