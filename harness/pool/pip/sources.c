#include "pool/pip/sources.h"

#include "base/error.h"
#include "formats/environments/pypi_package.h"
#include "model/manifest_pins.h"
#include "resolve/pip/pin.h"

/* The pins that we build ourselves. The caller owns the result. */
static GPtrArray *list_sources(Index *index, const Manifest *manifest, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);

	for (guint i = pins->len; i-- > 0;) {
		const Package *pin = pins->pdata[i];

		if (!manifest->recorded[KIND_BUILD] || pin->source || !package_may_be_built(pin))
			g_ptr_array_remove_index(pins, i);
	}
	if (pins->len > 0 && !index_look_up(index, pins, error))
		return NULL;
	return pins_to_build(index, pins, manifest_python(manifest));
}

/* Whether a release builds depends on the tools as much as on the Python. */
static char *describe_setting(const Manifest *manifest)
{
	g_autoptr(GPtrArray) tools = manifest_packages_of(manifest, KIND_BUILD);
	GString *text = g_string_new(manifest_python(manifest));

	for (guint i = 0; i < tools->len; i++) {
		const Package *tool = tools->pdata[i];

		g_string_append_printf(text, " %s<=%s", tool->name, tool->version);
	}
	return g_string_free(g_string_append_c(text, ';'), FALSE);
}

static Package *to_wheel(Tools *tools, PinFacts *facts, const Manifest *manifest,
			 const Package *pin, Reuse reuse, GError **error)
{
	g_autofree char *setting = describe_setting(manifest);
	g_autoptr(SourceBuild) build = facts_check(facts, pin, setting, error)
					       ? source_build(tools, pin, manifest, reuse, error)
					       : NULL;

	if (!build)
		return NULL;
	if (!build->wheel) {
		facts_add_failure(facts, pin, setting, build->failure);
		error_unavailable(error, "%s", build->failure);
		return NULL;
	}

	Package *wheel = package_copy(pin);
	pypi_package_locate(wheel, build->wheel, NULL);
	return wheel;
}

static Manifest *replace(Tools *tools, PinFacts *facts, const Manifest *manifest, Reuse reuse,
			 GError **error)
{
	g_autoptr(GPtrArray) pins = list_sources(tools_index(tools), manifest, error);
	g_autoptr(Manifest) copy = manifest_copy(manifest);

	for (guint i = 0; pins && i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		g_autoptr(GError) failure = NULL;
		Package *wheel = to_wheel(tools, facts, manifest, pin, reuse, &failure);

		if (wheel) {
			manifest_put(copy, wheel);
			continue;
		}
		if (reuse != REUSE_ANY) {
			error_pass_on(error, &failure);
			return NULL;
		}
		if (!may_try_again(&failure, error))
			return NULL;
		manifest_remove(copy, KIND_PYPI, pin->name);
	}
	return pins ? g_steal_pointer(&copy) : NULL;
}

Manifest *sources_to_wheels(Tools *tools, PinFacts *facts, const Manifest *manifest, GError **error)
{
	return replace(tools, facts, manifest, REUSE_SAME_TOOLS, error);
}

Manifest *sources_to_any_wheels(Tools *tools, PinFacts *facts, const Manifest *manifest,
				GError **error)
{
	return replace(tools, facts, manifest, REUSE_ANY, error);
}

gboolean sources_find_broken(Tools *tools, const Manifest *manifest, const char *const *rebuilt,
			     const Package **pin, SourceBuild **broken, GError **error)
{
	g_autoptr(GPtrArray) pins = list_sources(tools_index(tools), manifest, error);

	*broken = NULL;
	for (guint i = 0; pins && i < pins->len && !*broken; i++) {
		*pin = pins->pdata[i];

		gboolean again = rebuilt && g_strv_contains(rebuilt, (*pin)->name);
		g_autoptr(SourceBuild) build = source_build(
			tools, *pin, manifest, again ? REUSE_NOTHING : REUSE_SAME_TOOLS, error);

		if (!build)
			return FALSE;
		if (!build->wheel && !build->told.broke)
			return error_unavailable(error, "%s", build->failure);
		if (!build->wheel)
			*broken = g_steal_pointer(&build);
	}
	return pins != NULL;
}
