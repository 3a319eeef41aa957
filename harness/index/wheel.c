#include "index/wheel.h"

#include "model/version.h"

#include <gnu/libc-version.h>
#include <sys/utsname.h>

void platform_detect(Platform *platform)
{
	struct utsname system = { 0 };

	uname(&system);
	platform->machine = g_strdup(system.machine);
	platform->glibc_minor = (int)version_release_part(gnu_get_libc_version(), 1);
}

void platform_clear(Platform *platform)
{
	g_clear_pointer(&platform->machine, g_free);
}

void distribution_free(Distribution *distribution)
{
	if (!distribution)
		return;
	g_free(distribution->version);
	g_free(distribution);
}

static gboolean platform_accepts(const Platform *platform, const char *tag)
{
	static const char *const ageless[] = { "linux_", "manylinux1_", "manylinux2010_",
					       "manylinux2014_" };
	static const char by_glibc[] = "manylinux_2_";

	if (strcmp(tag, "any") == 0)
		return TRUE;
	if (!g_str_has_suffix(tag, platform->machine))
		return FALSE;
	if (g_str_has_prefix(tag, by_glibc))
		return g_ascii_strtoll(tag + strlen(by_glibc), NULL, 10) <= platform->glibc_minor;
	for (size_t i = 0; i < G_N_ELEMENTS(ageless); i++) {
		if (g_str_has_prefix(tag, ageless[i]))
			return TRUE;
	}
	return FALSE;
}

static Minors minors_of_tag(const char *python, const char *abi)
{
	gboolean generic = g_str_has_prefix(python, "py3");

	if (!generic && !g_str_has_prefix(python, "cp3"))
		return 0;

	guint64 minor = g_ascii_strtoull(python + strlen("py3"), NULL, 10);
	gboolean free_threaded = g_str_has_suffix(abi, "t") && !g_str_has_prefix(abi, "abi3.");

	if (minor >= MINOR_LIMIT || free_threaded)
		return 0;
	if (generic || g_str_has_prefix(abi, "abi3"))
		return MINORS_ALL << minor;
	return (Minors)1 << minor;
}

/* `tags` are the wheel's last three fields, each a set that dots separate. */
static Minors minors_of_wheel(char *const *tags, const Platform *platform)
{
	g_auto(GStrv) pythons = g_strsplit(tags[0], ".", -1);
	g_auto(GStrv) platforms = g_strsplit(tags[2], ".", -1);
	gboolean accepted = FALSE;
	Minors minors = 0;

	for (size_t i = 0; platforms[i]; i++)
		accepted |= platform_accepts(platform, platforms[i]);
	for (size_t i = 0; accepted && pythons[i]; i++)
		minors |= minors_of_tag(pythons[i], tags[1]);
	return minors;
}

static gboolean is_named(const char *text, const char *name)
{
	g_autofree char *normalised = name_normalise(text);

	return strcmp(normalised, name) == 0;
}

static Distribution *distribution_new(const char *version, gboolean is_wheel, Minors minors)
{
	if (!version_is_valid(version))
		return NULL;

	Distribution *distribution = g_new(Distribution, 1);
	*distribution = (Distribution){ g_strdup(version), is_wheel, minors };
	return distribution;
}

static Distribution *parse_wheel(const char *stem, const char *name, const Platform *platform)
{
	g_auto(GStrv) fields = g_strsplit(stem, "-", -1);
	guint count = g_strv_length(fields);

	if ((count != 5 && count != 6) || !is_named(fields[0], name))
		return NULL;
	return distribution_new(fields[1], TRUE, minors_of_wheel(fields + count - 3, platform));
}

/* Old archives have dashes in both the name and the version. */
static Distribution *parse_source(const char *stem, const char *name, Minors minors)
{
	for (const char *dash = strchr(stem, '-'); dash; dash = strchr(dash + 1, '-')) {
		g_autofree char *start = g_strndup(stem, (gsize)(dash - stem));

		if (is_named(start, name))
			return distribution_new(dash + 1, FALSE, minors);
	}
	return NULL;
}

Distribution *distribution_parse(const char *filename, const char *name, const Platform *platform)
{
	static const char *const endings[] = { ".whl",     ".tar.gz", ".zip",
					       ".tar.bz2", ".tar.xz", ".tgz" };

	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
		if (!g_str_has_suffix(filename, endings[i]))
			continue;

		g_autofree char *stem = g_strndup(filename, strlen(filename) - strlen(endings[i]));
		if (i == 0)
			return parse_wheel(stem, name, platform);
		/* The later ones are releases too, but uv refuses their archives (PEP 625). */
		return parse_source(stem, name, i <= 2 ? MINORS_ALL : 0);
	}
	return NULL;
}

Minors minors_allowed_by(const char *specifier)
{
	Minors minors = 0;

	for (guint minor = 0; minor < MINOR_LIMIT; minor++) {
		g_autofree char *first = g_strdup_printf("3.%u.0", minor);
		g_autofree char *last = g_strdup_printf("3.%u.99", minor);

		if (specifier_allows(specifier, last) || specifier_allows(specifier, first))
			minors |= (Minors)1 << minor;
	}
	/* Installers ignore a specifier that they cannot read, and old releases have many. */
	return minors || specifier_allows(specifier, "2.7.18") ? minors : MINORS_ALL;
}

gboolean minors_contain(Minors minors, const char *python_version)
{
	guint64 minor = version_release_part(python_version, 1);

	return minor < MINOR_LIMIT && (minors >> minor & 1);
}
