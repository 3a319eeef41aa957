#include "resolve/pip/unbuilt.h"

#include "base/error.h"
#include "formats/archives/wheel_metadata.h"
#include "model/day.h"
#include "model/manifest_pins.h"
#include "resolve/pip/pin.h"
#include "resolve/pip/source.h"

enum {
	SECONDS_PER_DAY = 24 * 60 * 60
};

static SourceBuild *build_somehow(Tools *tools, const Package *pin, const Manifest *manifest,
				  gint64 when, GError **error)
{
	g_autoptr(SourceBuild) build = source_build(tools, pin, manifest, REUSE_ANY, error);
	const ListedRelease *release = index_release(tools_index(tools), pin);

	if (!build || !release || !release->uploaded)
		return g_steal_pointer(&build);

	/* The tools of its own day built it for its authors, but perhaps not on this Python. */
	const gint64 born = date_end_of_day(release->uploaded);
	const gint64 dates[] = { born, when - 365L * SECONDS_PER_DAY,
				 when - 30L * SECONDS_PER_DAY };

	for (size_t i = 0; build && !build->wheel && i < G_N_ELEMENTS(dates); i++) {
		if (dates[i] < born)
			continue;
		source_build_free(build);
		build = source_build_at(tools, pin, manifest_python(manifest), dates[i], error);
	}
	return g_steal_pointer(&build);
}

gboolean unbuilt_declare(Tools *tools, const Package *release, const char *python, gint64 when,
			 GError **error)
{
	const Interpreter *interpreter = interpreters_get(tools_interpreters(tools), python, error);
	g_autoptr(Package) pin = package_to_be_built(release);
	g_autoptr(Manifest) manifest = manifest_new();

	if (!interpreter || !index_listing(tools_index(tools), release->name, error))
		return FALSE;
	if (!pin_needs_build(tools_index(tools), pin, python))
		return error_unavailable(error, "the wheel of %s %s has invalid metadata",
					 pin->name, pin->version);
	manifest_set_python(manifest, interpreter->version);

	g_autoptr(SourceBuild) build =
		build_somehow(tools, pin, manifest, when ? when : date_now(), error);
	if (!build)
		return FALSE;

	g_autofree char *metadata =
		build->wheel ? wheel_read_metadata(build->wheel, error) : g_strdup("");
	g_autoptr(GString) entry = g_string_new(NULL);

	if (!metadata)
		return FALSE;
	pin_declare_metadata(entry, pin, metadata);
	tools_declare(tools, python, entry->str);
	return TRUE;
}
