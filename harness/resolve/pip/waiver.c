#include "resolve/pip/waiver.h"

#include "model/manifest_pins.h"
#include "model/version.h"

gboolean requirement_is_met(const Requirement *requirement, const Manifest *manifest)
{
	const Package *found = manifest_distribution(manifest, requirement->name);

	if (found && requirement->url)
		return g_strcmp0(requirement->url, found->source) == 0;
	return found && (!*requirement->specifier ||
			 specifier_allows(requirement->specifier, found->version));
}

/* A requirement that the other end's release keeps is waived for this release only. */
static gboolean other_end_keeps(const Package *package, const char *name, const Manifest *other)
{
	const Package *counterpart = manifest_distribution(other, package->name);
	const Requirement *requirement = package_requirement_of(counterpart, name);

	return requirement && requirement_is_met(requirement, other) &&
	       version_is_valid(package->version) && !package_same_pin(package, counterpart);
}

static void append_broken(GString *names, const Package *package, const Manifest *own,
			  const Manifest *other, Waive waive, gboolean for_every_release)
{
	for (guint i = 0; package && package->dependencies && i < package->dependencies->len; i++) {
		const Requirement *requirement = package->dependencies->pdata[i];

		if (requirement_is_met(requirement, own))
			continue;
		if (waive == WAIVE_CONFLICTS && !manifest_distribution(own, requirement->name))
			continue;
		if (other_end_keeps(package, requirement->name, other) != for_every_release)
			g_string_append_printf(names, "'%s', ", requirement->name);
	}
}

static void append_entries(GString *text, const char *name, const Manifest *const *ends,
			   Waive waive)
{
	const Package *packages[] = { manifest_distribution(ends[0], name),
				      manifest_distribution(ends[1], name) };
	g_autoptr(GString) always = g_string_new(NULL);

	for (int end = 0; end < 2; end++)
		append_broken(always, packages[end], ends[end], ends[!end], waive, TRUE);
	if (always->len > 0)
		g_string_append_printf(text,
				       "{ package = { name = '%s' }, dependencies = [%s] },\n",
				       name, always->str);

	for (int end = 0; end < 2; end++) {
		/* An entry for one release takes the place of the general one. */
		g_autoptr(GString) names = g_string_new(always->str);

		append_broken(names, packages[end], ends[end], ends[!end], waive, FALSE);
		if (names->len > always->len)
			g_string_append_printf(text,
					       "{ package = { name = '%s', version = '%s' }, "
					       "dependencies = [%s] },\n",
					       name, packages[end]->version, names->str);
	}
}

char *waivers_write(const Manifest *first, const Manifest *second, Waive waive)
{
	const Manifest *ends[] = { first, second };
	GString *text = g_string_new(NULL);

	for (int end = 0; end < 2 && ends[end]; end++) {
		g_autoptr(GPtrArray) packages = manifest_distributions(ends[end]);

		for (guint i = 0; i < packages->len; i++) {
			const Package *package = packages->pdata[i];

			if (end == 0 || !manifest_distribution(first, package->name))
				append_entries(text, package->name, ends, waive);
		}
	}
	return g_string_free(text, FALSE);
}

char *waivers_of_provided(const Manifest *manifest)
{
	const GPtrArray *packages = manifest->packages;
	GString *entries = g_string_new(NULL);

	for (guint i = 0; i < packages->len; i++) {
		for (char **name = ((Package *)packages->pdata[i])->provides; name && *name;
		     name++) {
			if (!manifest_distribution(manifest, *name))
				g_string_append_printf(entries, "'%s',\n", *name);
		}
	}
	return g_string_free(entries, FALSE);
}
