#include "formats/environments/conda_record.h"

#include "base/redact.h"
#include "base/text_find.h"
#include "base/text_order.h"
#include "formats/environments/pin.h"
#include "model/requirement.h"
#include "model/version.h"

#define IDENTIFIER G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define SITE_PACKAGES "site-packages/"
#define TOKEN "(?<!/)/t/[^/]+(?=/)"
#define PLATFORM "/(noarch|(linux|osx|win)-[a-z]*(32|64|390|v[67])[a-z]*)"

gboolean conda_word_is_valid(const char *word)
{
	return word && *word && *word != '-' && !word[strspn(word, IDENTIFIER ".+!-:/%~")];
}

char *conda_channel_source(const char *channel)
{
	g_autofree char *public = redact_urls(channel);
	g_autofree char *source = text_replace(TOKEN "|(" PLATFORM ")?/*$", public, "");

	if (!conda_word_is_valid(source) || g_str_equal(source, CONDA_FORGE) ||
	    g_str_has_suffix(source, "/" CONDA_FORGE))
		return NULL;
	return g_steal_pointer(&source);
}

static void add_requirements(Package *package, const json_t *list, gboolean only_if_present)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *text = json_string_value(json_array_get(list, i));
		Requirement *requirement = text ? requirement_parse_conda(text) : NULL;

		if (!requirement)
			continue;
		requirement->only_if_present = only_if_present;
		g_ptr_array_add(package->dependencies, requirement);
	}
}

/* `path` starts in site-packages. */
static void add_python_file(GHashTable *modules, GHashTable *distributions, const char *path)
{
	g_autofree char *top = g_strndup(path, strcspn(path, "/"));
	size_t length = strspn(top, IDENTIFIER);

	if (g_str_has_suffix(top, ".dist-info") || g_str_has_suffix(top, ".egg-info")) {
		*strrchr(top, '.') = '\0';
		*strchrnul(top, '-') = '\0';
		if (name_is_valid(top))
			g_hash_table_add(distributions, name_normalise(top));
	} else if (length > 0 && !g_str_has_prefix(top, "__") &&
		   (!top[length] || g_str_equal(top, path)) &&
		   (g_str_has_suffix(path, ".py") || g_str_has_suffix(path, ".so"))) {
		g_hash_table_add(modules, g_strndup(top, length));
	}
}

static void read_files(Package *package, const json_t *files)
{
	g_autoptr(GHashTable) modules =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) distributions =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (size_t i = 0; i < json_array_size(files); i++) {
		const char *path = json_string_value(json_array_get(files, i));
		const char *site = path ? strstr(path, SITE_PACKAGES) : NULL;

		if (site)
			add_python_file(modules, distributions, site + strlen(SITE_PACKAGES));
	}
	package->modules = text_sorted_keys(modules);
	package->provides = text_sorted_keys(distributions);
}

Package *conda_record_read(const json_t *record)
{
	const char *name = json_get_text(record, "name");
	const char *version = json_get_text(record, "version");
	const char *build = json_get_text(record, "build");
	const char *channel = json_get_text(record, "channel");
	const json_t *files = json_object_get(record, "files");

	if (!conda_word_is_valid(name) || !conda_word_is_valid(version) ||
	    !conda_word_is_valid(build))
		return NULL;

	Package *package = package_new(KIND_CONDA, name, version);
	g_autofree char *hash = g_strconcat("sha256:", json_get_text(record, "sha256"), NULL);

	package->build = g_strdup(build);
	package->source = channel ? conda_channel_source(channel) : NULL;
	package->hash = pin_hash_is_valid(hash) ? g_steal_pointer(&hash) : NULL;
	package->dependencies = g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free);
	add_requirements(package, json_object_get(record, "depends"), FALSE);
	add_requirements(package, json_object_get(record, "constrains"), TRUE);
	if (files)
		read_files(package, files);
	return package;
}
