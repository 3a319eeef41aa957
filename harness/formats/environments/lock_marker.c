#include "formats/environments/lock_marker.h"

#include "model/version.h"

#define NAME "[\"']([\\w.-]{1,200})[\"']"
/* PEP 751's form, and that of uv and Poetry. */
#define MEMBERSHIP NAME " *+(not ++)?in ++(extras|dependency_groups)\\b"
#define EQUALITY "\\bextra *+(?:==|(!=)) *+" NAME
#define ALWAYS "os_name == 'posix'"
#define NEVER "os_name != 'posix'"

LockMarkers lock_markers_new(void)
{
	return (LockMarkers){
		.question = g_regex_new(MEMBERSHIP "|" EQUALITY, G_REGEX_RAW, 0, NULL),
		.extras = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
}

void lock_markers_clear(LockMarkers *markers)
{
	g_regex_unref(markers->question);
	g_hash_table_unref(markers->extras);
	g_hash_table_unref(markers->groups);
}

gboolean lock_markers_choose(GHashTable *set, const char *name)
{
	return g_hash_table_add(set, name_normalise(name));
}

static gboolean answer(const GMatchInfo *match, GString *out, void *data)
{
	const LockMarkers *markers = data;
	g_autofree char *set = g_match_info_fetch(match, 3);
	g_autofree char *name = g_match_info_fetch(match, *set ? 1 : 5);
	g_autofree char *negation = g_match_info_fetch(match, *set ? 2 : 4);
	g_autofree char *normal = name_normalise(name);
	GHashTable *chosen =
		g_str_equal(set, "dependency_groups") ? markers->groups : markers->extras;

	g_string_append(out, g_hash_table_contains(chosen, normal) == !*negation ? ALWAYS : NEVER);
	return FALSE;
}

gboolean lock_markers_judge(const LockMarkers *markers, Reading *reading, const char *package,
			    const char *marker, gboolean *holds, GError **error)
{
	g_autofree char *plain = marker ? g_regex_replace_eval(markers->question, marker, -1, 0, 0,
							       answer, (void *)markers, NULL)
					: NULL;

	return reading_judge(reading, package, plain, holds, error);
}

gboolean lock_markers_admit(const LockMarkers *markers, Reading *reading, const char *package,
			    const char *marker, gboolean *holds, GError **error)
{
	if (!lock_markers_judge(markers, reading, package, marker, holds, error))
		return FALSE;
	if (!*holds)
		reading_note(reading, "left out %s, which is only for %s", package, marker);
	return TRUE;
}
