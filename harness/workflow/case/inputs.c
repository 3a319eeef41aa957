#include "workflow/case/inputs.h"

#include "formats/notebook/script_file.h"
#include "model/requirement.h"

static GPtrArray *read_scripts(const Case *subject)
{
	GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
	const char *const lone[] = { subject->scripts[SCRIPT_FAILING], NULL };
	const char *const *paths = subject->command ? (const char *const *)subject->command : lone;

	for (size_t i = 0; paths[i]; i++) {
		gboolean is_script = !subject->command || word_names_script(paths[i]);
		char *text = is_script ? script_read_source(paths[i], NULL) : NULL;

		if (text)
			g_ptr_array_add(texts, text);
	}
	return texts;
}

char *case_inputs_hash(const Case *subject)
{
	g_autoptr(GPtrArray) texts = read_scripts(subject);
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

	g_ptr_array_add(texts, g_strdup(subject->hash));
	for (guint i = 0; i < texts->len; i++)
		g_checksum_update(checksum, texts->pdata[i], (gssize)strlen(texts->pdata[i]) + 1);
	return g_strdup(g_checksum_get_string(checksum));
}

/* The first word of each item of "a.b as c, d". */
static void add_modules(GStrvBuilder *names, const char *list)
{
	g_auto(GStrv) items = g_strsplit(list, ",", -1);

	for (size_t i = 0; items[i]; i++) {
		char *item = g_strstrip(items[i]);

		item[strcspn(item, ". \t")] = '\0';
		g_strv_builder_add(names, item);
	}
}

static void add_imports(GStrvBuilder *names, const char *text)
{
	g_autoptr(GRegex) imports = g_regex_new(
		"^[ \\t]*(?|from[ \\t]+(\\w+)[\\w.]*[ \\t]+import\\b|import[ \\t]+([^#;\\n]+))",
		G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	for (g_regex_match(imports, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *list = g_match_info_fetch(match, 1);

		add_modules(names, list);
	}
}

GStrv case_inputs_imports(const char *text)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	add_imports(names, text);
	return g_strv_builder_end(names);
}

GStrv case_inputs_names(const Case *subject)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	g_autoptr(GPtrArray) texts = read_scripts(subject);

	for (size_t i = 0; subject->requirements && subject->requirements[i]; i++) {
		g_autoptr(Requirement) requirement =
			requirement_parse(subject->requirements[i], NULL);

		if (requirement)
			g_strv_builder_add(names, requirement->name);
	}
	for (guint i = 0; i < texts->len; i++)
		add_imports(names, texts->pdata[i]);
	return g_strv_builder_end(names);
}
