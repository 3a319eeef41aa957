#include "index/pip_config.h"

#include "base/file.h"
#include "base/text_find.h"

static char *option_name(const char *text, size_t length)
{
	char *name = g_strdelimit(g_strstrip(g_ascii_strdown(text, (gssize)length)), "_", '-');

	if (g_str_has_prefix(name, "--"))
		memmove(name, name + 2, strlen(name + 2) + 1);
	return name;
}

/* Not GKeyFile: Python's dialect has continuation lines, and colons for equals signs. */
void pip_config_parse(GHashTable *options, const char *text, const char *section)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	g_autofree char *heading = g_strdup_printf("[%s]", section);
	g_autofree char *name = NULL;
	size_t name_indent = 0;
	gboolean inside = FALSE;

	for (size_t i = 0; lines[i]; i++) {
		size_t indent = strspn(lines[i], " \t");
		char *line = g_strstrip(lines[i]);
		size_t split = strcspn(line, "=:");

		if (*line == '\0' || *line == '#' || *line == ';')
			continue;
		if (name && indent > name_indent) {
			char *value =
				g_strjoin("\n", g_hash_table_lookup(options, name), line, NULL);

			g_hash_table_insert(options, g_strdup(name), g_strstrip(value));
			continue;
		}
		g_clear_pointer(&name, g_free);
		if (*line == '[') {
			inside = g_str_has_prefix(line, heading);
		} else if (inside && line[split]) {
			name = option_name(line, split);
			name_indent = indent;
			g_hash_table_insert(options, g_strdup(name),
					    g_strstrip(g_strdup(line + split + 1)));
		}
	}
}

static const char *lookup(const char *const *envp, const char *name, const char *fallback)
{
	const char *value = variable_value(envp, name);

	return value ? value : fallback;
}

/* Later files win. */
static GPtrArray *list_files(const char *const *envp)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	const char *chosen = lookup(envp, "PIP_CONFIG_FILE", NULL);
	const char *home = lookup(envp, "HOME", g_get_home_dir());
	const char *prefix = lookup(envp, "VIRTUAL_ENV", lookup(envp, "CONDA_PREFIX", NULL));
	g_auto(GStrv) shared = g_strsplit(lookup(envp, "XDG_CONFIG_DIRS", "/etc/xdg"), ":", -1);

	if (g_strcmp0(chosen, "/dev/null") == 0)
		return paths;
	for (size_t i = 0; shared[i]; i++)
		g_ptr_array_add(paths, g_build_filename(shared[i], "pip", "pip.conf", NULL));
	g_ptr_array_add(paths, g_strdup("/etc/pip.conf"));
	if (!chosen || !g_file_test(chosen, G_FILE_TEST_EXISTS)) {
		g_autofree char *usual = g_build_filename(home, ".config", NULL);
		const char *own = lookup(envp, "XDG_CONFIG_HOME", usual);

		g_ptr_array_add(paths, g_build_filename(home, ".pip", "pip.conf", NULL));
		g_ptr_array_add(paths, g_build_filename(own, "pip", "pip.conf", NULL));
	}
	if (prefix)
		g_ptr_array_add(paths, g_build_filename(prefix, "pip.conf", NULL));
	if (chosen)
		g_ptr_array_add(paths, g_strdup(chosen));
	return paths;
}

GHashTable *pip_config_load(const char *const *envp)
{
	static const char *const sections[] = { "global", "install" };
	GHashTable *options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GPtrArray) paths = list_files(envp);

	for (size_t s = 0; s < G_N_ELEMENTS(sections); s++) {
		for (guint i = 0; i < paths->len; i++) {
			g_autofree char *text = file_read_text(paths->pdata[i], NULL);

			if (text)
				pip_config_parse(options, text, sections[s]);
		}
	}
	for (size_t i = 0; envp[i]; i++) {
		if (!g_str_has_prefix(envp[i], "PIP_"))
			continue;

		const char *name = envp[i] + strlen("PIP_");
		size_t length = strcspn(name, "=");

		if (name[length] && name[length + 1])
			g_hash_table_insert(options, option_name(name, length),
					    g_strdup(name + length + 1));
	}
	return options;
}
