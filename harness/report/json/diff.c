#include "report/json/diff.h"

#include "base/json.h"

json_t *version_to_json(const Package *package)
{
	return json_text(package ? package->version : NULL);
}

static json_t *build_to_json(const Package *package)
{
	if (!package)
		return json_null();
	return json_pack("{s:s, s:o, s:o, s:o}", "origin", origin_name(package->origin), "source",
			 json_text(package->source), "build", json_text(package->build), "hash",
			 json_text(package->hash));
}

static gboolean needs_source(const Package *package)
{
	if (!package || package->kind != KIND_PYPI)
		return FALSE;

	g_autofree char *release = package_describe_release(package);

	return !*release || !g_str_equal(release, package->version);
}

void change_put_builds(json_t *json, const Change *change)
{
	json_object_set_new(json, "from_build", build_to_json(change->from));
	json_object_set_new(json, "to_build", build_to_json(change->to));
}

gboolean change_needs_sources(const Change *change)
{
	return needs_source(change->from) || needs_source(change->to);
}

json_t *change_to_json(const Change *change)
{
	const Package *subject = change_subject(change);
	json_t *json = json_object();

	json_object_set_new(json, "kind", json_text(kind_name(subject->kind)));
	json_object_set_new(json, "name", json_text(subject->name));
	json_object_set_new(json, "from", version_to_json(change->from));
	json_object_set_new(json, "to", version_to_json(change->to));
	if (change_is_rebuild(change) || change_needs_sources(change))
		change_put_builds(json, change);
	return json;
}

json_t *changes_to_json(const GPtrArray *changes)
{
	json_t *list = json_array();

	for (guint i = 0; i < changes->len; i++)
		json_array_append_new(list, change_to_json(changes->pdata[i]));
	return list;
}

static const char *const side_names[] = { [SIDE_FROM] = "from", [SIDE_TO] = "to" };

static json_t *list_notable(const GPtrArray *changes)
{
	json_t *list = json_array();

	for (Weight weight = 0; weight < WEIGHT_ORDINARY; weight++) {
		for (guint i = 0; i < changes->len; i++) {
			const Package *subject = change_subject(changes->pdata[i]);

			if (change_weight(changes->pdata[i]) == weight)
				json_array_append_new(list,
						      json_pack("{s:s, s:o, s:s}", "kind",
								kind_name(subject->kind), "name",
								json_text(subject->name), "why",
								weight_name(weight)));
		}
	}
	return list;
}

static json_t *list_conflicts(const GPtrArray *conflicts)
{
	json_t *list = json_array();

	for (guint i = 0; i < conflicts->len; i++) {
		const Conflict *conflict = conflicts->pdata[i];
		json_t *json = json_object();

		json_object_set_new(
			json, "in",
			json_text(conflict->on_both ? "both" : side_names[conflict->side]));
		json_object_set_new(json, "name", json_text(conflict->package->name));
		json_object_set_new(json, "version", json_text(conflict->package->version));
		json_object_set_new(json, "requires", json_text(conflict->requirement->name));
		json_object_set_new(json, "specifier", json_text(conflict->requirement->specifier));
		json_object_set_new(json, "found", version_to_json(conflict->found));
		json_array_append_new(list, json);
	}
	return list;
}

static json_t *list_not_compared(const Manifest *const *sides)
{
	json_t *list = json_array();

	for (PackageKind kind = 0; kind < KIND_COUNT; kind++) {
		if (sides[SIDE_FROM]->recorded[kind] != sides[SIDE_TO]->recorded[kind])
			json_array_append_new(list, json_text(kind_name(kind)));
	}
	return list;
}

static json_t *list_unchecked(const Comparison *comparison)
{
	json_t *list = json_array();

	for (int side = SIDE_FROM; side <= SIDE_TO; side++) {
		if (comparison->unchecked[side] > 0)
			json_array_append_new(list, json_text(side_names[side]));
	}
	return list;
}

static json_t *list_open_changes(const GPtrArray *changes)
{
	json_t *list = json_array();

	for (guint i = 0; i < changes->len; i++) {
		const OpenChange *change = changes->pdata[i];

		json_array_append_new(list, json_pack("{s:s, s:o, s:o, s:o}", "kind",
						      kind_name(change->kind), "name",
						      json_text(change->name), "from",
						      json_text(change->sides[SIDE_FROM]), "to",
						      json_text(change->sides[SIDE_TO])));
	}
	return list;
}

static json_t *list_pastes(const Comparison *comparison)
{
	json_t *list = json_array();

	for (int side = SIDE_FROM; side <= SIDE_TO; side++) {
		if (comparison->sides[side]->paste)
			json_array_append_new(list, json_text(side_names[side]));
	}
	return list;
}

/* Consumes the list. */
static void put_if_any(json_t *json, const char *key, json_t *list)
{
	if (json_array_size(list) > 0)
		json_object_set(json, key, list);
	json_decref(list);
}

json_t *diff_to_json(const Comparison *comparison)
{
	const GPtrArray *changes = comparison->changes;
	json_t *json = json_pack("{s:o}", "changes", changes_to_json(changes));

	put_if_any(json, "notable", list_notable(changes));
	put_if_any(json, "unpinned", list_open_changes(comparison->open_changes));
	put_if_any(json, "pastes", list_pastes(comparison));
	put_if_any(json, "broken_requirements", list_conflicts(comparison->conflicts));
	put_if_any(json, "not_compared", list_not_compared(comparison->sides));
	if (changes->len > 0 || comparison->asked)
		put_if_any(json, "requirements_unknown", list_unchecked(comparison));
	return json;
}
