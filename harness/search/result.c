/* Turns the findings of a search that has ended into a result that stands alone. */
#include "search/search.h"

#include "base/text_order.h"
#include "model/tests.h"
#include "search/ask.h"
#include "search/evidence/focus.h"
#include "search/evidence/hosts.h"
#include "search/evidence/measure.h"
#include "search/evidence/outage.h"
#include "search/packages/fall.h"
#include "search/packages/fix.h"
#include "search/packages/mix.h"
#include "search/packages/releases.h"
#include "search/suite/summary.h"

/* The model of noise is often surer, but simulated worlds bear out no more than this. */
static const double highest_confidence = 0.999;

static Change *change_in(Pair pair, guint id)
{
	return change_new(mix_pin(pair.before, id), mix_pin(pair.after, id));
}

static Witness witness_of(const Question *question, const Candidate *mix)
{
	Tally tally = judge_tally(question, mix);

	return (Witness){ mix->number, tally_judged(tally), tally.failures };
}

/* The point at which a release was tried on the way to an edge; the latest, if there were more. */
static const Point *find_point(const Edge *edge, guint id, const char *version)
{
	const Point *found = NULL;

	for (guint i = 0; i < edge->searched->len; i++) {
		const ReleaseLine *line = edge->searched->pdata[i];

		for (guint j = 0; line->id == id && j < line->line.points->len; j++) {
			const Point *point = line_point(&line->line, j);
			g_autofree char *release = package_release(release_line_pin(line, j));

			if (strcmp(release, version) == 0 && (point->candidate || point->refusal))
				found = point;
		}
	}
	return found;
}

static void add_mark(Blame *blame, const Question *question, const Point *point,
		     const Release *release)
{
	ReleaseMark *mark = g_new0(ReleaseMark, 1);
	Tally tally =
		point && point->candidate ? judge_tally(question, point->candidate) : (Tally){ 0 };

	mark->version = g_strdup(release->version);
	mark->yanked = release->yanked;
	if (tally_judged(tally) > 0) {
		gboolean faulty = noise_chance_faulty(&question->noise, tally) > 0.5;

		mark->state = faulty ? RELEASE_BAD : RELEASE_GOOD;
	} else if (point && (point->refusal || tally.others > 0)) {
		mark->state = RELEASE_UNTESTABLE;
		mark->reason =
			g_strdup(point->refusal ? point->refusal
						: judge_obstacle(question, point->candidate));
	}
	g_ptr_array_add(blame->marks, mark);
}

static void add_end_mark(Blame *blame, const Question *question, const Edge *edge, guint id,
			 const Package *end)
{
	g_autofree char *version = package_release(end);
	const Release release = { .version = version };

	add_mark(blame, question, find_point(edge, id, version), &release);
}

/* Every release from the widest pair that was searched, with what its runs showed. */
static void add_marks(Blame *blame, const Question *question, const Edge *edge, guint id)
{
	for (guint i = 0; i < edge->searched->len && blame->marks->len == 0; i++) {
		const ReleaseLine *line = edge->searched->pdata[i];
		g_autoptr(GPtrArray) between = NULL;

		if (line->id != id)
			continue;

		const Package *from = release_line_pin(line, 0);
		const Package *to = release_line_pin(line, line->pins->len - 1);
		if (releases_spanned(question->search, id, from, to, &between) == STEP_WAITING)
			return;
		add_end_mark(blame, question, edge, id, from);
		for (guint j = 0; j < between->len; j++) {
			const Release *release = between->pdata[j];

			add_mark(blame, question, find_point(edge, id, release->version), release);
		}
		add_end_mark(blame, question, edge, id, to);
	}
}

static void add_blame(Cause *cause, const Question *question, const Edge *edge, guint id)
{
	Blame *blame = cause_add_blame(cause);
	Pair pair = edge->pair;
	g_autoptr(GPtrArray) between = NULL;

	blame->change = change_in(pair, id);
	blame->coupled = id != edge->lead;
	blame->fell = edge->is_fall && fall_within(pair, id);
	blame->first_fixed =
		blame->coupled || !edge->first_fixed ? NULL : package_release(edge->first_fixed);
	blame->good = witness_of(question, question_passing_side(question, pair));
	blame->bad = witness_of(question, question_failing_side(question, pair));

	/* The resolver passed over what lies between the two releases of a fall. */
	if (blame->fell || !releases_exist(blame->change->from, blame->change->to) ||
	    releases_spanned(question->search, id, blame->change->from, blame->change->to,
			     &between) == STEP_WAITING)
		return;
	for (guint i = 0; i < between->len; i++)
		g_ptr_array_add(blame->untested, g_strdup(((Release *)between->pdata[i])->version));
	add_marks(blame, question, edge, id);
}

static void add_edge(Cause *cause, const Question *question, const Edge *edge)
{
	g_autoptr(GArray) ids = mix_differences(edge->pair.before, edge->pair.after);

	cause->confidence *= edge->confidence;
	add_blame(cause, question, edge, edge->lead);
	for (guint i = 0; i < ids->len; i++) {
		if (g_array_index(ids, guint, i) != edge->lead)
			add_blame(cause, question, edge, g_array_index(ids, guint, i));
	}
}

/* Groups the culprit's broken releases by the way they fail. */
static void add_stages(Cause *cause, const Question *question, const Edge *edge)
{
	const Blame *culprit = cause->blames->pdata[0];
	Stage *stage = NULL;
	const Outcome *first = NULL; /* of that stage */

	for (guint i = 0; i < culprit->marks->len; i++) {
		const ReleaseMark *mark = culprit->marks->pdata[i];

		if (mark->state != RELEASE_BAD)
			continue;

		const Candidate *mix = find_point(edge, edge->lead, mark->version)->candidate;
		const Outcome *failure = judge_typical_failure(question, mix);
		if (!failure)
			continue;

		const char *signature = judge_signature(question, failure);
		if (!stage || !fix_same_stage(first, failure)) {
			first = failure;
			stage = g_new0(Stage, 1);
			stage->from = g_strdup(mark->version);
			stage->signature = g_strdup(signature);
			stage->message = failure->roots ? g_strdup(failure->reason) : NULL;
			g_ptr_array_add(cause->stages, stage);
		}
		if (outcome_crashed(first) && outcome_crashed(failure) &&
		    !strstr(stage->signature, signature)) {
			g_autofree char *others = stage->signature;

			stage->signature = g_strconcat(others, " or ", signature, NULL);
		}
		g_free(stage->to);
		stage->to = g_strdup(mark->version);
	}
}

static void add_cause(Bisection *result, const Finding *finding)
{
	const Question *question = &finding->question;
	const Outcome *failure = judge_typical_failure(question, question->bad);
	Pair whole = { finding->origin, finding->minimal };
	g_autoptr(GArray) ranked = rank_changes(question, whole);
	Cause *cause = bisection_add_cause(result);

	cause->signature = g_strdup(question->signature ? question->signature
							: judge_signature(question, failure));
	cause->measured = measure_boundary(((const Edge *)finding->edges->pdata[0])->pair,
					   question->seeks_fix);
	cause->message =
		cause->measured ? measurement_to_text(cause->measured) : g_strdup(failure->reason);
	if (failure->roots) {
		const Root *root = failure->roots->pdata[0];

		cause->location = g_strdup(root->user_place);
		cause->statement = g_strdup(root->user_statement);
	}
	cause->tests = text_sorted_keys(finding->tests);
	cause->confidence = 1;
	cause->waypoint = finding->waypoint;
	for (guint i = 0; i < finding->edges->len; i++)
		add_edge(cause, question, finding->edges->pdata[i]);
	cause->confidence = MIN(cause->confidence, highest_confidence);
	for (guint i = 0; i < ranked->len; i++) {
		guint id = g_array_index(ranked, Ranked, i).id;

		if (!finding_blames(finding, id))
			g_ptr_array_add(cause->context, change_in(whole, id));
	}
	if (question->seeks_fix)
		add_stages(cause, question, finding->edges->pdata[0]);
}

static void note_missing_fixes(Bisection *result, const Cause *cause)
{
	for (guint i = 0; i < cause->blames->len; i++) {
		const Blame *blame = cause->blames->pdata[i];

		if (!blame->coupled && !blame->first_fixed)
			g_ptr_array_add(result->notes,
					g_strdup_printf("No later release of %s was seen to pass.",
							change_subject(blame->change)->name));
	}
}

/* A fall's pin was resolved afresh, which drops the packages that only the fall needed. */
static gboolean came_with_fall(const Findings *findings, guint id)
{
	const Edge *edge = ((const Finding *)findings->causes->pdata[0])->edges->pdata[0];

	return edge->is_fall && !mix_pin(edge->pair.before, id) && !mix_pin(findings->remedy, id);
}

/* A build tool is normally pinned by an upper bound. To upgrade it takes a lower bound. */
static Change *pin_in(Pair pair, guint id)
{
	const Package *from = mix_pin(pair.before, id);
	const Package *to = mix_pin(pair.after, id);

	if (!from || !to || to->kind != KIND_BUILD || package_compare_releases(to, from) < 0)
		return change_new(from, to);

	g_autoptr(Package) floor = package_copy(to);
	floor->build = g_strdup(BUILD_TOOL_FLOOR);
	return change_new(from, floor);
}

static void add_pins(Bisection *result, Search *search)
{
	const Findings *findings = search->findings;
	Pair pair = { search->bad, findings->remedy };

	result->pins_verified = findings->remedy_passes;
	if (search->options.seeks_fix) {
		const Finding *finding = findings->causes->pdata[0];

		pair.after = finding->minimal;
		result->pins_verified = TRUE;
	}
	if (!pair.after)
		return;

	g_autoptr(GArray) ids = mix_differences(pair.before, pair.after);
	for (guint i = 0; i < ids->len; i++) {
		guint id = g_array_index(ids, guint, i);

		if (!came_with_fall(findings, id))
			g_ptr_array_add(result->pins, pin_in(pair, id));
	}
}

static void add_suspects(Bisection *result, const Search *search)
{
	g_autoptr(GArray) ranked = rank_changes(&search->findings->first, search->closest);

	for (guint i = 0; i < ranked->len; i++) {
		Suspect *suspect = g_new0(Suspect, 1);

		suspect->change = change_in(search->closest, g_array_index(ranked, Ranked, i).id);
		suspect->share = g_array_index(ranked, Ranked, i).weight;
		g_ptr_array_add(result->suspects, suspect);
	}
}

static void add_untested_suspects(Bisection *result, const GPtrArray *changes)
{
	for (guint i = 0; changes && i < changes->len; i++) {
		const Change *change = changes->pdata[i];

		g_ptr_array_add(result->untested_suspects, change_new(change->from, change->to));
	}
}

/* The share of failures among the runs of all environments that are believed healthy, or faulty. */
static double failure_rate(const Question *question, gboolean faulty)
{
	const GPtrArray *tried = question->search->numbered;
	gboolean unrelated = question->search->findings->verdict == VERDICT_FLAKY;
	Tally sum = { 0 };

	for (guint i = 0; i < tried->len; i++) {
		const Candidate *mix = tried->pdata[i];
		Tally tally = judge_tally(question, mix);
		gboolean counts =
			unrelated ? mix == (faulty ? question->bad : question->good)
				  : (noise_chance_faulty(&question->noise, tally) > 0.5) == faulty;

		sum.passes += counts ? tally.passes : 0;
		sum.failures += counts ? tally.failures : 0;
	}
	return tally_judged(sum) > 0 ? (double)sum.failures / tally_judged(sum) : 0;
}

static void add_trials(Bisection *result, const Search *search)
{
	for (guint i = 0; i < search->trials->len; i++) {
		Trial *trial = g_memdup2(search->trials->pdata[i], sizeof(Trial));

		trial->label = g_strdup(trial->label);
		trial->measured = measurement_copy(trial->measured);
		outcome_ref(trial->outcome);
		g_ptr_array_add(result->trials, trial);
	}
}

static void note_unlike_hosts(Bisection *result, const Search *search)
{
	guint hosts = hosts_count(search);
	const char *meaning =
		search->findings->causes->len > 0
			? "Each cause was confirmed by passing and failing runs on the same kind"
			: "That alone may make their results differ";

	if (hosts > 1)
		g_ptr_array_add(
			result->notes,
			g_strdup_printf("The runs were made on %u kinds of host, which differ "
					"in hardware, drivers or system packages. %s.",
					hosts, meaning));
}

static void note_outage(Bisection *result, const Search *search)
{
	const Outcome *failure;
	guint runs = outage_count_taken_back(search, &failure);

	if (runs > 0)
		g_ptr_array_add(result->notes,
				g_strdup_printf("Something other than the environment made runs "
						"fail for a while (%s), so %u %s discarded.",
						outcome_summary(failure), runs,
						runs == 1 ? "run was" : "runs were"));
}

static void note_pin_need(Bisection *result, const Finding *finding)
{
	const Edge *edge = finding->edges->pdata[0];
	const Outcome *failure = finding->question.failure;
	g_autofree char *pinned = pin_label(finding->serves);

	g_ptr_array_add(
		result->notes,
		g_strdup_printf(
			"The pin also changes %s, because otherwise %s itself would fail: %s",
			pair_subject(edge->pair, edge->lead)->name, pinned,
			outcome_summary(failure)));
}

/* For a suite, the notes name the tests that fail with the pin. */
static void note_unverified_pin(Bisection *result, const Candidate *remedy)
{
	const Run *run = candidate_last_run(remedy, SCRIPT_FAILING);
	const char *fate = "the case fails";

	if (!run) {
		g_ptr_array_add(result->notes,
				g_strdup("The search ended before it could test the pin."));
		return;
	}
	if (run->outcome->tests && tests_count(run->outcome->tests, TEST_FAILED) > 0)
		return;
	if (run->outcome->status == STATUS_PASS) {
		g_ptr_array_add(result->notes,
				g_strdup("With the pin the case finished, but its result was not "
					 "shown to match the good environment's."));
		return;
	}
	if (run->outcome->status == STATUS_UNTESTABLE)
		fate = "the case cannot be tested";
	else if (judge_twin_fails(remedy))
		fate = "both the case and its twin fail";
	g_ptr_array_add(result->notes, g_strdup_printf("With the pin, %s: %s", fate,
						       outcome_summary(run->outcome)));
}

/* Where the release behind a fall could not be blamed itself, it is at least named. */
static void note_fall(Bisection *result, const Finding *finding, Fall fall)
{
	const Edge *edge = finding->edges->pdata[0];

	if (!fall.pair.before || edge->is_fall || !fall_within(fall.pair, edge->lead))
		return;

	g_autofree char *pusher = pin_label(mix_pin(fall.pair.after, fall.pusher));
	g_autofree char *from = pin_label(mix_pin(fall.pair.before, edge->lead));
	g_ptr_array_add(result->notes,
			g_strdup_printf("%s makes the resolver downgrade %s to %s.", pusher, from,
					mix_pin(fall.pair.after, edge->lead)->version));
}

Bisection *search_result(Search *search)
{
	const Findings *findings = search->findings;
	Bisection *result = bisection_new();
	g_autofree char *reason = ask_tell_stop(search);

	focus_set(search, findings->first.focus);
	result->runs = search->runs;
	result->seeks_fix = search->options.seeks_fix;
	result->dry_run = search->options.dry_run;
	result->cut_short = search->out_of_runs || search->impasse;
	result->ends_differ = findings->ends_differ;
	result->good_waypoint = findings->good_waypoint;
	result->expected_runs = search->options.dry_run ? search_runs_left(search) : 0;
	result->noisy = findings->first.noise.seen;
	if (result->noisy) {
		result->good_failure_rate = failure_rate(&findings->first, FALSE);
		result->bad_failure_rate = failure_rate(&findings->first, TRUE);
	}
	measure_conclude(search, result->notes);
	add_trials(result, search);
	add_untested_suspects(result, search->options.unswappable);
	note_unlike_hosts(result, search);
	note_outage(result, search);
	summary_add_tests(result, search);
	if (search->good == search->bad)
		g_ptr_array_add(result->notes, g_strdup("The two environments are identical in "
							"everything that lastgood can install."));

	if (findings->causes->len == 0) {
		result->verdict = findings->verdict;
		result->reason = g_steal_pointer(&reason);
		if (result->verdict == VERDICT_INCONCLUSIVE && findings->first.search &&
		    (result->ends_differ || result->cut_short || result->dry_run))
			add_suspects(result, search);
		return result;
	}

	result->verdict = search->options.seeks_fix ? VERDICT_FIXED : VERDICT_FOUND;
	for (guint i = 0; i < findings->causes->len; i++) {
		const Finding *finding = findings->causes->pdata[i];

		focus_set(search, finding->question.focus);
		if (finding->serves)
			note_pin_need(result, finding);
		else
			add_cause(result, finding);
		note_fall(result, finding, findings->fall);
	}
	add_pins(result, search);
	if (findings->remedy && !result->pins_verified)
		note_unverified_pin(result, findings->remedy);
	for (guint i = 0; search->options.find_fix && i < result->causes->len; i++)
		note_missing_fixes(result, result->causes->pdata[i]);
	if (reason)
		g_ptr_array_add(result->notes,
				g_strconcat("There may be more to find. ", reason, ".", NULL));
	return result;
}
