/* Gives each environment the build tools of its date, so that a tool can be a suspect too. */
#include "resolve/pip/draft.h"

#include "base/error.h"
#include "model/day.h"
#include "model/manifest_pins.h"
#include "resolve/pip/pin.h"
#include "resolve/pip/source.h"

typedef struct {
	Draft *draft;
	GPtrArray *pins; /* to build */
	gint64 date;     /* 0 for today's tools */
} Holding;

static void holding_clear(void *data)
{
	g_ptr_array_unref(((Holding *)data)->pins);
}

static gint64 date_or_now(gint64 date)
{
	return date ? date : date_now();
}

/* A file names no date, so it keeps today's tools unless a pin does not build with them. */
static gboolean date_file(Installer *installer, Holding *holding, GError **error)
{
	Draft *draft = holding->draft;
	const Interpreter *python =
		interpreters_for(tools_interpreters(draft->tools), draft->manifest, error);
	g_autoptr(GError) failure = NULL;
	const Package *pin = holding->pins->pdata[0];

	for (guint i = 0; python && !failure && i < holding->pins->len; i++) {
		pin = holding->pins->pdata[i];
		installer->try_build(installer, python, pin, &failure);
	}
	if (!python || !may_try_again(&failure, error))
		return FALSE;
	if (!failure || draft->given->may_not_build) {
		holding->date = failure ? date_now() : 0;
		return TRUE;
	}
	if (!index_newest_upload(tools_index(draft->tools), draft->manifest, &holding->date, error))
		return FALSE;
	if (!holding->date)
		return TRUE;
	holding->date = date_end_of_day(holding->date);

	g_autofree char *day = date_text(holding->date);
	manifest_note(draft->manifest,
		      "%s %s does not build with today's build tools, so it has those of %s",
		      pin->name, pin->version, day);
	return TRUE;
}

/* Adds the tools that its pins need to `used`, and sets `unbuilt` to one that fails, or to NULL. */
static gboolean survey(Installer *installer, const Holding *holding, gint64 when, Manifest *used,
		       const Package **unbuilt, GError **error)
{
	*unbuilt = NULL;
	for (guint i = 0; i < holding->pins->len; i++) {
		const Package *pin = holding->pins->pdata[i];
		gboolean builds;
		g_autoptr(Manifest) tools = installer->find_tools(
			installer, pin, manifest_python(holding->draft->manifest), when, &builds,
			error);

		if (!tools)
			return FALSE;
		manifest_put_all(used, tools);
		*unbuilt = builds ? *unbuilt : pin;
	}
	return TRUE;
}

/*
 * Old tools may not run on a newer Python. If the pins build only with today's tools, this drops
 * the date.
 */
static gboolean survey_or_renew(Installer *installer, Holding *holding, Manifest *used,
				GError **error)
{
	const Package *unbuilt;
	const Package *unbuilt_today;

	if (!survey(installer, holding, date_or_now(holding->date), used, &unbuilt, error))
		return FALSE;
	if (!unbuilt || !holding->date || holding->draft->given->may_not_build)
		return TRUE;
	if (!survey(installer, holding, date_now(), used, &unbuilt_today, error))
		return FALSE;
	if (unbuilt_today)
		return TRUE;

	g_autofree char *day = date_text(holding->date);
	manifest_note(holding->draft->manifest,
		      "%s %s does not build with the build tools of %s, so today's are used",
		      unbuilt->name, unbuilt->version, day);
	holding->date = 0;
	return TRUE;
}

static gboolean take_tools(const Holding *holding, const Manifest *used, GError **error)
{
	Manifest *manifest = holding->draft->manifest;

	for (guint i = 0; i < holding->pins->len; i++)
		manifest_put(manifest, package_to_be_built(holding->pins->pdata[i]));
	manifest->recorded[KIND_BUILD] = TRUE;
	return source_add_tools(holding->draft->tools, manifest, used, date_or_now(holding->date),
				error);
}

/*
 * All environments get tools of the same names, so between two of them a tool only ever changes its
 * version.
 */
static gboolean hold(Installer *installer, GArray *holdings, Manifest *used, GError **error)
{
	gboolean renewed = FALSE;

	for (guint i = 0; i < holdings->len; i++) {
		Holding *holding = &g_array_index(holdings, Holding, i);
		gint64 date = holding->date;

		if (!survey_or_renew(installer, holding, used, error))
			return FALSE;
		renewed |= holding->date != date;
	}
	for (guint i = 0; i < holdings->len; i++) {
		Holding *holding = &g_array_index(holdings, Holding, i);

		/*
		 * If another end needed today's tools, the failing end gets them too. It might
		 * otherwise fail only because its tools are old.
		 */
		if (renewed && holding->draft->given->may_not_build)
			holding->date = 0;
		if (!take_tools(holding, used, error))
			return FALSE;
	}
	return TRUE;
}

gboolean drafts_hold_tools(Installer *installer, const GPtrArray *drafts, GError **error)
{
	g_autoptr(GArray) holdings = g_array_new(FALSE, FALSE, sizeof(Holding));
	g_autoptr(Manifest) used = manifest_new();
	gboolean has_date = FALSE;
	gboolean has_sources = FALSE;

	g_array_set_clear_func(holdings, holding_clear);
	for (guint i = 0; i < drafts->len; i++) {
		Draft *draft = drafts->pdata[i];
		g_autoptr(GPtrArray) own = manifest_packages_of(draft->given, KIND_BUILD);

		for (guint j = 0; j < own->len; j++)
			manifest_put(used, package_ref(own->pdata[j]));
		has_date |= draft->given->recorded[KIND_BUILD];
		has_sources |= draft->given->recorded[KIND_BUILD];
		if (draft->given->recorded[KIND_BUILD])
			continue;

		g_autoptr(GPtrArray) pins = manifest_distributions(draft->manifest);
		const char *python = manifest_python(draft->manifest);
		Holding added = { draft, pins_to_build(tools_index(draft->tools), pins, python),
				  draft->given->date };
		g_array_append_val(holdings, added);

		Holding *holding = &g_array_index(holdings, Holding, holdings->len - 1);
		if (!holding->date && !draft->whole_machine && holding->pins->len > 0 &&
		    !date_file(installer, holding, error))
			return FALSE;
		has_date |= holding->date != 0;
		has_sources |= holding->pins->len > 0;
	}
	return !has_date || !has_sources || hold(installer, holdings, used, error);
}
