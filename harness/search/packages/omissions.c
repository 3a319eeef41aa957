#include "search/packages/omissions.h"

#include "model/version.h"
#include "search/ask.h"
#include "search/packages/mix.h"

/* What narrowing left out is absent from both ends, and the case has said that it needs none. */
static gboolean is_lost(const Manifest *end, const Package *package)
{
	const Omission *omission =
		end ? manifest_find_omission(end, package->kind, package->name) : NULL;

	return omission && omission->reason != OMITTED_UNNEEDED &&
	       omission->reason != OMITTED_UNNAMED;
}

/* Each Omission that the user's bad environment really has. The caller owns the array alone. */
static GPtrArray *list_lost(const Manifest *bad)
{
	GPtrArray *lost = g_ptr_array_new();

	for (guint i = 0; i < bad->omissions->len; i++) {
		if (is_lost(bad, ((const Omission *)bad->omissions->pdata[i])->pin))
			g_ptr_array_add(lost, bad->omissions->pdata[i]);
	}
	return lost;
}

/* Whether the culprit is added or removed only in that we could not install it at one end. */
static gboolean is_itself_lost(const Question *question, const Edge *edge)
{
	const SearchOptions *options = &question->search->options;
	const Package *passing = mix_pin(question_passing_side(question, edge->pair), edge->lead);
	const Package *failing = mix_pin(question_failing_side(question, edge->pair), edge->lead);

	if (!failing)
		return is_lost(options->bad, passing);
	return !passing && is_lost(options->good, failing);
}

static gboolean has_name(const GPtrArray *names, const char *name)
{
	return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

/* The name of a lost pin that the culprit requires at the bad end, and not at the good; or NULL. */
static const char *find_newly_required(const Search *search, const GPtrArray *lost,
				       const Package *culprit)
{
	g_autoptr(GPtrArray) by_good = mix_list_needs(search->good, culprit);
	g_autoptr(GPtrArray) by_bad = mix_list_needs(search->bad, culprit);

	for (guint i = 0; i < lost->len; i++) {
		const char *name = ((const Omission *)lost->pdata[i])->pin->name;

		if (has_name(by_bad, name) && !has_name(by_good, name))
			return name;
	}
	return NULL;
}

/* By its record, or by the custom that google.cloud.storage is in google-cloud-storage. */
static gboolean is_home_of(const Package *package, const char *module)
{
	g_autofree char *name = name_normalise(module);
	g_autofree char *namespace = g_strconcat(name, "-", NULL);

	if (pin_has_module(package, module))
		return TRUE;
	return g_strcmp0(package->name, name) == 0 ||
	       (strchr(module, '.') && g_str_has_prefix(package->name, namespace));
}

/* Whether it is known where the module belongs, so that it cannot be a lost pin's. */
static gboolean has_known_home(const Finding *finding, const char *module)
{
	const Candidate *good = finding->question.search->good;

	/* Python names the first missing part, so a dotted name's parent is installed. */
	if (strchr(module, '.'))
		return TRUE;
	for (guint id = 0; id < mix_size(good); id++) {
		const Package *pin = mix_pin(good, id);

		if (pin && (is_home_of(pin, module) ||
			    (package_is_interpreter(pin) && finding_blames(finding, id))))
			return TRUE;
	}
	return FALSE;
}

/* The modules of a pin that was never installed are unknown, and may differ from its name. */
static const char *find_missed(const Finding *finding, const GPtrArray *lost, const Edge *edge)
{
	const Question *question = &finding->question;
	const Outcome *failure =
		judge_typical_failure(question, question_failing_side(question, edge->pair));
	const char *module = failure ? failure->missing_module : NULL;
	gboolean lost_a_library = FALSE;

	for (guint i = 0; module && i < lost->len; i++) {
		const Omission *omission = lost->pdata[i];

		if (is_home_of(omission->pin, module))
			return omission->pin->name;
		/* No library imports the user's own project. */
		lost_a_library |= omission->reason == OMITTED_UNOBTAINABLE;
	}
	return lost_a_library && !has_known_home(finding, module)
		       ? "the package with the missing module"
		       : NULL;
}

static gboolean is_unnamed(const Manifest *end, const Package *package)
{
	const Omission *omission =
		end ? manifest_find_omission(end, package->kind, package->name) : NULL;

	return omission && omission->reason == OMITTED_UNNAMED;
}

static Step check_edge(const Finding *finding, const GPtrArray *lost, const Edge *edge)
{
	Search *search = finding->question.search;
	const Package *culprit = pair_subject(edge->pair, edge->lead);

	if (is_unnamed(search->options.good, culprit) || is_unnamed(search->options.bad, culprit))
		return findings_give_up(search->findings, VERDICT_INCONCLUSIVE,
					"The result depends on %s, which one of the pasted version "
					"reports does not list; if it was installed, add --with %s",
					culprit->name, culprit->name);
	if (is_itself_lost(&finding->question, edge))
		return findings_give_up(search->findings, VERDICT_INCONCLUSIVE,
					"The result depends on %s, and the version in one of the "
					"two environments cannot be installed here",
					culprit->name);
	if (lost->len == 0)
		return STEP_DONE;
	if (ask_descriptions(search, (Pair){ search->good, search->bad }) == STEP_WAITING)
		return STEP_WAITING;

	const char *wanted = find_newly_required(search, lost, culprit);
	if (!wanted)
		wanted = find_missed(finding, lost, edge);
	if (!wanted)
		return STEP_DONE;
	return findings_give_up(search->findings, VERDICT_INCONCLUSIVE,
				"The failure comes with the change in %s, but perhaps only because "
				"%s cannot be installed here",
				culprit->name, wanted);
}

Step omissions_check(const Finding *finding)
{
	g_autoptr(GPtrArray) lost = list_lost(finding->question.search->options.bad);
	Step step = STEP_DONE;

	for (guint i = 0; i < finding->edges->len && step == STEP_DONE; i++)
		step = check_edge(finding, lost, finding->edges->pdata[i]);
	return step;
}
