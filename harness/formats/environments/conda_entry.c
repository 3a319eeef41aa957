#include "formats/environments/conda_entry.h"

#include "formats/environments/conda_record.h"
#include "formats/environments/pypi_package.h"
#include "model/version.h"

#define SHA256_DIGITS 64
#define HEXADECIMAL "0123456789abcdef"

static const char *const pip_builds[] = { "pypi_0", "<pip>", "dev_0", "<develop>", NULL };
static const char *const archive_suffixes[] = { ".conda", ".tar.bz2" };

gboolean conda_entry_is_from_pip(const CondaEntry *entry)
{
	return g_strcmp0(entry->channel, "pypi") == 0 ||
	       (entry->build && g_strv_contains(pip_builds, entry->build));
}

gboolean conda_entry_add(Reading *reading, const CondaEntry *entry, GError **error)
{
	if (conda_entry_is_from_pip(entry))
		return reading_add(reading, pypi_package_new(entry->name, entry->version), error);

	g_autofree char *name = g_ascii_strdown(entry->name ? entry->name : "", -1);
	const char *version = entry->version ? entry->version : "";

	if (g_str_equal(name, "python")) {
		if (!reading_add_python(reading, version, error))
			return FALSE;
		/* "python=3.11" means any 3.11, which only the interpreter can say. */
		if (python_is_series(version))
			return TRUE;
	}

	Package *package = package_new(KIND_CONDA, name, version);

	package->build = g_strdup(entry->build);
	if (entry->sha256 && strspn(entry->sha256, HEXADECIMAL) == SHA256_DIGITS)
		package->hash = g_strdup_printf("sha256:%.*s", SHA256_DIGITS, entry->sha256);
	package->source = entry->channel ? conda_channel_source(entry->channel) : NULL;
	return reading_add(reading, package, error);
}

gboolean conda_entry_is_exact(const char *spec)
{
	/* "python=3" is no version of the interpreter. */
	return strpbrk(spec, "= ") && !strpbrk(spec, "<>~*,|[") && !strstr(spec, "!=") &&
	       !g_str_equal(spec, "python=3");
}

gboolean conda_entry_add_spec(Reading *reading, const char *spec, const char *channel,
			      GError **error)
{
	const char *separator = strstr(spec, "::");
	g_autofree char *own_channel =
		separator ? g_strndup(spec, (gsize)(separator - spec)) : NULL;
	g_autofree char *copy = g_strdup(separator ? separator + 2 : spec);
	char *rest = NULL;
	CondaEntry entry = { .channel = own_channel ? own_channel : channel };

	entry.name = strtok_r(copy, "= ", &rest);
	entry.version = entry.name ? strtok_r(NULL, "= ", &rest) : NULL;
	entry.build = entry.version ? strtok_r(NULL, "= ", &rest) : NULL;
	if (!conda_entry_is_exact(spec) || !entry.version ||
	    (entry.build && strtok_r(NULL, "= ", &rest)))
		return reading_refuse(reading, error,
				      "'%s' does not name one release; write NAME=VERSION=BUILD, "
				      "as `conda env export` does",
				      separator ? separator + 2 : spec);
	return conda_entry_add(reading, &entry, error);
}

/* Cuts the text at its last `separator`, and gives what followed; or NULL. */
static char *cut_last(char *text, char separator)
{
	char *found = text ? strrchr(text, separator) : NULL;

	if (!found)
		return NULL;
	*found = '\0';
	return found + 1;
}

static gboolean cut_archive_suffix(char *file)
{
	for (size_t i = 0; file && i < G_N_ELEMENTS(archive_suffixes); i++) {
		if (g_str_has_suffix(file, archive_suffixes[i])) {
			file[strlen(file) - strlen(archive_suffixes[i])] = '\0';
			return TRUE;
		}
	}
	return FALSE;
}

gboolean conda_entry_add_url(Reading *reading, const char *url, GError **error)
{
	g_autofree char *channel = g_strdup(url);
	const char *hash = cut_last(channel, '#');
	g_autofree char *file = g_uri_unescape_string(cut_last(channel, '/'), NULL);
	CondaEntry entry = { .name = file, .channel = channel, .sha256 = hash };

	if (hash && g_str_has_prefix(hash, "sha256:"))
		entry.sha256 += strlen("sha256:");
	if (cut_archive_suffix(file)) {
		entry.build = cut_last(file, '-');
		entry.version = cut_last(file, '-');
	}
	/* The line is not quoted, since its path may hold a token. */
	if (!entry.version)
		return reading_refuse(reading, error,
				      "this URL does not end in NAME-VERSION-BUILD.conda; fix or "
				      "remove the line");
	return conda_entry_add(reading, &entry, error);
}
