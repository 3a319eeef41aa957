#include "resolve/pip/pin.h"

#include "base/error.h"
#include "base/json.h"
#include "capture/disk.h"
#include "capture/distribution.h"
#include "model/requirement.h"
#include "model/version.h"
#include "tools/interpreter.h"

static gboolean has_local_variant(const Listing *listing, const ListedRelease *release)
{
	g_autofree char *start = g_strconcat(release->version, "+", NULL);

	for (guint i = 0; i < listing->releases->len; i++) {
		const ListedRelease *other = listing->releases->pdata[i];

		if (g_str_has_prefix(other->version, start))
			return TRUE;
	}
	return FALSE;
}

char *pin_requirement(Index *index, const Package *pin)
{
	const ListedRelease *release = index_release(index, pin);

	/* "==1.0" would also select 1.0+cpu. */
	if (release && has_local_variant(index_known_listing(index, pin->name), release))
		return g_strconcat(pin->name, "===", release->version, NULL);
	return package_pin(pin);
}

char *pins_requirements(Index *index, const GPtrArray *pins)
{
	GString *lines = g_string_new(NULL);

	for (guint i = 0; i < pins->len; i++) {
		g_autofree char *requirement = pin_requirement(index, pins->pdata[i]);

		g_string_append_printf(lines, "%s\n", requirement);
	}
	return g_string_free(lines, FALSE);
}

gboolean pin_has_only_source(Index *index, const Package *pin, const char *python)
{
	const ListedRelease *release = index_release(index, pin);

	return release && !minors_contain(release->wheel_minors, python) &&
	       minors_contain(release->source_minors, python);
}

/* uv heeds no upper limit on Python, so any source archive will do. */
static gboolean is_built_by_choice(Index *index, const Package *pin, const char *python)
{
	const ListedRelease *release = index_release(index, pin);

	return package_may_be_built(pin) && release && release->source_minors &&
	       !minors_contain(release->wheel_minors, python);
}

gboolean pin_needs_build(Index *index, const Package *pin, const char *python)
{
	const ListedRelease *release = index_release(index, pin);

	/* A checkout has been made into a wheel by the time uv sees it. */
	if (pin->source)
		return pin->origin != ORIGIN_EDITABLE &&
		       !g_regex_match_simple("\\.whl([#?]|$)", pin->source, 0, 0);
	return (release && !release->has_wheel) || is_built_by_choice(index, pin, python);
}

GPtrArray *pins_to_build(Index *index, const GPtrArray *pins, const char *python)
{
	GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (!pin->source && pin_needs_build(index, pin, python))
			g_ptr_array_add(sources, package_ref(pin));
	}
	return sources;
}

static char *describe_minors(Minors minors)
{
	int lowest = g_bit_nth_lsf(minors >> OLDEST_MINOR << OLDEST_MINOR, -1);
	int highest = g_bit_nth_msf(minors, -1);

	if (lowest < 0)
		return g_strdup("");
	if (highest == MINOR_LIMIT - 1)
		return g_strdup_printf(" (it needs 3.%d or later)", lowest);
	if (lowest == highest)
		return g_strdup_printf(" (it needs 3.%d)", lowest);
	return g_strdup_printf(" (it needs 3.%d to 3.%d)", lowest, highest);
}

gboolean pin_check(Index *index, const Package *pin, const char *python, GError **error)
{
	const ListedRelease *release = index_release(index, pin);

	if (pin->source || (release && listed_release_fits(release, python)) ||
	    is_built_by_choice(index, pin, python))
		return TRUE;
	if (!release)
		return error_unavailable(error, "the index has no %s %s", pin->name, pin->version);

	g_autofree char *others = describe_minors(release->has_wheel ? release->wheel_minors
								     : release->source_minors);
	return error_unavailable(error, "%s %s has no wheel for Python 3.%u on this machine%s",
				 pin->name, pin->version, (guint)version_release_part(python, 1),
				 others);
}

gboolean pins_check(Index *index, const GPtrArray *pins, const char *python, GError **error)
{
	if (!index_look_up(index, pins, error))
		return FALSE;
	for (guint i = 0; i < pins->len; i++) {
		if (!pin_check(index, pins->pdata[i], python, error))
			return FALSE;
	}
	return TRUE;
}

void pins_limit_builds(Index *index, const GPtrArray *pins, const char *python,
		       GStrvBuilder *arguments)
{
	g_strv_builder_add_many(arguments, "--only-binary", ":all:", NULL);
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (pin_needs_build(index, pin, python))
			g_strv_builder_add_many(arguments, "--no-binary", pin->name, NULL);
	}
}

void pins_limit_own_builds(Index *index, const GPtrArray *pins, const char *python,
			   GStrvBuilder *arguments)
{
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		gboolean is_built = pin_needs_build(index, pin, python);

		g_strv_builder_add_many(arguments, is_built ? "--no-binary" : "--only-binary",
					pin->name, NULL);
	}
}

/* uv forgives a slip such as "(>=3.)" in a wheel, but not in its settings. */
static char *mend_requirement(const char *text)
{
	g_autoptr(Requirement) valid = requirement_parse(text, NULL);
	g_autofree char *name = g_strndup(text, strcspn(text, "(<>=!~;"));
	g_autofree char *unlimited = g_strconcat(name, strchr(text, ';'), NULL);
	g_autoptr(Requirement) mended = requirement_parse(unlimited, NULL);

	if (valid)
		return g_strdup(text);
	return mended ? g_steal_pointer(&unlimited) : NULL;
}

/* A list of strings is written alike in JSON and in TOML. */
static void declare_list(GString *settings, const char *key, char **values)
{
	g_autoptr(json_t) list = json_from_strv((const char *const *)values);
	g_autofree char *text = json_to_text(list, JSON_COMPACT);

	g_string_append_printf(settings, "%s = %s\n", key, text);
}

void pin_declare_metadata(GString *settings, const Package *pin, const char *metadata)
{
	g_autofree char *headers = distribution_cut_description(g_strdup(metadata));
	g_auto(GStrv) declared = text_fields(headers, "Requires-Dist", ':');
	g_auto(GStrv) extras = text_fields(headers, "Provides-Extra", ':');
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	for (char **text = declared; *text; text++) {
		g_autofree char *requirement = mend_requirement(*text);

		if (requirement)
			g_strv_builder_add(builder, requirement);
	}

	g_auto(GStrv) requirements = g_strv_builder_end(builder);
	g_string_append_printf(settings, "[[dependency-metadata]]\nname = '%s'\nversion = '%s'\n",
			       pin->name, pin->version);
	declare_list(settings, "requires-dist", requirements);
	declare_list(settings, "provides-extra", extras);
}

static void add_requirements(GString *metadata, const GPtrArray *requirements,
			     gboolean with_markers)
{
	for (guint i = 0; requirements && i < requirements->len; i++) {
		const Requirement *each = requirements->pdata[i];
		g_autofree char *extras = g_strjoinv(",", each->extras);
		const char *marker = with_markers ? each->marker : NULL;

		g_string_append_printf(metadata, "Requires-Dist: %s[%s]%s%s%s%s%s\n", each->name,
				       extras, each->specifier, each->url ? " @ " : "",
				       each->url ? each->url : "", marker ? " ; " : "",
				       marker ? marker : "");
	}
}

void pin_declare_described(GString *settings, const Package *pin)
{
	g_autoptr(GString) metadata = g_string_new(NULL);

	add_requirements(metadata, pin->dependencies, FALSE);
	add_requirements(metadata, pin->optional, TRUE);
	pin_declare_metadata(settings, pin, metadata->str);
}
