#include "formats/environments/conda_range.h"

#include "base/text_find.h"
#include "formats/environments/conda_record.h"
#include "formats/environments/rows.h"

#define SPEC_LIMIT 1000
#define CLAUSE "(?:[<>]=?|==?|[!~]=)?[\\d*][\\w.*+!]*+"
#define RANGE CLAUSE "(?:[,|]" CLAUSE ")*+"
#define SPEC "^(?:(\\S+)::)?([a-z0-9_][\\w.+-]*+)(?: *(" RANGE ")(?:[ =]([\\w.*+]+))?)?\\z"
#define LOOSE_SPACE "(?<=[<>=,|]) ++| ++(?=[,|])"

/* "=1.26" is a series, unless a build follows. */
static char *write_specifier(const char *range, const char *build)
{
	gboolean is_series = *range == '=' && range[1] != '=' && !strpbrk(range, ",|");
	gboolean has_star = g_str_has_suffix(range, "*");

	if (is_series || (has_star && !strpbrk(range, ",|")))
		range += strspn(range, "=");
	if (*build)
		return g_strconcat(range, " ", build, NULL);
	return g_strconcat(range, is_series && !has_star ? ".*" : "", NULL);
}

static char *fetch(const GMatchInfo *match, int group)
{
	char *text = g_match_info_fetch(match, group);

	return text ? text : g_strdup("");
}

Requirement *conda_range_parse(const char *spec, const char *channel)
{
	if (strlen(spec) > SPEC_LIMIT)
		return NULL;

	g_autoptr(GRegex) form = rows_regex(SPEC);
	g_autofree char *tight = text_replace(LOOSE_SPACE, spec, "");
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(form, tight, 0, &match))
		return NULL;

	g_autofree char *own_channel = fetch(match, 1);
	g_autofree char *name = fetch(match, 2);
	g_autofree char *range = fetch(match, 3);
	g_autofree char *build = fetch(match, 4);
	Requirement *requirement = g_new0(Requirement, 1);

	if (*own_channel)
		channel = own_channel;
	requirement->conda = TRUE;
	requirement->name = g_ascii_strdown(name, -1);
	requirement->extras = g_new0(char *, 1);
	requirement->specifier = write_specifier(range, build);
	requirement->channel = channel ? conda_channel_source(channel) : NULL;
	return requirement;
}
