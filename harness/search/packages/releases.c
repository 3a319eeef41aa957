#include "search/packages/releases.h"

#include "model/conda_version.h"
#include "model/label.h"
#include "model/version.h"
#include "search/ask.h"
#include "search/packages/builds.h"
#include "search/packages/holders.h"
#include "search/packages/labels.h"
#include "search/packages/lead.h"
#include "search/packages/split.h"

/* The usual cost of confirming a boundary and its pin. */
static const double runs_after_release = 5;

gboolean releases_exist(const Package *from, const Package *to)
{
	if (from && to && to->kind == KIND_CONDA)
		return from->build && to->build && g_strcmp0(from->source, to->source) == 0;
	return from && to &&
	       (to->kind == KIND_PYPI || to->kind == KIND_BUILD || to->kind == KIND_PYTHON) &&
	       version_is_valid(from->version) && version_is_valid(to->version);
}

gboolean releases_share_minor(const char *a, const char *b)
{
	return version_release_part(a, 0) == version_release_part(b, 0) &&
	       version_release_part(a, 1) == version_release_part(b, 1);
}

static gboolean has_patch_number(const char *version)
{
	return strchr(version, '.') != strrchr(version, '.');
}

/* As strcmp(), for all but pip's packages. "3.11" stands for any Python 3.11. */
static int compare_release(const Release *release, const Package *package)
{
	g_autoptr(Package) pin = package_at_release(package, release->version);

	if (package->kind == KIND_PYTHON && !has_patch_number(release->version) &&
	    releases_share_minor(release->version, package->version))
		return 0;
	return package_compare_releases(pin, package);
}

/* A pin from elsewhere stands for the index's plain release of its version. */
static gboolean is_release_of(const Release *release, const Package *pin)
{
	if (!pin || pin->kind != KIND_PYPI)
		return pin && compare_release(release, pin) == 0;
	if (pin->origin == ORIGIN_INDEX)
		return version_compare(release->version, pin->version) == 0;
	return !*label_of(release->version) &&
	       labels_compare_without(release->version, pin->version) == 0;
}

static gboolean is_prerelease(PackageKind kind, const char *release)
{
	return kind == KIND_CONDA ? conda_version_is_prerelease(release)
				  : version_is_prerelease(release);
}

static gboolean has_prerelease(const Candidate *end, guint id)
{
	const Package *package = end ? mix_pin(end, id) : NULL;

	return package && is_prerelease(package->kind, package->version);
}

/* From one pin's release to the other's, with both. The caller owns the array alone. */
static GPtrArray *lead_through(const GPtrArray *all, const Package *from, const Package *to)
{
	int direction = to && package_compare_releases(to, from) < 0 ? -1 : 1;
	GPtrArray *chosen = g_ptr_array_new();

	for (guint i = 0; i < all->len; i++) {
		Release *release = all->pdata[direction < 0 ? all->len - 1 - i : i];

		if (direction * compare_release(release, from) >= 0 &&
		    (!to || direction * compare_release(release, to) <= 0))
			g_ptr_array_add(chosen, release);
	}
	return chosen;
}

/* A conda package has a build for each Python and accelerator, and only some are alike. */
static GPtrArray *comparable_releases(Search *search, const Package *from, const Package *to)
{
	gboolean is_later_python =
		to && to->kind == KIND_PYTHON && package_compare_releases(to, from) > 0;
	const GPtrArray *all = ask_releases(search, is_later_python ? to : from);

	if (!all || from->kind != KIND_CONDA)
		return all ? g_ptr_array_ref((GPtrArray *)all) : NULL;
	return builds_alike(all, from, to, manifest_python(candidate_manifest(search->bad)));
}

typedef GPtrArray *(*LabelWalk)(const GPtrArray *releases, const Package *from, const Package *to);

static Step list_between(Search *search, guint id, const Package *from, const Package *to,
			 LabelWalk walk, GPtrArray **between)
{
	g_autoptr(GPtrArray) all = comparable_releases(search, from, to);

	if (!all)
		return STEP_WAITING;

	gboolean prereleases = search->options.prereleases || has_prerelease(search->good, id) ||
			       has_prerelease(search->bad, id);
	g_autoptr(GPtrArray) way =
		from->kind == KIND_PYPI ? walk(all, from, to) : lead_through(all, from, to);

	*between = g_ptr_array_new();
	for (guint i = 0; i < way->len; i++) {
		Release *release = way->pdata[i];

		if (!is_release_of(release, from) && !is_release_of(release, to) &&
		    (prereleases || !is_prerelease(from->kind, release->version)))
			g_ptr_array_add(*between, release);
	}
	return STEP_DONE;
}

Step releases_between(Search *search, guint id, const Package *from, const Package *to,
		      GPtrArray **between)
{
	return list_between(search, id, from, to, labels_lead_through, between);
}

Step releases_spanned(Search *search, guint id, const Package *from, const Package *to,
		      GPtrArray **between)
{
	return list_between(search, id, from, to, labels_span, between);
}

GPtrArray *releases_pin(const Package *like, const char *version)
{
	GPtrArray *pins = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);

	g_ptr_array_add(pins, package_at_release(like, version));
	return pins;
}

static gboolean is_nearer_in_time(const Release *release, const Release *rival, const Release *lead)
{
	if (!release->uploaded || !lead->uploaded)
		return FALSE;
	return !rival ||
	       ABS(release->uploaded - lead->uploaded) < ABS(rival->uploaded - lead->uploaded);
}

/*
 * Of a companion's releases, the one made for `lead`: by number, or else by date. The nightlies of
 * many weeks share a minor version, so for one of them the date says more.
 */
static const char *matching_version(const GPtrArray *releases, Pair pair, guint id,
				    const Release *lead)
{
	const Package *from = mix_pin(pair.before, id);
	const Package *to = mix_pin(pair.after, id);
	g_autoptr(GPtrArray) way = labels_lead_through(releases, from, to);
	gboolean takes_prereleases = version_is_prerelease(from->version) ||
				     version_is_prerelease(to->version) ||
				     version_is_prerelease(lead->version);
	const Release *namesake = NULL;
	const Release *by_number = NULL;
	const Release *by_date = NULL;

	for (guint i = 0; i < way->len; i++) {
		const Release *release = way->pdata[i];

		if (version_compare(release->version, lead->version) == 0)
			return release->version;
		if (version_is_prerelease(release->version) && !takes_prereleases)
			continue;
		if (labels_compare_without(release->version, lead->version) == 0)
			namesake = release;
		if (releases_share_minor(release->version, lead->version) &&
		    (!by_number || version_compare(release->version, by_number->version) > 0))
			by_number = release;
		if (is_nearer_in_time(release, by_date, lead))
			by_date = release;
	}
	if (namesake)
		return namesake->version;
	if (by_date && (!by_number || strstr(lead->version, "dev")))
		return by_date->version;
	return by_number ? by_number->version : NULL;
}

static gboolean can_keep_step(Pair pair, guint id, guint lead_id)
{
	const Package *to = mix_pin(pair.after, id);

	return id != lead_id && releases_exist(mix_pin(pair.before, id), to) &&
	       to->kind == KIND_PYPI;
}

static Step pin_companion(Search *search, Pair pair, guint id, const Release *lead, GPtrArray *pins)
{
	const Package *to = mix_pin(pair.after, id);
	const GPtrArray *releases = ask_releases(search, to);
	const char *version = releases ? matching_version(releases, pair, id, lead) : NULL;

	if (version)
		g_ptr_array_add(pins, package_new(to->kind, to->name, version));
	return releases ? STEP_DONE : STEP_WAITING;
}

/* Units that were seen not to move apart, though they declare nothing, keep step with the lead. */
static Step pin_companions(Search *search, const Changes *changes, guint lead_id,
			   const Release *lead, GPtrArray *pins)
{
	for (guint unit = 0; unit < changes->units; unit++) {
		guint id = lead_of_unit(changes, unit);

		if (can_keep_step(changes->pair, id, lead_id) &&
		    pin_companion(search, changes->pair, id, lead, pins) == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}

/* An add-on may come out days before the framework that it is numbered after, as torch-xla does. */
static Step pin_namesakes(Search *search, const Changes *changes, guint lead_id,
			  const Release *lead, GPtrArray *pins)
{
	Pair pair = changes->pair;
	const Package *from = mix_pin(pair.before, lead_id);
	const Package *to = mix_pin(pair.after, lead_id);

	for (guint i = 0; i < changes->count; i++) {
		guint id = changes->ranked[i].id;

		if (can_keep_step(pair, id, lead_id) &&
		    releases_share_minor(mix_pin(pair.before, id)->version, from->version) &&
		    releases_share_minor(mix_pin(pair.after, id)->version, to->version) &&
		    pin_companion(search, pair, id, lead, pins) == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}

/* What the other changes of a pair do while one package goes through its releases. */
typedef enum {
	OTHERS_STAY,           /* on the near side, as far as the resolver allows */
	OTHERS_GO_AHEAD,       /* to the far side, likewise */
	OTHERS_KEEP_STEP,      /* at the releases that match */
	OTHERS_STAY_LENIENTLY, /* and a release that cannot be judged is on the near side */
	OTHERS_KEEP_TIME,      /* at the releases of its day */
	OTHERS_RESOLVE_AFRESH, /* as on the bad end's date */
} Others;

static MoveWay way_of(Others others)
{
	if (others == OTHERS_KEEP_TIME)
		return MOVE_IN_TIME;
	return others == OTHERS_RESOLVE_AFRESH ? MOVE_AFRESH : MOVE_NEARBY;
}

/* A release that broke something else outweighs all the others together. */
static double prior_of(const Search *search, const Package *release, guint others)
{
	const Change *favourite = rank_favourite(search, release);

	/* Among the patch releases of Python, most changes come with a new minor version. */
	if (release->kind == KIND_CONDA && package_is_interpreter(release) &&
	    version_release_part(release->version, 2) == 0)
		return 1.0 + others;
	if (release->kind == KIND_PYTHON && version_release_part(release->version, 2) > 0)
		return 1.0 / (2 + 2 * others);
	return favourite && package_same_pin(favourite->to, release) ? 1 + 4.0 * others : 1;
}

/* NULL while it waits. */
static ReleaseLine *line_of_releases(Search *search, const Changes *changes, guint id,
				     Others others)
{
	Pair pair = changes->pair;
	g_autofree char *key = g_strdup_printf("releases %u %u %u %d", pair.before->serial,
					       pair.after->serial, id, others);
	ReleaseLine *line = release_line_recall(
		search, key, others == OTHERS_STAY_LENIENTLY ? PURPOSE_CONTEXT : PURPOSE_RELEASES);
	const Package *to = mix_pin(pair.after, id);
	g_autoptr(GPtrArray) between = NULL;

	if (line->pins->len > 0)
		return line;
	if (releases_between(search, id, mix_pin(pair.before, id), to, &between) == STEP_WAITING)
		return NULL;

	g_autoptr(GArray) holders = g_array_new(FALSE, FALSE, sizeof(guint));
	if (between->len > 0 && id != lead_of_changes(changes) &&
	    holders_list(search, changes, id, holders) == STEP_WAITING)
		return NULL;

	g_autoptr(GPtrArray) moves = g_ptr_array_new_with_free_func((void *)g_ptr_array_unref);
	for (guint i = 0; i < between->len; i++) {
		const Release *release = between->pdata[i];

		g_ptr_array_add(moves, releases_pin(to, release->version));
		if (others == OTHERS_KEEP_STEP &&
		    pin_companions(search, changes, id, release, moves->pdata[i]) == STEP_WAITING)
			return NULL;
		if (others == OTHERS_KEEP_TIME &&
		    pin_namesakes(search, changes, id, release, moves->pdata[i]) == STEP_WAITING)
			return NULL;
	}

	line->id = id;
	line->lead = lead_of_changes(changes);
	line->guarded = others != OTHERS_RESOLVE_AFRESH;
	line->way = way_of(others);
	line->line.lenient = others == OTHERS_STAY_LENIENTLY;
	line->moves = others == OTHERS_GO_AHEAD ? (Pair){ pair.after, pair.before } : pair;
	line->line.runs_afterwards = runs_after_release;
	release_line_add(line, pair.before, NULL, 0);
	for (guint i = 0; i < moves->len; i++) {
		const Package *release = ((GPtrArray *)moves->pdata[i])->pdata[0];

		release_line_add(line, NULL, g_ptr_array_ref(moves->pdata[i]),
				 prior_of(search, release, moves->len));
		line_point(&line->line, i + 1)->refusal = holders_veto(pair, holders, id, release);
	}
	release_line_add(line, pair.after, NULL, prior_of(search, to, moves->len));
	return line;
}

static Step search_releases(const Question *question, const Changes *changes, guint id,
			    Others others, Pair *pair, GPtrArray *searched)
{
	ReleaseLine *line = line_of_releases(question->search, changes, id, others);
	Bracket bracket;

	if (!line || line_search(question, &line->line, &bracket) == STEP_WAITING)
		return STEP_WAITING;
	g_ptr_array_add(searched, line);
	*pair = line_pair(&line->line, bracket);
	return STEP_DONE;
}

/*
 * Lets the resolver make one change with only what that needs. It knows what requirements do not
 * tell, such as which releases have wheels for another interpreter.
 */
static Step bridge(const Question *question, guint id, Pair *pair)
{
	const Package *to = mix_pin(pair->after, id);
	g_autofree char *release = package_release(to);
	g_autoptr(GPtrArray) pins = releases_pin(to, release);
	const Query *moved = ask_move(question->search, pair->before, pair->after, pins);
	guint distance = mix_distance(pair->before, pair->after);

	if (!moved)
		return STEP_WAITING;
	if (!moved->candidate || mix_distance(pair->before, moved->candidate) >= distance ||
	    mix_distance(moved->candidate, pair->after) >= distance)
		return STEP_DONE;
	return split_at(question, moved->candidate, pair);
}

/* The lead first, then the likeliest of the others. The caller owns the array. */
static GArray *ids_to_try(const Changes *changes)
{
	GArray *ids = g_array_new(FALSE, FALSE, sizeof(guint));
	guint lead = lead_of_changes(changes);

	for (guint i = 0; i < changes->count; i++) {
		guint id = changes->ranked[i].id;

		if (!releases_exist(mix_pin(changes->pair.before, id),
				    mix_pin(changes->pair.after, id)))
			continue;
		if (id == lead)
			g_array_prepend_val(ids, id);
		else
			g_array_append_val(ids, id);
	}
	/* Among many units that would not split, more of the same only burns runs. */
	if (changes->units > FINEST_SPLIT)
		g_array_set_size(ids, MIN(ids->len, 2));
	return ids;
}

Step releases_bisect(const Question *question, const Changes *changes, Pair *pair,
		     GPtrArray *searched)
{
	g_autoptr(GArray) ids = ids_to_try(changes);
	gboolean stuck = changes->units > 1;

	for (guint i = 0; stuck && i < ids->len && pair_equal(*pair, changes->pair); i++) {
		if (bridge(question, g_array_index(ids, guint, i), pair) == STEP_WAITING)
			return STEP_WAITING;
	}
	for (guint i = 0; i < ids->len && pair_equal(*pair, changes->pair); i++) {
		guint id = g_array_index(ids, guint, i);
		gboolean in_step = stuck && changes->units <= FINEST_SPLIT &&
				   pair_subject(*pair, id)->kind == KIND_PYPI;

		if (search_releases(question, changes, id, in_step ? OTHERS_KEEP_STEP : OTHERS_STAY,
				    pair, searched) == STEP_WAITING)
			return STEP_WAITING;
		if (!in_step && changes->count > 1 && pair_equal(*pair, changes->pair) &&
		    search_releases(question, changes, id, OTHERS_GO_AHEAD, pair, searched) ==
			    STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}

Step releases_bisect_leniently(const Question *question, const Changes *changes, Pair *pair,
			       GPtrArray *searched)
{
	guint lead = lead_of_changes(changes);

	if (!releases_exist(mix_pin(pair->before, lead), mix_pin(pair->after, lead)))
		return STEP_DONE;
	return search_releases(question, changes, lead, OTHERS_STAY_LENIENTLY, pair, searched);
}

Step releases_bisect_afresh(const Question *question, const Changes *changes, guint id, Pair *pair,
			    GPtrArray *searched)
{
	return search_releases(question, changes, id, OTHERS_RESOLVE_AFRESH, pair, searched);
}

Step releases_bisect_in_time(const Question *question, const Changes *changes, Pair *pair,
			     GPtrArray *searched)
{
	return search_releases(question, changes, lead_of_changes(changes), OTHERS_KEEP_TIME, pair,
			       searched);
}
