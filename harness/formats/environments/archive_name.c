#include "formats/environments/archive_name.h"

#include "formats/environments/pin.h"
#include "model/version.h"

static const char *const source_suffixes[] = { ".tar.gz", ".tar.bz2", ".tar.xz", ".tgz", ".zip" };

/* "NAME-VERSION", with its dash replaced by a NUL. Gives the version, or NULL. */
static char *split_file_name(char *file)
{
	char *dash = NULL;

	if (g_str_has_suffix(file, ".whl")) {
		dash = strchr(file, '-');
		if (dash)
			dash[1 + strcspn(dash + 1, "-")] = '\0';
	}
	for (size_t i = 0; !dash && i < G_N_ELEMENTS(source_suffixes); i++) {
		if (g_str_has_suffix(file, source_suffixes[i])) {
			file[strlen(file) - strlen(source_suffixes[i])] = '\0';
			dash = strrchr(file, '-');
		}
	}
	if (!dash)
		return NULL;
	*dash = '\0';
	if (!name_is_valid(file) || !pin_version_is_valid(dash + 1) || !version_is_valid(dash + 1))
		return NULL;
	return dash + 1;
}

static char *file_name(const char *url)
{
	g_autofree char *path = g_strndup(url, strcspn(url, "?#"));
	const char *slash = strrchr(path, '/');
	char *name = g_uri_unescape_string(slash ? slash + 1 : path, NULL);

	return name ? name : g_strdup("");
}

char *archive_package_name(const char *url)
{
	const char *fragment = strchr(url, '#');
	const char *egg = fragment ? strstr(fragment, "egg=") : NULL;

	if (egg) {
		const char *start = egg + strlen("egg=");
		g_autofree char *name = g_strndup(start, strcspn(start, "&[="));

		return name_is_valid(name) ? name_normalise(name) : NULL;
	}

	g_autofree char *file = file_name(url);
	return split_file_name(file) ? name_normalise(file) : NULL;
}

char *archive_version(const char *url, const char *name)
{
	g_autofree char *file = file_name(url);
	const char *version = split_file_name(file);
	g_autofree char *normal = name_normalise(file);

	return g_str_equal(normal, name) ? g_strdup(version) : NULL;
}
