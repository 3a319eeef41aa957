#include "workflow/case/infer.h"

#include "model/outcome.h"
#include "model/package.h"
#include "model/signature.h"
#include "model/version.h"

/* Of a signature, in bytes. What comes later is advice, which changes between releases. */
#define PATTERN_LENGTH 100
/* What the built-in targets' checks raise. */
#define FALLBACK_ERROR "FallbackError"
/* A line of the user's that checks a result: `assert`, or numpy's, torch's or unittest's. */
#define CHECKING_LINE "^assert\\b|\\bassert(_\\w+|[A-Z]\\w+)\\("
#define MASKS "<path>|<temp>|<id>|0x\\.\\.\\.|(?<![A-Za-z0-9])N(?![A-Za-z])"

static guint environment_of(const json_t *change, const char *side)
{
	const json_t *witness = json_object_get(json_object_get(change, "evidence"), side);

	return (guint)json_integer_value(json_object_get(witness, "environment"));
}

gboolean culprit_read(const json_t *change, Culprit *culprit)
{
	gboolean is_fix = json_object_get(change, "last_broken") != NULL;

	*culprit = (Culprit){
		.name = json_get_text(change, "name"),
		.passing = json_get_text(change, is_fix ? "first_fixed" : "last_good"),
		.failing = json_get_text(change, is_fix ? "last_broken" : "first_bad"),
		.is_fix = is_fix,
		.passing_environment = environment_of(change, "good"),
		.failing_environment = environment_of(change, "bad"),
	};
	return culprit->name && g_strcmp0(json_get_text(change, "role"), "culprit") == 0;
}

char *culprit_describe(const Culprit *culprit)
{
	const char *from = culprit->is_fix ? culprit->failing : culprit->passing;
	const char *to = culprit->is_fix ? culprit->passing : culprit->failing;

	return g_strdup_printf("%s %s -> %s", culprit->name, from ? from : "(absent)",
			       to ? to : "(absent)");
}

/* The release furthest from the boundary that still failed. */
static const char *furthest_failing(const json_t *change, const Culprit *culprit)
{
	const json_t *releases = json_object_get(change, "releases");
	const char *furthest = culprit->failing;
	gboolean upwards = version_compare(culprit->failing, culprit->passing) > 0;

	for (size_t i = 0; i < json_array_size(releases); i++) {
		const json_t *release = json_array_get(releases, i);
		const char *version = json_get_text(release, "version");

		if (version && g_strcmp0(json_get_text(release, "state"), "bad") == 0 &&
		    (version_compare(version, furthest) > 0) == upwards)
			furthest = version;
	}
	return furthest;
}

static char *describe_range(const char *name, const char *near, const char *far)
{
	int order = version_compare(near, far);

	/* A local version such as 2.1+cpu cannot bound a range. */
	if (order == 0 || strchr(near, '+') || strchr(far, '+'))
		return g_strdup_printf("%s==%s", name, near);
	return g_strdup_printf("%s>=%s,<=%s", name, order < 0 ? near : far, order < 0 ? far : near);
}

/*
 * For the releases of `stage`, or without one for all that failed. NULL for what no requirement can
 * say: a variable, or that a package is absent.
 */
static char *infer_condition(const json_t *change, const Culprit *culprit, const json_t *stage)
{
	const char *near = stage ? json_get_text(stage, "to") : culprit->failing;
	PackageKind kind;

	if (!near || !version_is_valid(near) ||
	    !kind_from_name(json_get_text(change, "kind"), &kind) || kind == KIND_VARIABLE)
		return NULL;
	if (kind == KIND_PYTHON)
		return g_strdup_printf("python==%u.%u.*", (guint)version_release_part(near, 0),
				       (guint)version_release_part(near, 1));
	if (stage)
		return describe_range(culprit->name, near, json_get_text(stage, "from"));
	return describe_range(culprit->name, near,
			      culprit->passing ? furthest_failing(change, culprit) : near);
}

/* Matches the signature, and also the message that it was masked from. */
static char *pattern_of_signature(const char *signature)
{
	const char *cut = strlen(signature) > PATTERN_LENGTH ? signature + PATTERN_LENGTH : "";
	const char *space = strchr(cut, ' ');
	g_autofree char *start =
		space ? g_strndup(signature, (size_t)(space - signature)) : g_strdup(signature);
	g_auto(GStrv) literals = g_regex_split_simple(MASKS, start, 0, 0);

	for (size_t i = 0; literals[i]; i++) {
		g_autofree char *literal = literals[i];

		literals[i] = g_regex_escape_string(literal, -1);
	}
	return g_strjoinv("\\S+", literals);
}

/* The stages are releases of the first change. */
static json_t *infer_conditions(const json_t *cause, const json_t *stage)
{
	const json_t *changes = json_object_get(cause, "changes");
	json_t *when = json_array();

	for (size_t i = 0; i < json_array_size(changes); i++) {
		const json_t *change = json_array_get(changes, i);
		Culprit culprit;
		g_autofree char *condition =
			culprit_read(change, &culprit)
				? infer_condition(change, &culprit, i == 0 ? stage : NULL)
				: NULL;

		if (condition)
			json_array_append_new(when, json_text(condition));
	}
	return when;
}

/* A library's own assertion is an error like any other. `statement` may be NULL. */
static gboolean is_failed_check(const Outcome *failure, const char *statement)
{
	const Exception *exception = outcome_exception(failure);

	if (!exception_is(exception, "AssertionError"))
		return FALSE;
	return g_regex_match_simple(SIGNATURE_COMPARISON, exception->message, 0, 0) ||
	       (statement && g_regex_match_simple(CHECKING_LINE, statement, 0, 0));
}

static const char *infer_kind(const Outcome *failure, const char *statement)
{
	if (is_failed_check(failure, statement))
		return "wrong-result";
	if (outcome_timed_out(failure))
		return "hang";
	if (outcome_crashed(failure))
		return "crash";
	return exception_is(outcome_exception(failure), FALLBACK_ERROR) ? "fallback" : "error";
}

/* NULL where the kind says it all. */
static char *infer_pattern(const Outcome *failure, const char *own_pattern)
{
	if (g_strcmp0(failure->signature, own_pattern) == 0)
		return g_strdup(own_pattern);
	if (!failure->signature || outcome_timed_out(failure) || outcome_crashed(failure))
		return NULL;

	g_autofree char *root = signature_root(failure->signature);

	return pattern_of_signature(root);
}

static json_t *infer_entry(const json_t *cause, const json_t *stage, const char *own_pattern)
{
	g_autoptr(Outcome) failure = outcome_new(STATUS_FAIL);
	const char *statement = NULL;

	failure->signature = g_strdup(json_get_text(stage ? stage : cause, "signature"));
	/* Unlike a signature, a message still tells how it failed when a pattern matched. */
	if (g_strcmp0(failure->signature, json_get_text(cause, "signature")) == 0) {
		failure->reason = g_strdup(json_get_text(cause, "message"));
		statement = json_get_text(cause, "statement");
	}
	outcome_derive_failure(failure);

	g_autofree char *pattern = infer_pattern(failure, own_pattern);

	return json_pack("{s:o, s:s, s:s*}", "when", infer_conditions(cause, stage), "kind",
			 infer_kind(failure, statement), "pattern", pattern);
}

json_t *known_failures_infer(const json_t *cause, const char *pattern)
{
	const json_t *stages = json_object_get(cause, "stages");
	json_t *entries = json_array();

	for (size_t i = 0; i < json_array_size(stages); i++)
		json_array_append_new(entries,
				      infer_entry(cause, json_array_get(stages, i), pattern));
	if (json_array_size(entries) == 0)
		json_array_append_new(entries, infer_entry(cause, NULL, pattern));
	return entries;
}
