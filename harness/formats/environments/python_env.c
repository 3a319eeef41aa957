#include "formats/environments/readers.h"

#include "formats/environments/rows.h"
#include "formats/environments/yaml_file.h"

gboolean python_env_recognise(const char *text)
{
	return rows_any(text, "^python *: *[\"']?\\d") && rows_any(text, "^build_dependencies *:");
}

gboolean python_env_read(Reading *reading, const char *text, GError **error)
{
	static const char *const sections[] = { "build_dependencies", "dependencies" };
	g_auto(YamlFile) file = { 0 };
	g_autoptr(GString) lines = g_string_new(NULL);

	if (!yaml_file_load(&file, reading, text, error))
		return FALSE;

	const char *python = yaml_file_get_text(&file, file.root, "python");
	if (!reading_add_python(reading, python ? python : "", error))
		return FALSE;
	for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
		const yaml_node_t *list = yaml_file_get(&file, file.root, sections[i]);

		if (!yaml_file_copy_requirements(&file, list, lines, error))
			return FALSE;
	}
	return freeze_read_section(reading, lines->str, error);
}
