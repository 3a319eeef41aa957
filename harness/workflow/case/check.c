#include "workflow/case/check.h"

#include "base/shell_word.h"
#include "workflow/case/known.h"

typedef struct {
	const Case *subject;
	const KnownFailure *known;
	LogMatch match;
} Candidate;

static json_t *describe(const Case *subject, const KnownFailure *known)
{
	json_t *json = json_object();

	json_object_set_new(json, "case", json_text(subject->name));
	json_object_set_new(json, "title", json_text(subject->title));
	json_object_set_new(json, "kind", json_text(known->kind));
	json_object_set_new(json, "target", json_text(subject->target));
	json_object_set_new(json, "source", json_text(subject->source));
	json_object_set_new(json, "when", json_from_strv((const char *const *)known->when));
	json_object_set_new(json, "workaround", json_text(subject->workaround));
	json_object_set_new(json, "changes", known_changes(subject));
	return json;
}

/* Common modules whose names are those of other distributions, or of none. */
static const char *distribution_of(const char *module)
{
	static const char *const pairs[][2] = {
		{ "PIL", "pillow" },           { "absl", "absl-py" },
		{ "cv2", "opencv-python" },    { "orbax", "orbax-checkpoint" },
		{ "skimage", "scikit-image" }, { "sklearn", "scikit-learn" },
		{ "yaml", "pyyaml" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
		if (g_str_equal(module, pairs[i][0]))
			return pairs[i][1];
	}
	return module;
}

/* A date resolves the packages that a log names; an environment is its own bad end. */
static json_t *suggest_bisection(const PastedLog *log, const char *environment)
{
	g_autoptr(GString) command = g_string_new("lastgood bisect --good YYYY-MM-DD --bad ");
	g_autofree char *script = log ? pasted_log_script(log) : NULL;
	g_auto(GStrv) packages = log ? pasted_log_packages(log) : g_new0(char *, 1);
	g_autofree char *bad = shell_word_quote(environment ? environment : ".venv");
	g_autofree char *subject = shell_word_quote(script ? script : "SCRIPT.py");

	g_string_append(command, bad);
	for (char **package = packages; *package; package++)
		g_string_append_printf(command, " --with %s", distribution_of(*package));
	g_string_append_printf(command, "%s %s", *packages ? "" : " --with PACKAGE", subject);
	return json_text(command->str);
}

/* Takes the list. */
static json_t *conclude(const GPtrArray *cases, const char *label, json_t *list)
{
	return json_pack("{s:i, s:o, s:i, s:o}", "schema", 1, "environment", json_text(label),
			 "cases", (int)cases->len, "known_failures", list);
}

static json_t *list_installed(const KnownFailure *known, const Manifest *manifest)
{
	json_t *pins = json_array();

	for (char **condition = known->when; *condition; condition++) {
		const Package *package = condition_witness(*condition, manifest);
		g_autofree char *pin = g_strconcat(package->name, "==", package->version, NULL);

		json_array_append_new(pins, json_text(pin));
	}
	return pins;
}

json_t *check_environment(const GPtrArray *cases, const Manifest *manifest, const char *label,
			  const char *argument)
{
	json_t *list = json_array();

	for (guint i = 0; i < cases->len; i++) {
		const KnownFailure *known = case_known_failure(cases->pdata[i], manifest);

		if (!known)
			continue;

		json_t *finding = describe(cases->pdata[i], known);
		json_object_set_new(finding, "installed", list_installed(known, manifest));
		json_array_append_new(list, finding);
	}

	json_t *findings = conclude(cases, label, list);

	if (!check_found_any(findings))
		json_object_set_new(findings, "next", suggest_bisection(NULL, argument));
	return findings;
}

static int better_first(const void *a, const void *b)
{
	const LogMatch *first = &((const Candidate *)a)->match;
	const LogMatch *second = &((const Candidate *)b)->match;

	if (first->strong != second->strong)
		return second->strong - first->strong;
	return (int)second->score - (int)first->score;
}

static GArray *find_candidates(const GPtrArray *cases, const PastedLog *log)
{
	GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));

	for (guint i = 0; i < cases->len; i++) {
		const Case *subject = cases->pdata[i];

		for (guint j = 0; j < subject->known_failures->len; j++) {
			const KnownFailure *known = subject->known_failures->pdata[j];
			Candidate candidate = { subject, known,
						pasted_log_match(log, subject, known) };

			if (candidate.match.text)
				g_array_append_val(candidates, candidate);
		}
	}
	g_array_sort(candidates, better_first);
	return candidates;
}

json_t *check_log(const GPtrArray *cases, const PastedLog *log)
{
	g_autoptr(GArray) candidates = find_candidates(cases, log);
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	json_t *list = json_array();

	for (guint i = 0; i < candidates->len; i++) {
		const Candidate *candidate = &g_array_index(candidates, Candidate, i);
		g_autofree char *matched = candidate->match.text;

		if (!g_hash_table_add(listed, (void *)candidate->subject))
			continue;

		json_t *finding = describe(candidate->subject, candidate->known);
		json_object_set_new(finding, "match",
				    json_string(candidate->match.strong ? "strong" : "weak"));
		json_object_set_new(finding, "matched", json_text(matched));
		json_array_append_new(list, finding);
	}

	json_t *findings = conclude(cases, NULL, list);

	if (!check_found_any(findings))
		json_object_set_new(findings, "next", suggest_bisection(log, NULL));
	return findings;
}

gboolean check_found_any(const json_t *findings)
{
	const json_t *best = json_array_get(json_object_get(findings, "known_failures"), 0);

	return best && g_strcmp0(json_get_text(best, "match"), "weak") != 0;
}
