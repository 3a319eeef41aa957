#include "report/json/sequels.h"

typedef enum {
	FIELD_TEXT,
	FIELD_FLAG,
	FIELD_COUNT,
	FIELD_LIST,
} FieldType;

/* Each table ends with a NULL key. */
typedef struct {
	const char *key;
	FieldType type;
	glong offset;
} Field;

#define OF_UPSTREAM(member, type)                                \
	{                                                        \
#member, type, G_STRUCT_OFFSET(Upstream, member) \
	}
#define OF_REDUCTION(member, type)                                \
	{                                                         \
#member, type, G_STRUCT_OFFSET(Reduction, member) \
	}

static const Field upstream_fields[] = {
	OF_UPSTREAM(name, FIELD_TEXT),
	OF_UPSTREAM(from, FIELD_TEXT),
	OF_UPSTREAM(to, FIELD_TEXT),
	OF_UPSTREAM(cause, FIELD_COUNT),
	OF_UPSTREAM(commit, FIELD_TEXT),
	OF_UPSTREAM(subject, FIELD_TEXT),
	OF_UPSTREAM(reason, FIELD_TEXT),
	OF_UPSTREAM(cleared_by, FIELD_TEXT),
	OF_UPSTREAM(runs, FIELD_COUNT),
	OF_UPSTREAM(runs_for_lines, FIELD_COUNT),
	OF_UPSTREAM(cut_short, FIELD_FLAG),
	OF_UPSTREAM(commit_link, FIELD_TEXT),
	OF_UPSTREAM(pull_request_link, FIELD_TEXT),
	OF_UPSTREAM(comparison_link, FIELD_TEXT),
	OF_UPSTREAM(hunks, FIELD_COUNT),
	OF_UPSTREAM(fewest, FIELD_FLAG),
	OF_UPSTREAM(taken_back, FIELD_FLAG),
	{ 0 },
};

static const Field reduction_fields[] = {
	OF_REDUCTION(folder, FIELD_TEXT),       OF_REDUCTION(cause, FIELD_COUNT),
	OF_REDUCTION(runs, FIELD_COUNT),        OF_REDUCTION(lines_before, FIELD_COUNT),
	OF_REDUCTION(lines_after, FIELD_COUNT), OF_REDUCTION(cut_short, FIELD_FLAG),
	OF_REDUCTION(script, FIELD_TEXT),       OF_REDUCTION(twin, FIELD_TEXT),
	OF_REDUCTION(log, FIELD_TEXT),          OF_REDUCTION(files, FIELD_LIST),
	OF_REDUCTION(packages, FIELD_LIST),     { 0 },
};

static json_t *field_to_json(const Field *field, const void *record)
{
	switch (field->type) {
	case FIELD_TEXT:
		return json_text(G_STRUCT_MEMBER(char *, record, field->offset));
	case FIELD_FLAG:
		return json_boolean(G_STRUCT_MEMBER(gboolean, record, field->offset));
	case FIELD_COUNT:
		return json_integer(G_STRUCT_MEMBER(guint, record, field->offset));
	case FIELD_LIST:
		break;
	}
	return json_from_strv(G_STRUCT_MEMBER(const char *const *, record, field->offset));
}

static json_t *fields_to_json(const Field *fields, const void *record)
{
	json_t *json = json_object();

	for (; fields->key; fields++)
		json_object_set_new(json, fields->key, field_to_json(fields, record));
	return json;
}

static void read_fields(const Field *fields, void *record, const json_t *json)
{
	for (; fields->key; fields++) {
		const json_t *value = json_object_get(json, fields->key);
		void *member = G_STRUCT_MEMBER_P(record, fields->offset);

		if (fields->type == FIELD_TEXT)
			*(char **)member = g_strdup(json_string_value(value));
		else if (fields->type == FIELD_FLAG)
			*(gboolean *)member = json_is_true(value);
		else if (fields->type == FIELD_COUNT)
			*(guint *)member = (guint)json_integer_value(value);
		else
			*(GStrv *)member = json_to_strv(value);
	}
}

json_t *upstream_to_json(const Upstream *upstream)
{
	if (!upstream)
		return json_null();

	json_t *json = fields_to_json(upstream_fields, upstream);
	json_t *lines = json_array();

	for (guint i = 0; i < upstream->lines->len; i++) {
		const UpstreamLines *each = upstream->lines->pdata[i];

		json_array_append_new(lines,
				      json_pack("{s:o, s:o, s:o}", "file", json_text(each->file),
						"function", json_text(each->function), "diff",
						json_text(each->diff)));
	}
	json_object_set_new(json, "state", json_string(upstream_state_name(upstream->state)));
	json_object_set_new(json, "candidates", json_from_texts(upstream->candidates));
	json_object_set_new(json, "lines", lines);
	return json;
}

Upstream *upstream_from_json(const json_t *json)
{
	const json_t *lines = json_object_get(json, "lines");
	g_auto(GStrv) candidates = json_to_strv(json_object_get(json, "candidates"));
	g_autoptr(Upstream) upstream = upstream_new();

	read_fields(upstream_fields, upstream, json);
	for (UpstreamState state = UPSTREAM_COMMIT; state < UPSTREAM_UNAVAILABLE; state++) {
		if (g_strcmp0(json_get_text(json, "state"), upstream_state_name(state)) == 0)
			upstream->state = state;
	}
	for (char **id = candidates; *id; id++)
		g_ptr_array_add(upstream->candidates, g_strdup(*id));
	for (size_t i = 0; i < json_array_size(lines); i++) {
		const json_t *each = json_array_get(lines, i);

		if (json_get_text(each, "file") && json_get_text(each, "diff"))
			upstream_add_lines(upstream, json_get_text(each, "file"),
					   json_get_text(each, "function"),
					   json_get_text(each, "diff"));
	}
	return upstream->name ? g_steal_pointer(&upstream) : NULL;
}

json_t *upstreams_to_json(const GPtrArray *upstreams)
{
	json_t *list = json_array();

	for (guint i = 0; i < upstreams->len; i++)
		json_array_append_new(list, upstream_to_json(upstreams->pdata[i]));
	return list;
}

json_t *reduction_to_json(const Reduction *reduction)
{
	return reduction ? fields_to_json(reduction_fields, reduction) : json_null();
}

Reduction *reduction_from_json(const json_t *json)
{
	g_autoptr(Reduction) reduction = reduction_new();

	read_fields(reduction_fields, reduction, json);
	return reduction->folder && reduction->script ? g_steal_pointer(&reduction) : NULL;
}
