#include "model/label.h"

#include "model/version.h"

#define DAY "20\\d\\d[01]\\d[0-3]\\d+"
/* The count is as in `git describe`. */
#define SERIAL "(?:\\bd|(?<!\\d))" DAY "|(?<=\\+)\\d{1,6}\\b"
#define COMMIT "git\\.?[0-9a-f]{4,}\\b|\\b(?!gcc\\d\\d?\\b)g[0-9a-f]{2,}\\b|\\b[0-9a-f]{7,40}\\b"
#define STAMP "(?:(" SERIAL ")(?![0-9a-f])|" COMMIT ")"

const char *label_of(const char *version)
{
	return version + strcspn(version, "+");
}

int labels_compare_without(const char *a, const char *b)
{
	g_autofree char *public_a = version_public(a);
	g_autofree char *public_b = version_public(b);

	return version_compare(public_a, public_b);
}

gboolean labels_differ_alone(const char *a, const char *b)
{
	return labels_compare_without(a, b) == 0 && version_compare(a, b) != 0;
}

char *label_variant(const char *version)
{
	const char *label = label_of(version);

	if (!*label)
		return g_strdup("");

	g_autoptr(GRegex) stamps = g_regex_new(STAMP "(?:\\." STAMP ")*", G_REGEX_RAW, 0, NULL);
	return g_regex_replace_literal(stamps, label, -1, 0, "#", 0, NULL);
}

char *label_serial(const char *version)
{
	const char *label = label_of(version);

	if (!strpbrk(label, G_CSET_DIGITS))
		return g_strdup("");

	g_autoptr(GRegex) stamp = g_regex_new(STAMP, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	GString *serial = g_string_new(NULL);

	for (g_regex_match(stamp, label, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *number = g_match_info_fetch(match, 1);

		if (number && *number)
			g_string_append_printf(serial, "%s.", number);
	}
	return g_string_free(serial, FALSE);
}

gboolean label_marks_nightly(const char *version)
{
	return g_regex_match_simple(STAMP "|nightly|\\bdev|\\bgit", label_of(version), G_REGEX_RAW,
				    0);
}
