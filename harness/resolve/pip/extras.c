#include "resolve/pip/extras.h"

#include "formats/environments/project.h"
#include "model/manifest_pins.h"
#include "model/requirement.h"

GPtrArray *extras_new(const char *const *requirements)
{
	GPtrArray *extras = g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free);

	for (size_t i = 0; requirements && requirements[i]; i++) {
		g_autofree char *text = project_requirement(requirements[i]);
		g_autoptr(Requirement) requirement = requirement_parse(text, NULL);

		if (requirement && requirement->extras[0])
			g_ptr_array_add(extras, g_steal_pointer(&requirement));
	}
	return extras;
}

static gboolean is_brought(const GPtrArray *extras, const Package *package,
			   const Requirement *optional, const char *python)
{
	for (guint i = 0; i < extras->len; i++) {
		const Requirement *asked = extras->pdata[i];

		for (size_t j = 0; strcmp(asked->name, package->name) == 0 && asked->extras[j];
		     j++) {
			if (requirement_applies(optional, python, asked->extras[j]))
				return TRUE;
		}
	}
	return FALSE;
}

GPtrArray *extras_dependencies(const GPtrArray *extras, const Package *seen, const char *python)
{
	GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free);

	for (guint i = 0; seen->dependencies && i < seen->dependencies->len; i++)
		g_ptr_array_add(all, requirement_copy(seen->dependencies->pdata[i]));
	for (guint i = 0; seen->optional && i < seen->optional->len; i++) {
		if (is_brought(extras, seen, seen->optional->pdata[i], python))
			g_ptr_array_add(all, requirement_copy(seen->optional->pdata[i]));
	}
	return all;
}

void extras_require(const GPtrArray *extras, const Manifest *manifest, GString *requirements)
{
	for (guint i = 0; i < extras->len; i++) {
		const Requirement *asked = extras->pdata[i];
		g_autofree char *names = g_strjoinv(",", asked->extras);

		if (manifest_distribution(manifest, asked->name))
			g_string_append_printf(requirements, "%s[%s]\n", asked->name, names);
	}
}
