#include "formats/environments/readers.h"

#include "formats/environments/pypi_package.h"
#include "formats/environments/rows.h"

typedef struct {
	gboolean verbose; /* every package then has a folder, and an editable one has two */
} Table;

/* Without its heading too, as `pip list | grep jax` leaves it, and as pip 9 wrote it. */
gboolean pip_list_recognise(const char *text)
{
	return rows_any(text, "^Package +Version\\b") ||
	       rows_first(text, "^\\w[\\w.-]* +(?:\\d\\S*(?:$| +/)|\\(\\d)");
}

static gboolean is_folder(const char *word)
{
	return *word == '/' || (g_ascii_isalpha(*word) && g_str_has_prefix(word + 1, ":\\"));
}

/* The folder of an editable install, which may hold spaces; or NULL. */
static char *find_checkout(const Table *table, char **words)
{
	while (*words && !is_folder(*words))
		words++;
	if (!*words)
		return NULL;

	g_autoptr(GString) folder = g_string_new(*words++);
	while (*words && !is_folder(*words))
		g_string_append_printf(folder, " %s", *words++);
	if (!*words && (table->verbose || strstr(folder->str, "-packages")))
		return NULL;
	return g_strdup(folder->str);
}

static gboolean add_package(Reading *reading, const char *name, const char *version,
			    const char *checkout, GError **error)
{
	Package *package = pypi_package_new(name, version);

	if (checkout) {
		pypi_package_locate(package, *checkout == '/' ? checkout : ".", NULL);
		pypi_package_set_editable(package, TRUE);
	}
	return reading_add(reading, package, error);
}

static gboolean read_row(Reading *reading, char **words, void *data, GError **error)
{
	Table *table = data;

	if (words[1] && g_ascii_strcasecmp(words[0], "Package") == 0 &&
	    g_ascii_strcasecmp(words[1], "Version") == 0) {
		table->verbose = g_strv_contains((const char *const *)words, "Installer");
		return TRUE;
	}

	gboolean bracketed = words[1] && *words[1] == '(';
	const char *start = words[1] ? words[1] + bracketed : "";
	if (!g_ascii_isdigit(*start))
		return rows_refuse(reading, words, "a name and a version", error);

	g_autofree char *version = g_strndup(start, strcspn(start, ",)"));
	g_autofree char *checkout = find_checkout(table, words + 2);

	if (checkout && bracketed && g_str_has_suffix(checkout, ")"))
		checkout[strlen(checkout) - 1] = '\0';
	return add_package(reading, words[0], version, checkout, error);
}

gboolean pip_list_read(Reading *reading, const char *text, GError **error)
{
	return rows_read(reading, text, read_row, &(Table){ 0 }, error);
}

gboolean pip_list_recognise_json(json_t *root)
{
	return json_is_array(root);
}

gboolean pip_list_read_json(Reading *reading, json_t *root, GError **error)
{
	size_t i;
	json_t *entry;

	json_array_foreach (root, i, entry) {
		reading->entry = entry;
		if (!add_package(reading, json_get_text(entry, "name"),
				 json_get_text(entry, "version"),
				 json_get_text(entry, "editable_project_location"), error))
			return FALSE;
	}
	return TRUE;
}
