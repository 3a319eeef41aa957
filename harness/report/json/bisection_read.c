#include "report/json/bisection_read.h"

#include "base/error.h"
#include "base/json.h"
#include "report/json/measurement.h"

/* Never NULL, so that a field that is missing cannot crash a report. */
static char *get_text(const json_t *json, const char *key)
{
	const char *text = json_get_text(json, key);

	return g_strdup(text ? text : "");
}

static char *get_optional(const json_t *json, const char *key)
{
	return g_strdup(json_get_text(json, key));
}

static guint get_count(const json_t *json, const char *key)
{
	return (guint)json_integer_value(json_object_get(json, key));
}

static double get_number(const json_t *json, const char *key)
{
	return json_number_value(json_object_get(json, key));
}

static gboolean has_text(const json_t *json, const char *key, const char *text)
{
	return g_strcmp0(json_get_text(json, key), text) == 0;
}

typedef void *(*Reader)(const json_t *element);

/* Leaves out the elements that the reader gives NULL for. */
static void read_list(GPtrArray *list, const json_t *json, const char *key, Reader read)
{
	const json_t *array = json_object_get(json, key);

	for (size_t i = 0; i < json_array_size(array); i++) {
		void *element = read(json_array_get(array, i));

		if (element)
			g_ptr_array_add(list, element);
	}
}

static void *read_text(const json_t *json)
{
	return g_strdup(json_string_value(json));
}

static Package *read_side(const json_t *json, const char *version_key, const char *build_key)
{
	const char *name = json_get_text(json, "name");
	const char *version = json_get_text(json, version_key);
	const json_t *build = json_object_get(json, build_key);
	PackageKind kind;

	if (!name || !version || !kind_from_name(json_get_text(json, "kind"), &kind))
		return NULL;

	Package *package = package_new(kind, name, version);

	origin_from_name(json_get_text(build, "origin"), &package->origin);
	package->source = get_optional(build, "source");
	package->build = get_optional(build, "build");
	package->hash = get_optional(build, "hash");
	return package;
}

static Change *read_sides(const json_t *json, const char *from_key, const char *to_key)
{
	g_autoptr(Package) from = read_side(json, from_key, "from_build");
	g_autoptr(Package) to = read_side(json, to_key, "to_build");

	return from || to ? change_new(from, to) : NULL;
}

static void *read_change(const json_t *json)
{
	return read_sides(json, "from", "to");
}

static void *read_mark(const json_t *json)
{
	ReleaseMark *mark = g_new0(ReleaseMark, 1);

	mark->version = get_text(json, "version");
	mark->yanked = json_is_true(json_object_get(json, "yanked"));
	mark->reason = get_optional(json, "reason");
	for (ReleaseState state = 0; state <= RELEASE_UNTESTABLE; state++) {
		if (has_text(json, "state", release_state_name(state)))
			mark->state = state;
	}
	return mark;
}

static Witness read_witness(const json_t *blame, const char *side)
{
	const json_t *json = json_object_get(json_object_get(blame, "evidence"), side);

	return (Witness){
		.environment = get_count(json, "environment"),
		.runs = get_count(json, "runs"),
		.failures = get_count(json, "failures"),
	};
}

static gboolean read_blame(Cause *cause, const json_t *json, gboolean is_fix)
{
	Change *change = is_fix ? read_sides(json, "last_broken", "first_fixed")
				: read_sides(json, "last_good", "first_bad");

	if (!change)
		return FALSE;

	Blame *blame = cause_add_blame(cause);

	blame->change = change;
	blame->coupled = has_text(json, "role", "coupled");
	blame->fell = json_is_true(json_object_get(json, "fell"));
	blame->first_fixed = is_fix ? NULL : get_optional(json, "first_fixed");
	blame->good = read_witness(json, "good");
	blame->bad = read_witness(json, "bad");
	read_list(blame->untested, json, "untested", read_text);
	read_list(blame->marks, json, "releases", read_mark);
	return TRUE;
}

static void *read_stage(const json_t *json)
{
	Stage *stage = g_new0(Stage, 1);

	stage->from = get_text(json, "from");
	stage->to = get_text(json, "to");
	stage->signature = get_text(json, "signature");
	stage->message = get_optional(json, "message");
	return stage;
}

static gboolean read_cause(Bisection *bisection, const json_t *json)
{
	const json_t *changes = json_object_get(json, "changes");
	const json_t *commit = json_object_get(json, "commit");
	Cause *cause = bisection_add_cause(bisection);

	cause->signature = get_text(json, "signature");
	cause->message = get_optional(json, "message");
	cause->measured = measurement_from_json(json_object_get(json, "measured"));
	cause->location = get_optional(json, "location");
	cause->statement = get_optional(json, "statement");
	cause->tests = json_to_strv(json_object_get(json, "tests"));
	cause->confidence = get_number(json, "confidence");
	cause->commit = get_optional(commit, "id");
	cause->commit_summary = get_text(commit, "summary");
	read_list(cause->context, json, "context", read_change);
	read_list(cause->stages, json, "stages", read_stage);
	for (size_t i = 0; i < json_array_size(changes); i++) {
		if (!read_blame(cause, json_array_get(changes, i), bisection->seeks_fix))
			return FALSE;
	}
	return cause->blames->len > 0;
}

static void *read_suspect(const json_t *json)
{
	Change *change = read_change(json);

	if (!change)
		return NULL;

	Suspect *suspect = g_new0(Suspect, 1);

	suspect->change = change;
	suspect->share = get_number(json, "share");
	return suspect;
}

static void *read_trial(const json_t *json)
{
	Trial *trial = g_new0(Trial, 1);
	Outcome *outcome = outcome_new(STATUS_UNTESTABLE);

	status_from_name(json_get_text(json, "status"), &outcome->status);
	outcome->signature = get_optional(json, "signature");
	outcome->reason = get_optional(json, "reason");
	outcome->seconds = get_number(json, "seconds");
	outcome->compiling = get_number(json, "compiling_seconds");
	outcome->metric = get_number(json, "metric");
	outcome->has_metric = json_is_number(json_object_get(json, "metric"));

	trial->outcome = outcome;
	trial->environment = get_count(json, "environment");
	trial->label = get_text(json, "label");
	trial->script =
		has_text(json, "script", script_name(SCRIPT_TWIN)) ? SCRIPT_TWIN : SCRIPT_FAILING;
	trial->measured = measurement_from_json(json_object_get(json, "measured"));
	trial->suspects = get_count(json, "suspects");
	trial->tests_run = get_count(json_object_get(json, "tests"), "run");
	trial->tests_failed = get_count(json_object_get(json, "tests"), "failed");
	trial->taken_back = json_is_true(json_object_get(json, "taken_back"));
	for (Purpose purpose = 0; purpose <= PURPOSE_CONTROL; purpose++) {
		if (has_text(json, "purpose", purpose_name(purpose)))
			trial->purpose = purpose;
	}
	return trial;
}

/* A pin does not name its kind, but the blame that it undoes does. */
static PackageKind kind_of_pin(const Bisection *bisection, const char *name)
{
	for (guint i = 0; i < bisection->causes->len; i++) {
		const GPtrArray *blames = ((const Cause *)bisection->causes->pdata[i])->blames;

		for (guint j = 0; j < blames->len; j++) {
			const Package *subject =
				change_subject(((Blame *)blames->pdata[j])->change);

			if (strcmp(subject->name, name) == 0 && subject->kind != KIND_BUILD)
				return subject->kind;
		}
	}
	return strcmp(name, "python") == 0 ? KIND_PYTHON : KIND_PYPI;
}

/* NULL unless it is "channel::name=version=build". A variable's name is in capitals. */
static Package *parse_conda_pin(const char *pin)
{
	g_auto(GStrv) parts = g_regex_split_simple(
		"^(?:([^\\s=]+)::)?([a-z0-9_.+-]+)=([^\\s=]+=[^\\s=]+)$", pin, 0, 0);

	if (g_strv_length(parts) < 4)
		return NULL;

	const Package like = { .kind = KIND_CONDA,
			       .source = *parts[1] ? parts[1] : NULL,
			       .name = parts[2] };
	return package_at_release(&like, parts[3]);
}

/* The reverse of package_pin(). */
static Package *parse_pin(const Bisection *bisection, const char *pin)
{
	Package *conda = parse_conda_pin(pin);

	if (conda)
		return conda;

	g_autofree char *name = g_strndup(pin, strcspn(pin, "= "));
	const char *rest = pin + strlen(name);
	PackageKind kind = kind_of_pin(bisection, name);

	if (kind != KIND_VARIABLE && g_str_has_prefix(rest, "=="))
		return package_new(kind, name, rest + strlen("=="));
	if (*rest == '=')
		return package_new(KIND_VARIABLE, name, rest + strlen("="));

	Package *package = package_new(kind, name, "");

	if (g_str_has_prefix(rest, " @ ")) {
		package->origin = ORIGIN_URL;
		package->source = g_strdup(rest + strlen(" @ "));
	}
	return package;
}

static void read_pins(Bisection *bisection, const json_t *json)
{
	g_auto(GStrv) pins = json_to_strv(json_object_get(json, "pins"));
	g_auto(GStrv) removals = json_to_strv(json_object_get(json, "removals"));
	g_auto(GStrv) constraints = json_to_strv(json_object_get(json, "build_constraints"));

	for (char **pin = pins; *pin; pin++) {
		g_autoptr(Package) package = parse_pin(bisection, *pin);

		g_ptr_array_add(bisection->pins, change_new(package, package));
	}
	for (char **constraint = constraints; *constraint; constraint++) {
		g_auto(GStrv) parts = g_regex_split_simple("[<>]=", *constraint, G_REGEX_RAW, 0);
		g_autoptr(Package) tool =
			parts[0] && parts[1] ? package_new(KIND_BUILD, parts[0], parts[1]) : NULL;

		if (tool && strchr(*constraint, '>'))
			tool->build = g_strdup(BUILD_TOOL_FLOOR);
		if (tool)
			g_ptr_array_add(bisection->pins, change_new(tool, tool));
	}
	for (char **name = removals; *name; name++) {
		g_autoptr(Package) package = parse_pin(bisection, *name);

		g_ptr_array_add(bisection->pins, change_new(package, NULL));
	}
	bisection->pins_verified = json_is_true(json_object_get(json, "pins_verified"));
	bisection->pip_options = get_optional(json, "pip_options");
}

static void read_tests(Bisection *bisection, const json_t *json)
{
	const json_t *groups = json_object_get(json, "unexplained_reasons");

	read_list(bisection->already_failing, json, "already_failing", read_text);
	for (size_t i = 0; i < json_array_size(groups); i++) {
		g_autofree char *reason = get_text(json_array_get(groups, i), "reason");
		g_auto(GStrv) ids =
			json_to_strv(json_object_get(json_array_get(groups, i), "tests"));

		for (char **id = ids; *id; id++)
			bisection_add_unexplained(bisection, *id, reason);
	}
}

static void read_summary(Bisection *bisection, const json_t *json)
{
	const json_t *noise = json_object_get(json, "noise");

	bisection->seeks_fix = json_object_get(json, "broken") != NULL;
	bisection->case_name = get_text(json, "case");
	bisection->target = get_text(json, "target");
	bisection->target_title = get_text(json, "target_title");
	bisection->good_label = get_text(json, bisection->seeks_fix ? "fixed" : "good");
	bisection->bad_label = get_text(json, bisection->seeks_fix ? "broken" : "bad");
	bisection->command = get_optional(json, "command");

	bisection->reason = verdict_is_answer(bisection->verdict) ? get_optional(json, "reason")
								  : get_text(json, "reason");
	bisection->narrowed = json_is_true(json_object_get(json, "narrowed"));
	bisection->runs = get_count(json, "runs");
	bisection->seconds = get_number(json, "seconds");
	bisection->noisy = json_is_object(noise);
	bisection->good_failure_rate = get_number(noise, "good_failure_rate");
	bisection->bad_failure_rate = get_number(noise, "bad_failure_rate");
}

static gboolean read_verdict(Bisection *bisection, const json_t *json)
{
	for (bisection->verdict = 0; bisection->verdict <= VERDICT_INCONCLUSIVE;
	     bisection->verdict++) {
		if (has_text(json, "verdict", verdict_name(bisection->verdict)))
			return TRUE;
	}
	return FALSE;
}

static gboolean read_bisection(Bisection *bisection, const json_t *json)
{
	const json_t *causes = json_object_get(json, "causes");

	if (get_count(json, "schema") != 1 || !read_verdict(bisection, json))
		return FALSE;
	read_summary(bisection, json);
	for (size_t i = 0; i < json_array_size(causes); i++) {
		if (!read_cause(bisection, json_array_get(causes, i)))
			return FALSE;
	}
	read_pins(bisection, json);
	read_tests(bisection, json);
	read_list(bisection->suspects, json, "suspects", read_suspect);
	read_list(bisection->untested_suspects, json, "untested_suspects", read_change);
	read_list(bisection->notes, json, "notes", read_text);
	read_list(bisection->trials, json, "trials", read_trial);
	return bisection->causes->len > 0 || !verdict_is_answer(bisection->verdict);
}

Bisection *bisection_from_text(const char *text, GError **error)
{
	g_autoptr(json_t) json = json_loads(text, 0, NULL);
	g_autoptr(Bisection) bisection = bisection_new();

	if (read_bisection(bisection, json))
		return g_steal_pointer(&bisection);
	error_refuse(error, "the stored bisection is damaged, or from a newer lastgood; upgrade "
			    "lastgood, or bisect again");
	return NULL;
}
