#include "formats/environments/pin.h"

#include "base/redact.h"
#include "model/version.h"

#define ALPHANUMERIC G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS

static gboolean consists_of(const char *text, const char *characters)
{
	return *text && text[strspn(text, characters)] == '\0';
}

gboolean pin_version_is_valid(const char *version)
{
	return g_ascii_isalnum(*version) && consists_of(version, ALPHANUMERIC "._+!-");
}

gboolean pin_python_is_valid(const char *version)
{
	return pin_version_is_valid(version) && version_is_valid(version) &&
	       g_ascii_isdigit(version[0]) && version[1] == '.' && g_ascii_isdigit(version[2]);
}

gboolean pin_python_is_allowed(const char *specifier, const char *version)
{
	g_autofree char *last = g_strconcat(version, ".99", NULL);

	return specifier_allows(specifier, version) ||
	       (python_is_series(version) && specifier_allows(specifier, last));
}

gboolean pin_word_is_valid(const char *word)
{
	for (const char *c = word; *c; c++) {
		if (!g_ascii_isgraph(*c))
			return FALSE;
	}
	return *word && *word != '-';
}

gboolean pin_has_valid_version(const Package *package)
{
	if (!package->version)
		return FALSE;
	if (!*package->version)
		return package->origin != ORIGIN_INDEX;
	if (package->kind == KIND_PYTHON)
		return pin_python_is_valid(package->version);
	return package->kind == KIND_PYPI ? pin_version_is_valid(package->version)
					  : pin_word_is_valid(package->version);
}

gboolean pin_source_is_valid(const char *url)
{
	if (!g_uri_peek_scheme(url) || strstr(url, "${") || g_str_has_suffix(url, ";"))
		return FALSE;
	for (const char *c = url; *c; c++) {
		if (!g_ascii_isgraph(*c) || *c == '\\')
			return FALSE;
	}
	return TRUE;
}

gboolean pin_hash_is_valid(const char *hash)
{
	size_t length = strspn(hash, ALPHANUMERIC);

	return length > 0 && hash[length] == ':' && consists_of(hash + length + 1, ALPHANUMERIC);
}

static PackageOrigin origin_of(const char *url)
{
	const char *scheme = g_uri_peek_scheme(url);

	if (!scheme || g_str_equal(scheme, "file") || g_str_has_suffix(scheme, "+file"))
		return ORIGIN_LOCAL;
	return strchr(scheme, '+') || g_str_equal(scheme, "git") ? ORIGIN_VCS : ORIGIN_URL;
}

/* Keeps what tells the installer where to look, such as "subdirectory=". */
static void append_fragment(GString *source, const char *fragment, Package *package)
{
	g_auto(GStrv) parts = g_strsplit(fragment, "&", -1);
	char separator = '#';

	for (size_t i = 0; parts[i]; i++) {
		if (g_str_has_prefix(parts[i], "sha256=")) {
			if (!package->hash && pin_hash_is_valid(g_strdelimit(parts[i], "=", ':')))
				package->hash = g_ascii_strdown(parts[i], -1);
		} else if (*parts[i] && !g_str_has_prefix(parts[i], "egg=")) {
			g_string_append_printf(source, "%c%s", separator, parts[i]);
			separator = '&';
		}
	}
}

void pin_set_source(Package *package, const char *url)
{
	g_autofree char *public = redact_urls(url);
	g_autofree char *escaped = g_uri_escape_string(
		public,
		G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS
		"%{}",
		FALSE);
	size_t length = strcspn(escaped, "#");
	GString *source = g_string_new_len(escaped, (gssize)length);

	if (escaped[length])
		append_fragment(source, escaped + length + 1, package);
	g_free(package->source);
	package->source = g_string_free(source, FALSE);
	package->origin = origin_of(package->source);
}
