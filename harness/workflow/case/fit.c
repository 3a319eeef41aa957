#include "workflow/case/fit.h"

#include "model/requirement.h"
#include "model/version.h"

/* Up to this many packages, one environment for all cases is cheaper than one for each. */
#define LARGE_MANIFEST 100

/* tensorflow-cpu serves a case that requires tensorflow. */
static const Package *find_provider(const Manifest *manifest, const char *name)
{
	static const char *const flavours[] = { "", "-cpu", "-gpu", "-tpu", "-nightly" };

	for (size_t i = 0; i < G_N_ELEMENTS(flavours); i++) {
		g_autofree char *flavoured = g_strconcat(name, flavours[i], NULL);
		const Package *package = manifest_find_distribution(manifest, flavoured);

		if (package)
			return package;
	}
	return NULL;
}

/* NULL if it does not apply to the manifest's Python. */
static Requirement *applicable_requirement(const char *text, const Manifest *manifest)
{
	g_autoptr(Requirement) requirement = requirement_parse(text, NULL);
	const char *python = manifest_python(manifest);

	if (!requirement || (python && !requirement_applies(requirement, python, NULL)))
		return NULL;
	return g_steal_pointer(&requirement);
}

char *case_unmet_requirement(const Case *subject, const Manifest *manifest)
{
	const char *python = manifest_python(manifest);

	/* A bare "3.11" is judged once it has been prepared. */
	if (subject->pythons && python && strchr(python, '.') != strrchr(python, '.') &&
	    !specifier_allows(subject->pythons, python))
		return g_strdup_printf("the script requires Python %s, but the environment has %s",
				       subject->pythons, python);
	for (char **text = subject->requirements; text && *text; text++) {
		g_autoptr(Requirement) requirement = applicable_requirement(*text, manifest);

		if (!requirement)
			continue;

		const Package *package = find_provider(manifest, requirement->name);
		if (!package)
			return g_strdup_printf("the environment lacks %s", requirement->name);
		if (*package->version &&
		    !specifier_allows(requirement->specifier, package->version))
			return g_strdup_printf("the case requires %s, but the environment has %s",
					       *text, package->version);
	}
	return NULL;
}

GStrv case_narrowing(const Case *subject, const Manifest *manifest)
{
	g_autoptr(GStrvBuilder) needed = g_strv_builder_new();
	guint count = 0;

	if (manifest_count(manifest, KIND_PYPI) <= LARGE_MANIFEST || subject->requirements_on_top)
		return NULL;

	for (char **text = subject->requirements; text && *text; text++) {
		g_autoptr(Requirement) requirement = applicable_requirement(*text, manifest);

		if (!requirement)
			continue;

		const Package *package = find_provider(manifest, requirement->name);
		if (!package)
			return NULL;
		g_strv_builder_add(needed, strcmp(package->name, requirement->name) == 0
						   ? *text
						   : package->name);
		count++;
	}
	return count > 0 ? g_strv_builder_end(needed) : NULL;
}
