#include "formats/records/bisect_request.h"

#include "base/json.h"
#include "base/redact.h"
#include "base/secrets.h"

typedef enum {
	FIELD_TEXT,
	FIELD_FLAG,
	FIELD_COUNT,
	FIELD_REAL,
	FIELD_LIST,
} FieldType;

#define AT(member) offsetof(BisectRequest, member)

/* The name is the key in JSON. For all but the last three it is also the name of the option. */
static const struct field {
	const char *name;
	FieldType type;
	size_t offset;
} fields[] = {
	{ "good", FIELD_TEXT, AT(good) },
	{ "bad", FIELD_TEXT, AT(bad) },
	{ "broken", FIELD_TEXT, AT(broken) },
	{ "fixed", FIELD_TEXT, AT(fixed) },
	{ "good-python", FIELD_TEXT, AT(good_python) },
	{ "bad-python", FIELD_TEXT, AT(bad_python) },
	{ "index-url", FIELD_TEXT, AT(index.index_url) },
	{ "extra-index-url", FIELD_LIST, AT(index.extra_index_urls) },
	{ "find-links", FIELD_LIST, AT(index.find_links) },
	{ "python", FIELD_TEXT, AT(python) },
	{ "with", FIELD_LIST, AT(requirements) },
	{ "extra", FIELD_LIST, AT(lock.extra) },
	{ "all-extras", FIELD_FLAG, AT(lock.all_extras) },
	{ "group", FIELD_LIST, AT(lock.group) },
	{ "only-group", FIELD_LIST, AT(lock.only_group) },
	{ "no-group", FIELD_LIST, AT(lock.no_group) },
	{ "all-groups", FIELD_FLAG, AT(lock.all_groups) },
	{ "no-default-groups", FIELD_FLAG, AT(lock.no_default_groups) },
	{ "no-dev", FIELD_FLAG, AT(lock.no_dev) },
	{ "timeout", FIELD_REAL, AT(timeout) },
	{ "jobs", FIELD_COUNT, AT(jobs) },
	{ "no-isolation", FIELD_FLAG, AT(without_isolation) },
	{ "share", FIELD_LIST, AT(shared) },
	{ "twin", FIELD_FLAG, AT(twin) },
	{ "target", FIELD_TEXT, AT(target) },
	{ "pattern", FIELD_TEXT, AT(pattern) },
	{ "slower", FIELD_REAL, AT(slower) },
	{ "memory", FIELD_REAL, AT(memory) },
	{ "compare", FIELD_LIST, AT(compared) },
	{ "rtol", FIELD_TEXT, AT(rtol) },
	{ "atol", FIELD_TEXT, AT(atol) },
	{ "junit-file", FIELD_TEXT, AT(junit_file) },
	{ "find-fix", FIELD_FLAG, AT(find_fix) },
	{ "stages", FIELD_FLAG, AT(map_stages) },
	{ "pre", FIELD_FLAG, AT(prereleases) },
	{ "whole", FIELD_FLAG, AT(whole) },
	{ "max-runs", FIELD_COUNT, AT(max_runs) },
	{ "format", FIELD_TEXT, AT(format) },
	{ "executor-options", FIELD_LIST, AT(executor) },
	{ "case", FIELD_TEXT, AT(subject) },
	{ "command", FIELD_LIST, AT(command) },
};

#define OPTION_COUNT (G_N_ELEMENTS(fields) - 3)
#define VALUE(type, request, field) G_STRUCT_MEMBER(type, request, (field)->offset)

static gboolean is_about_index(const struct field *field)
{
	return field->offset >= AT(index) && field->offset < AT(index) + sizeof(IndexOptions);
}

void bisect_request_free(BisectRequest *request)
{
	if (!request)
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
		if (fields[i].type == FIELD_TEXT)
			g_free(VALUE(char *, request, &fields[i]));
		else if (fields[i].type == FIELD_LIST)
			g_strfreev(VALUE(GStrv, request, &fields[i]));
	}
	g_free(request);
}

/* The values of a field as text: none if it is not set, and "" for a flag that is. */
static GStrv get_values(const BisectRequest *request, const struct field *field)
{
	g_autoptr(GStrvBuilder) values = g_strv_builder_new();
	char number[G_ASCII_DTOSTR_BUF_SIZE];

	if (field->type == FIELD_TEXT && VALUE(char *, request, field)) {
		g_strv_builder_add(values, VALUE(char *, request, field));
	} else if (field->type == FIELD_LIST && VALUE(GStrv, request, field)) {
		g_strv_builder_addv(values, VALUE(const char **, request, field));
	} else if (field->type == FIELD_FLAG && VALUE(gboolean, request, field)) {
		g_strv_builder_add(values, "");
	} else if (field->type == FIELD_COUNT && VALUE(int, request, field) > 0) {
		g_snprintf(number, sizeof(number), "%d", VALUE(int, request, field));
		g_strv_builder_add(values, number);
	} else if (field->type == FIELD_REAL && VALUE(double, request, field) > 0) {
		g_ascii_formatd(number, sizeof(number), "%.15g", VALUE(double, request, field));
		g_strv_builder_add(values, number);
	}
	return g_strv_builder_end(values);
}

static void append_to_list(GStrv *list, const char *value)
{
	guint length = *list ? g_strv_length(*list) : 0;

	*list = g_renew(char *, *list, length + 2);
	(*list)[length] = g_strdup(value);
	(*list)[length + 1] = NULL;
}

/* Adds the value to a list, and replaces that of any other field. */
static void put_value(BisectRequest *request, const struct field *field, const char *value)
{
	switch (field->type) {
	case FIELD_TEXT:
		g_free(VALUE(char *, request, field));
		VALUE(char *, request, field) = g_strdup(value);
		break;
	case FIELD_FLAG:
		VALUE(gboolean, request, field) = TRUE;
		break;
	case FIELD_COUNT:
		VALUE(int, request, field) = (int)g_ascii_strtoll(value, NULL, 10);
		break;
	case FIELD_REAL:
		VALUE(double, request, field) = g_ascii_strtod(value, NULL);
		break;
	case FIELD_LIST:
		append_to_list(&VALUE(GStrv, request, field), value);
		break;
	}
}

static gboolean has_setting(char **settings, const char *prefix)
{
	while (settings && *settings && !g_str_has_prefix(*settings, prefix))
		settings++;
	return settings && *settings;
}

/* Other machines, or another executor, take the place of the earlier ones. */
static void drop_replaced_machines(BisectRequest *request, char **newer)
{
	gboolean is_remote = has_setting(newer, "remote=");
	const char *replaced =
		is_remote ? "^(remote=|slice$|executor=|slurm-)" : "^(remote=|slice$)";

	if (!is_remote && !has_setting(newer, "executor="))
		return;

	g_auto(GStrv) earlier = g_steal_pointer(&request->executor);

	for (char **setting = earlier; setting && *setting; setting++) {
		if (!g_regex_match_simple(replaced, *setting, G_REGEX_RAW, 0))
			append_to_list(&request->executor, *setting);
	}
}

void bisect_request_override(BisectRequest *request, const BisectRequest *newer)
{
	drop_replaced_machines(request, newer->executor);
	if (newer->command) {
		g_clear_pointer(&request->command, g_strfreev);
		request->command_is_masked = newer->command_is_masked;
	}
	if (newer->compared)
		g_clear_pointer(&request->compared, g_strfreev);
	index_options_override(&request->index, &newer->index);
	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
		g_auto(GStrv) values = get_values(newer, &fields[i]);

		for (char **value = values; *value && !is_about_index(&fields[i]); value++)
			put_value(request, &fields[i], *value);
	}
}

/* NULL if it is not set. */
static json_t *field_to_json(const BisectRequest *request, const struct field *field)
{
	g_auto(GStrv) values = get_values(request, field);

	if (!values[0])
		return NULL;
	if (field->type == FIELD_FLAG)
		return json_true();
	if (field->type == FIELD_COUNT)
		return json_integer(VALUE(int, request, field));
	if (field->type == FIELD_REAL)
		return json_real(VALUE(double, request, field));
	for (char **value = values; *value; value++) {
		g_autofree char *given = *value;
		gboolean may_hold_secret = is_about_index(field) || field->offset == AT(executor);

		*value = may_hold_secret ? secrets_hide(given) : redact_urls(given);
	}
	return field->type == FIELD_LIST ? json_from_strv((const char *const *)values)
					 : json_text(values[0]);
}

static void mask_command(json_t *json, const BisectRequest *request)
{
	const char *const *command = (const char *const *)request->command;
	g_auto(GStrv) public = secrets_hide_words(command);

	if (g_strv_equal((const char *const *)public, command) && !request->command_is_masked)
		return;
	json_object_set_new(json, "command", json_from_strv((const char *const *)public));
	json_object_set_new(json, "masked", json_true());
}

char *bisect_request_to_text(const BisectRequest *request)
{
	g_autoptr(json_t) json = json_object();

	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
		json_t *value = field_to_json(request, &fields[i]);

		if (value)
			json_object_set_new(json, fields[i].name, value);
	}
	if (request->command && !request->manual)
		mask_command(json, request);
	return json_to_text(json, JSON_COMPACT);
}

BisectRequest *bisect_request_from_text(const char *text, gboolean manual)
{
	g_autoptr(json_t) json = json_loads(text, 0, NULL);
	BisectRequest *request = g_new0(BisectRequest, 1);

	request->manual = manual;
	request->command_is_masked = json_is_true(json_object_get(json, "masked"));
	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
		const struct field *field = &fields[i];
		const json_t *value = json_object_get(json, field->name);

		if (field->type == FIELD_TEXT)
			VALUE(char *, request, field) = g_strdup(json_string_value(value));
		else if (field->type == FIELD_FLAG)
			VALUE(gboolean, request, field) = json_is_true(value);
		else if (field->type == FIELD_COUNT)
			VALUE(int, request, field) = (int)json_integer_value(value);
		else if (field->type == FIELD_REAL)
			VALUE(double, request, field) = json_number_value(value);
		else
			VALUE(GStrv, request, field) = json_get_texts(json, field->name);
	}
	return request;
}

static const struct field *find_option(const char *name)
{
	for (size_t i = 0; i < OPTION_COUNT; i++) {
		if (strcmp(fields[i].name, name) == 0)
			return &fields[i];
	}
	return NULL;
}

/*
 * Reads "--NAME", "--NAME VALUE", "--NAME=VALUE", "-j N" or "-jN", and gives the last word that it
 * used. The words were accepted once, so an option that is not in the table is the executor's.
 */
static char **read_version_1_option(BisectRequest *request, char **word)
{
	gboolean is_short = g_str_has_prefix(*word, "-j");
	g_auto(GStrv) parts = g_strsplit(*word + 2, "=", 2);
	const char *name = is_short ? "jobs" : parts[0];
	const char *value = is_short ? parts[0] : parts[1];
	const struct field *field = find_option(name);

	if (!value)
		value = (field && field->type == FIELD_FLAG) || !word[1] ? "" : *++word;
	if (field) {
		put_value(request, field, value);
	} else {
		g_autofree char *setting = g_strconcat(name, "=", value, NULL);

		append_to_list(&request->executor, setting);
	}
	return word;
}

BisectRequest *bisect_request_from_version_1(const char *text, gboolean manual)
{
	g_autoptr(json_t) json = json_loads(text, 0, NULL);
	g_auto(GStrv) words = json_to_strv(json);
	BisectRequest *request = g_new0(BisectRequest, 1);

	/* They begin with "bisect", or with "bisect start". */
	char **word = words + MIN(g_strv_length(words), manual ? 2U : 1U);

	request->manual = manual;
	for (; *word && strcmp(*word, "--") != 0; word++) {
		if (g_str_has_prefix(*word, "--") || g_str_has_prefix(*word, "-j"))
			word = read_version_1_option(request, word);
		else if (!request->subject)
			request->subject = g_strdup(*word);
	}
	if (*word && word[1])
		request->command = g_strdupv(word + 1);
	return request;
}

GStrv bisect_request_to_arguments(const BisectRequest *request)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();

	g_strv_builder_add_many(words, "bisect", request->manual ? "start" : NULL, NULL);
	for (size_t i = 0; i < OPTION_COUNT; i++) {
		g_autofree char *option = g_strconcat("--", fields[i].name, NULL);
		g_auto(GStrv) values = get_values(request, &fields[i]);

		for (char **value = values; *value; value++)
			g_strv_builder_add_many(words, option,
						fields[i].type == FIELD_FLAG ? NULL : *value, NULL);
	}
	for (char **setting = request->executor; setting && *setting; setting++) {
		g_autofree char *option = g_strconcat("--", *setting, NULL);

		g_strv_builder_add(words, option);
	}
	if (request->subject)
		g_strv_builder_add(words, request->subject);
	if (request->command) {
		g_strv_builder_add(words, "--");
		g_strv_builder_addv(words, (const char **)request->command);
	}
	return g_strv_builder_end(words);
}
