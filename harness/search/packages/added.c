#include "search/packages/added.h"

#include "model/requirement.h"
#include "model/version.h"
#include "search/ask.h"
#include "search/packages/mix.h"
#include "search/packages/releases.h"

static gboolean is_added(const Finding *finding, const Edge *edge, guint id)
{
	const Package *pin = mix_pin(edge->pair.after, id);

	return pin && pin->kind == KIND_PYPI && pin->origin == ORIGIN_INDEX &&
	       version_is_valid(pin->version) && !mix_pin(finding->origin, id) &&
	       mix_pin(finding->question.bad, id);
}

/* A package that is the culprit all by itself is blamed for being there, whatever its release. */
static gboolean comes_with_culprit(const Edge *edge, guint id)
{
	const Package *pin = mix_pin(edge->pair.after, id);

	if (mix_pin(edge->pair.before, id) != pin)
		return pair_distance(edge->pair) > 1;

	g_autoptr(GPtrArray) needs =
		mix_list_needs(edge->pair.after, pair_subject(edge->pair, edge->lead));
	return g_ptr_array_find_with_equal_func(needs, pin->name, g_str_equal, NULL);
}

/* Where the run does not tell what it imported, anything may have been. */
static gboolean may_have_run(const Package *pin, const Outcome *failure)
{
	if (!failure || !failure->loaded || !failure->loaded[0] || !pin->modules ||
	    !pin->modules[0])
		return TRUE;
	for (size_t i = 0; pin->modules[i]; i++) {
		if (g_strv_contains((const char *const *)failure->loaded, pin->modules[i]))
			return TRUE;
	}
	return FALSE;
}

static gboolean is_admitted(const Candidate *mix, const Package *pin)
{
	for (guint id = 0; id < mix_size(mix); id++) {
		const GPtrArray *needs = mix_pin(mix, id) ? mix_pin(mix, id)->dependencies : NULL;

		for (guint i = 0; needs && i < needs->len; i++) {
			const Requirement *need = needs->pdata[i];

			if (g_str_equal(need->name, pin->name) && !requirement_admits(need, pin))
				return FALSE;
		}
	}
	return TRUE;
}

/* Sets `when` to the time at which the culprit's first bad release came out, or to 0. */
static Step find_culprit_date(Search *search, const Edge *edge, gint64 *when)
{
	const Package *culprit = mix_pin(edge->pair.after, edge->lead);

	*when = 0;
	if (!releases_exist(mix_pin(edge->pair.before, edge->lead), culprit))
		return STEP_DONE;

	const GPtrArray *releases = ask_releases(search, culprit);
	if (!releases)
		return STEP_WAITING;
	*when = releases_find_upload(releases, culprit->version);
	return STEP_DONE;
}

/* The two earlier releases that are likeliest to work. Either may be NULL. */
typedef struct {
	const Release *of_the_day; /* the newest when the culprit came out, so its authors ran it */
	const Release *oldest;     /* that the requirements admit */
} Probes;

static Probes choose_probes(const GPtrArray *releases, const Candidate *mix, const Package *pin,
			    gint64 day)
{
	Probes probes = { 0 };

	for (guint i = 0; i < releases->len; i++) {
		const Release *release = releases->pdata[i];
		g_autoptr(Package) earlier = package_at_release(pin, release->version);

		if (package_compare_releases(earlier, pin) >= 0 || release->yanked ||
		    version_is_prerelease(release->version) || !is_admitted(mix, earlier))
			continue;
		if (!probes.oldest)
			probes.oldest = release;
		if (release->uploaded && release->uploaded <= day)
			probes.of_the_day = release;
	}
	return probes;
}

static Step try_release(const Question *question, const Edge *edge, guint id,
			const Release *release, Candidate **passing)
{
	Candidate *failing = edge->pair.after;
	g_autoptr(GPtrArray) pins = releases_pin(mix_pin(failing, id), release->version);
	const Query *moved = ask_move(question->search, failing, failing, pins);
	Side side;

	if (!moved)
		return STEP_WAITING;
	if (!moved->candidate || (id != edge->lead && mix_pin(moved->candidate, edge->lead) !=
							      mix_pin(failing, edge->lead)))
		return STEP_DONE;
	if (!moved->candidate->label)
		moved->candidate->label = pin_label(pins->pdata[0]);
	if (judge_side(question, moved->candidate, PURPOSE_RELEASES, &side) == STEP_WAITING)
		return STEP_WAITING;
	*passing = side == SIDE_BEFORE ? moved->candidate : NULL;
	return STEP_DONE;
}

static Step try_earlier(const Question *question, const Edge *edge, guint id, Candidate **passing)
{
	const Package *pin = mix_pin(edge->pair.after, id);
	const GPtrArray *releases = ask_releases(question->search, pin);
	gint64 day;

	if (!releases || find_culprit_date(question->search, edge, &day) == STEP_WAITING)
		return STEP_WAITING;

	Probes probes = choose_probes(releases, edge->pair.after, pin, day);
	if (probes.of_the_day &&
	    try_release(question, edge, id, probes.of_the_day, passing) == STEP_WAITING)
		return STEP_WAITING;
	if (*passing || !probes.oldest)
		return STEP_DONE;
	return try_release(question, edge, id, probes.oldest, passing);
}

Step added_find_passing(const Finding *finding, const Edge *edge, Candidate **passing)
{
	const Question *question = &finding->question;
	const Outcome *failure = judge_typical_failure(question, edge->pair.after);

	*passing = NULL;
	for (guint id = 0; id < mix_size(edge->pair.after) && !*passing; id++) {
		if (question->seeks_fix || !is_added(finding, edge, id))
			continue;
		if (ask_descriptions(question->search, edge->pair) == STEP_WAITING)
			return STEP_WAITING;
		if (comes_with_culprit(edge, id) &&
		    may_have_run(mix_pin(edge->pair.after, id), failure) &&
		    try_earlier(question, edge, id, passing) == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}
