#include "model/case.h"

#include "base/error.h"
#include "model/requirement.h"
#include "model/version.h"

static void known_failure_free(void *data)
{
	KnownFailure *known = data;

	g_strfreev(known->when);
	g_free(known->kind);
	g_free(known->pattern);
	g_free(known->mentions);
	g_free(known);
}

static void boundary_free(void *data)
{
	Boundary *boundary = data;

	g_free(boundary->passes);
	g_free(boundary->fails);
	g_free(boundary->change);
	g_free(boundary->commit);
	g_free(boundary->subject);
	g_free(boundary->link);
	g_free(boundary->signature);
	g_free(boundary->test);
	g_free(boundary);
}

Case *case_new(const char *name)
{
	Case *subject = g_new0(Case, 1);

	subject->name = g_strdup(name);
	subject->tags = g_new0(char *, 1);
	subject->requirements = g_new0(char *, 1);
	subject->target = g_strdup("cpu");
	subject->known_failures = g_ptr_array_new_with_free_func(known_failure_free);
	subject->boundaries = g_ptr_array_new_with_free_func(boundary_free);
	subject->hash = g_strdup("");
	return subject;
}

void case_free(Case *subject)
{
	if (!subject)
		return;
	g_free(subject->name);
	g_free(subject->title);
	g_free(subject->source);
	g_strfreev(subject->tags);
	g_strfreev(subject->requirements);
	g_strfreev(subject->notes);
	g_free(subject->python);
	g_free(subject->pythons);
	g_free(subject->target);
	g_free(subject->pattern);
	g_free(subject->workaround);
	g_ptr_array_unref(subject->known_failures);
	g_ptr_array_unref(subject->boundaries);
	g_free(subject->folder);
	g_free(subject->scripts[SCRIPT_FAILING]);
	g_free(subject->scripts[SCRIPT_TWIN]);
	g_strfreev(subject->command);
	g_free(subject->directory);
	g_free(subject->hash);
	g_free(subject);
}

/* The installed package that meets it, or NULL. */
static const Package *requirement_witness(const char *text, const Manifest *manifest)
{
	g_autoptr(Requirement) requirement = requirement_parse(text, NULL);
	const char *python = manifest_python(manifest);

	if (!requirement || (python && !requirement_applies(requirement, python, NULL)))
		return NULL;

	const char *name = requirement->name;
	const Package *package = strcmp(name, "python") == 0
					 ? manifest_interpreter(manifest)
					 : manifest_find_distribution(manifest, name);

	return package && specifier_allows(requirement->specifier, package->version) ? package
										     : NULL;
}

GStrv condition_alternatives(const char *condition)
{
	/* Past a semicolon, "or" belongs to the marker. */
	return g_regex_split_simple(";.*(*SKIP)(*FAIL)|\\s+or\\s+", condition, 0, 0);
}

const Package *condition_witness(const char *condition, const Manifest *manifest)
{
	g_auto(GStrv) alternatives = condition_alternatives(condition);

	for (size_t i = 0; alternatives[i]; i++) {
		const Package *package = requirement_witness(alternatives[i], manifest);

		if (package)
			return package;
	}
	return NULL;
}

gboolean known_failure_applies(const KnownFailure *known, const Manifest *manifest)
{
	for (size_t i = 0; known->when && known->when[i]; i++) {
		if (!condition_witness(known->when[i], manifest))
			return FALSE;
	}
	return TRUE;
}

const KnownFailure *case_known_failure(const Case *subject, const Manifest *manifest)
{
	for (guint i = 0; i < subject->known_failures->len; i++) {
		if (known_failure_applies(subject->known_failures->pdata[i], manifest))
			return subject->known_failures->pdata[i];
	}
	return NULL;
}

gboolean failure_matches_pattern(const Outcome *outcome, const char *pattern)
{
	const char *const texts[] = { outcome->signature, outcome->reason, outcome->log };

	if (outcome->status != STATUS_FAIL)
		return FALSE;
	if (g_strcmp0(outcome->signature, pattern) == 0)
		return TRUE;

	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);

	for (size_t i = 0; regex && i < G_N_ELEMENTS(texts); i++) {
		if (texts[i] && g_regex_match(regex, texts[i], 0, NULL))
			return TRUE;
	}
	return FALSE;
}

gboolean known_failure_matches(const KnownFailure *known, const Outcome *outcome)
{
	if (known->pattern)
		return failure_matches_pattern(outcome, known->pattern);
	if (outcome->status != STATUS_FAIL)
		return FALSE;

	gboolean hung = outcome_timed_out(outcome);
	gboolean crashed = outcome_crashed(outcome);

	if (g_strcmp0(known->kind, "hang") == 0)
		return hung;
	if (g_strcmp0(known->kind, "crash") == 0)
		return crashed;
	return !crashed && (!hung || g_strcmp0(known->kind, "slowdown") == 0);
}

gboolean pattern_check(const char *pattern, GError **error)
{
	if (*pattern == '\0' || !g_utf8_validate(pattern, -1, NULL))
		return error_refuse(error, "a pattern must be UTF-8 text, and not empty");

	g_autoptr(GError) cause = NULL;
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, &cause);

	return regex || error_refuse(error, "%s", cause->message);
}

gboolean case_set_pattern(Case *subject, const char *pattern, GError **error)
{
	if (!pattern_check(pattern, error))
		return FALSE;

	g_autofree char *identity = g_strconcat(subject->hash, "\n", pattern, NULL);

	g_free(subject->pattern);
	g_free(subject->hash);
	subject->pattern = g_strdup(pattern);
	subject->hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
	return TRUE;
}

gboolean word_names_script(const char *word)
{
	return g_str_has_suffix(word, ".py") || g_str_has_suffix(word, ".sh");
}

const char *script_name(Script script)
{
	return script == SCRIPT_TWIN ? "twin" : "failing";
}
