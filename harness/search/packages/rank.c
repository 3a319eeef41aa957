#include "search/packages/rank.h"

#include "model/requirement.h"
#include "model/version.h"
#include "search/findings.h"
#include "search/packages/releases.h"

#include <math.h>

typedef enum {
	CLUE_CHANGED,     /* a package that was never imported can still be the cause */
	CLUE_USED,        /* imported, or a variable */
	CLUE_CALLED,      /* a dependency of the package that raised */
	CLUE_NAMED,       /* in the message */
	CLUE_INTERPRETER, /* first, as both ends are best compared on one */
	CLUE_FAVOURITE,   /* it is known to have broken something else */
	CLUE_BLAMED,      /* for other tests of the suite */
	CLUE_COUNT,
} Clue;

/* The changes that have a clue share its weight, so a rare clue counts for more. */
static const double clue_weights[CLUE_COUNT] = {
	[CLUE_CHANGED] = 0.04,    [CLUE_USED] = 0.22,   [CLUE_CALLED] = 0.2, [CLUE_NAMED] = 0.6,
	[CLUE_INTERPRETER] = 0.8, [CLUE_FAVOURITE] = 3, [CLUE_BLAMED] = 0.5,
};
static const double innermost_weight = 0.55;
static const double outward_decay = 0.2;
static const double patch_release_discount = 0.5;

typedef struct {
	const char *message; /* of the failure, or NULL */
	const char *unbuilt; /* the package whose build is the failure, or NULL */
	GHashTable *used;    /* modules and package names */
	GHashTable *words;   /* of the message */
	GPtrArray *stack;    /* Package, innermost first */
} Clues;

static void clues_clear(Clues *clues)
{
	g_hash_table_unref(clues->used);
	g_hash_table_unref(clues->words);
	g_ptr_array_unref(clues->stack);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clues, clues_clear)

static void add_all(GHashTable *set, const char *const *names)
{
	for (size_t i = 0; names && names[i]; i++)
		g_hash_table_add(set, g_strdup(names[i]));
}

static gboolean is_among(const Package *package, GHashTable *names)
{
	if (!package)
		return FALSE;
	for (size_t i = 0; package->modules && package->modules[i]; i++) {
		if (g_hash_table_contains(names, package->modules[i]))
			return TRUE;
	}
	return g_hash_table_contains(names, package->name);
}

static void add_words(GHashTable *words, const char *text)
{
	static const char letters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-";

	while (text && *text) {
		size_t length = strspn(text, letters);

		if (length > 0)
			g_hash_table_add(words, g_strndup(text, length));
		/* What follows a slash is a path, which names every folder on the way. */
		text += *text == '/' ? strcspn(text, " ") : MAX(length, 1);
	}
}

static void add_stack(Clues *clues, const Candidate *mix, GStrv modules)
{
	for (size_t i = 0; modules && modules[i]; i++) {
		for (guint id = 0; id < mix_size(mix); id++) {
			const Package *pin = mix_pin(mix, id);

			if (pin_has_module(pin, modules[i]) &&
			    !g_ptr_array_find(clues->stack, pin, NULL))
				g_ptr_array_add(clues->stack, (void *)pin);
		}
	}
}

/* Before any run has told what is imported: what the case names, and all that it depends on. */
static void add_hinted(Clues *clues, const Search *search, const Candidate *mix)
{
	guint known = 0;

	add_all(clues->used, search->options.hints);
	while (known != g_hash_table_size(clues->used)) {
		known = g_hash_table_size(clues->used);
		for (guint id = 0; id < mix_size(mix); id++) {
			const Package *pin = mix_pin(mix, id);

			if (!is_among(pin, clues->used) || !pin->dependencies)
				continue;
			for (guint i = 0; i < pin->dependencies->len; i++) {
				const Requirement *needed = pin->dependencies->pdata[i];

				g_hash_table_add(clues->used, g_strdup(needed->name));
			}
		}
	}
}

static void add_loaded(Clues *clues, const Candidate *mix)
{
	if (candidate_count(mix, SCRIPT_FAILING) > 0) {
		const Outcome *first = candidate_run(mix, SCRIPT_FAILING, 0)->trial->outcome;

		add_all(clues->used, (const char *const *)first->loaded);
	}
}

static Clues gather_clues(const Question *question, Pair pair)
{
	Clues clues = {
		.used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.stack = g_ptr_array_new(),
	};
	/* A near side that cannot be judged, or that is broken, is the one to explain. */
	gboolean before_passes = judge_tally(question, pair.before).passes > 0;
	const Candidate *failing = before_passes ? pair.after : pair.before;

	add_loaded(&clues, pair.before);
	add_loaded(&clues, pair.after);
	if (g_hash_table_size(clues.used) == 0)
		add_hinted(&clues, question->search, pair.after);

	const Outcome *failure = judge_typical_failure(question, failing);
	if (failure) {
		clues.message = outcome_summary(failure);
		clues.unbuilt = failure->unbuilt;
		add_words(clues.words, clues.message);
		add_stack(&clues, failing, failure->traceback);
	}
	return clues;
}

static gboolean is_called(const Clues *clues, const Package *package)
{
	const Package *raiser = clues->stack->len > 0 ? clues->stack->pdata[0] : NULL;

	return package_requirement_of(raiser, package->name) != NULL;
}

static guint stack_depth(const Clues *clues, const Package *package)
{
	for (guint i = 0; i < clues->stack->len; i++) {
		if (package_compare_names(clues->stack->pdata[i], package) == 0)
			return i + 1;
	}
	return 0;
}

static gboolean is_mentioned(const Clues *clues, const Package *package)
{
	g_autofree char *as_module = g_strdelimit(g_strdup(package->name), "-", '_');

	return clues->message &&
	       (strstr(clues->message, package->name) || strstr(clues->message, as_module));
}

static gboolean is_patch_release(const Package *from, const Package *to)
{
	return from && to && to->kind != KIND_VARIABLE &&
	       releases_share_minor(from->version, to->version);
}

const Change *rank_favourite(const Search *search, const Package *package)
{
	const GPtrArray *favourites = search->options.favourites;

	for (guint i = 0; favourites && i < favourites->len; i++) {
		if (package_compare_names(change_subject(favourites->pdata[i]), package) == 0)
			return favourites->pdata[i];
	}
	return NULL;
}

static gboolean breaks_other_tests(const Search *search, guint id)
{
	const GPtrArray *causes = search->findings->causes;

	for (guint i = 0; search->focus.test && i < causes->len; i++) {
		if (finding_blames(causes->pdata[i], id))
			return TRUE;
	}
	return FALSE;
}

/* How large a part of each clue's weight a change can claim. */
typedef struct {
	double on[CLUE_COUNT];
} Claims;

static Claims claims_of(const Search *search, const Clues *clues, Pair pair, guint id)
{
	const Package *from = mix_pin(pair.before, id);
	const Package *to = mix_pin(pair.after, id);
	const Package *subject = pair_subject(pair, id);
	double size = is_patch_release(from, to) ? patch_release_discount : 1;
	gboolean imported = is_among(from, clues->used) || is_among(to, clues->used);
	Claims claims = { 0 };

	/* A build uses its tools and nothing else, and a script uses none of them. */
	if (clues->unbuilt || subject->kind == KIND_BUILD)
		imported = clues->unbuilt && subject->kind == KIND_BUILD;
	claims.on[CLUE_CHANGED] = size;
	claims.on[CLUE_USED] = imported || subject->kind == KIND_VARIABLE ? size : 0;
	claims.on[CLUE_CALLED] = imported && is_called(clues, subject) ? size : 0;
	claims.on[CLUE_NAMED] = is_among(from, clues->words) || is_among(to, clues->words);
	if (subject->kind == KIND_BUILD && !clues->unbuilt)
		claims.on[CLUE_NAMED] = 0;
	claims.on[CLUE_INTERPRETER] = package_is_interpreter(subject);
	claims.on[CLUE_FAVOURITE] = rank_favourite(search, subject) != NULL;
	claims.on[CLUE_BLAMED] = breaks_other_tests(search, id);
	return claims;
}

static int compare_ranked(const void *a, const void *b)
{
	double first = ((const Ranked *)a)->weight;
	double second = ((const Ranked *)b)->weight;

	return (first < second) - (first > second);
}

GArray *rank_changes(const Question *question, Pair pair)
{
	g_auto(Clues) clues = gather_clues(question, pair);
	g_autoptr(GArray) ids = mix_differences(pair.before, pair.after);
	g_autofree Claims *claims = g_new(Claims, ids->len);
	GArray *ranked = g_array_new(FALSE, FALSE, sizeof(Ranked));
	Claims all = { 0 };
	double total = 0;

	for (guint i = 0; i < ids->len; i++) {
		claims[i] = claims_of(question->search, &clues, pair, g_array_index(ids, guint, i));
		for (Clue clue = 0; clue < CLUE_COUNT; clue++)
			all.on[clue] += claims[i].on[clue];
	}
	for (guint i = 0; i < ids->len; i++) {
		Ranked change = { .id = g_array_index(ids, guint, i) };

		change.depth = stack_depth(&clues, pair_subject(pair, change.id));
		change.mentioned = is_mentioned(&clues, pair_subject(pair, change.id));
		if (change.depth > 0)
			change.weight = innermost_weight * pow(outward_decay, change.depth - 1);
		for (Clue clue = 0; clue < CLUE_COUNT; clue++) {
			if (claims[i].on[clue] > 0)
				change.weight +=
					clue_weights[clue] * claims[i].on[clue] / all.on[clue];
		}
		total += change.weight;
		g_array_append_val(ranked, change);
	}
	for (guint i = 0; i < ranked->len; i++)
		g_array_index(ranked, Ranked, i).weight /= total;
	g_array_sort(ranked, compare_ranked);
	return ranked;
}
