#include "search/upstream/lines.h"

#include "search/evidence/confirm.h"
#include "search/evidence/line.h"
#include "search/findings.h"
#include "search/upstream/order.h"

enum {
	/* Without noise. The lines are a help, and not worth more runs than the release was. */
	MOST_RUNS = 30,
	MOST_GUESSES = 16,
	MOST_GUESSES_IN_THE_DARK = 8, /* where not even all the hunks together can be judged */
	MOST_LONE_TRIES = 3,
	MOST_LONE_FILES = 3,
	HUNKS_FOR_A_LONE_TRY = 4,
	NOISE_FACTOR = 3,
	MOST_TELLING_HUNKS = 20,
	RUNS_TO_CONFIRM_LINES = 3,
};

/* The part of the prior that is spread evenly over the hunks, whatever the clues say. */
static const double even_share = 0.2;

/*
 * Hunks are tried by applying them to the earlier code, or by taking them back from the later. In
 * either case the question is turned so that SIDE_AFTER means that they have changed the result.
 */
typedef struct {
	Question question;
	Difference difference;
	gboolean undoes;
} Trying;

/* Growing sets: those that are needed, with ever more of the pool. Each is of RankedHunk. */
typedef struct {
	Line line;
	Trying trying;
	GArray *hunks;
	guint needed; /* the first of them */
} HunkLine;

static Trying trying_new(const Question *question, const Difference *difference, gboolean undoes)
{
	Trying trying = { *question, *difference, undoes };

	trying.question.seeks_fix ^= undoes;
	return trying;
}

static GArray *ranked_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(RankedHunk));
}

static const RankedHunk *ranked_at(const GArray *hunks, guint index)
{
	return &g_array_index(hunks, RankedHunk, index);
}

static const Hunk *hunk_at(const Trying *trying, const GArray *hunks, guint index)
{
	return trying->difference.hunks->pdata[ranked_at(hunks, index)->position];
}

static void keep_only(GArray *hunks, const GArray *chosen, guint count)
{
	g_array_set_size(hunks, 0);
	g_array_append_vals(hunks, chosen->data, count);
}

/* The candidate in which the first `count` of them are tried. */
static Candidate *lay_first(const Trying *trying, const GArray *hunks, guint count)
{
	guint total = trying->difference.hunks->len;
	g_autofree gboolean *applied = g_new(gboolean, total);
	g_autofree char *label = g_strdup_printf("%u of %u hunks%s", count, total,
						 trying->undoes ? " reverted" : "");

	for (guint i = 0; i < total; i++)
		applied[i] = trying->undoes;
	for (guint i = 0; i < count; i++)
		applied[ranked_at(hunks, i)->position] = !trying->undoes;
	return laid_hunks(trying->question.search->laid, &trying->difference, applied, label);
}

static Step judge_first(const Trying *trying, const GArray *hunks, guint count, Side *side)
{
	return judge_side(&trying->question, lay_first(trying, hunks, count), PURPOSE_LINES, side);
}

static Step make_point(G_GNUC_UNUSED Search *search, Line *base, guint index)
{
	const HunkLine *line = (HunkLine *)base;

	line_point(base, index)->candidate =
		lay_first(&line->trying, line->hunks, line->needed + index);
	return STEP_DONE;
}

static void clear_line(Line *line)
{
	g_array_unref(((HunkLine *)line)->hunks);
}

static Line *recall_line(const Trying *trying, GArray *hunks, guint needed)
{
	Candidate *near = lay_first(trying, hunks, needed);
	Candidate *far = lay_first(trying, hunks, hunks->len);
	g_autofree char *key = g_strdup_printf("hunks %u %u", near->serial, far->serial);
	HunkLine *line = (HunkLine *)line_recall(trying->question.search, key, PURPOSE_LINES,
						 sizeof(HunkLine));
	double total = 0;

	if (line->hunks)
		return &line->line;
	line->trying = *trying;
	line->hunks = g_array_copy(hunks);
	line->needed = needed;
	line->line.make = make_point;
	line->line.clear = clear_line;
	line->line.lenient = TRUE;
	line->line.runs_afterwards = RUNS_TO_CONFIRM_LINES;
	for (guint i = needed; i < hunks->len; i++)
		total += ranked_at(hunks, i)->weight;
	line_add(&line->line, near, 0);
	for (guint i = needed; i < hunks->len; i++)
		line_add(&line->line, i + 1 == hunks->len ? far : NULL,
			 even_share / (hunks->len - needed) + ranked_at(hunks, i)->weight / total);
	return &line->line;
}

/*
 * `hunks` change the result together, and still do after each round. A round finds the shortest
 * start of them that does, whose last is therefore needed, and moves that to the front.
 */
static Step drop_needless(const Trying *trying, GArray *hunks)
{
	for (guint needed = 0; needed < hunks->len; needed++) {
		Side side = SIDE_BEFORE;
		Bracket bracket;

		if (needed > 0 && judge_first(trying, hunks, needed, &side) == STEP_WAITING)
			return STEP_WAITING;
		if (side == SIDE_AFTER) {
			g_array_set_size(hunks, needed);
			break;
		}
		if (line_search(&trying->question, recall_line(trying, hunks, needed), &bracket) ==
		    STEP_WAITING)
			return STEP_WAITING;

		RankedHunk last = *ranked_at(hunks, needed + bracket.after - 1);
		g_array_set_size(hunks, needed + bracket.after - 1);
		g_array_insert_val(hunks, needed, last);
	}
	return STEP_DONE;
}

/* The runs that were made on the way to the lines, not counting those that confirm them. */
static guint count_runs(const Search *search)
{
	guint count = 0;

	for (guint i = 0; i < search->trials->len; i++)
		count += ((const Trial *)search->trials->pdata[i])->purpose == PURPOSE_LINES;
	return count;
}

/* Gives up, in place of asking for a run beyond the lines' share. */
static Step within_budget(const Trying *trying, GArray *hunks, guint most,
			  Step (*plan)(const Trying *, GArray *))
{
	Search *search = trying->question.search;
	gboolean was_stopped = search->stopped;
	gboolean is_spent =
		count_runs(search) >= most * (trying->question.noise.seen ? NOISE_FACTOR : 1);

	search->stopped |= is_spent;

	Step step = plan(trying, hunks);
	search->stopped = was_stopped;
	if (step != STEP_WAITING || !is_spent)
		return step;
	search->out_of_runs = FALSE;
	return STEP_GAVE_UP;
}

static int compare_positions(const void *a, const void *b)
{
	guint first = ((const RankedHunk *)a)->position;
	guint second = ((const RankedHunk *)b)->position;

	return (first > second) - (first < second);
}

static Step narrow(const Trying *trying, GArray *hunks)
{
	Upstream *upstream = trying->question.search->findings->upstream;
	Step step = within_budget(trying, hunks, MOST_RUNS, drop_needless);
	Pair pair = { lay_first(trying, hunks, 0), lay_first(trying, hunks, hunks->len) };
	double confidence;

	if (step == STEP_WAITING)
		return STEP_WAITING;
	upstream->hunks = trying->difference.hunks->len;
	if (step == STEP_GAVE_UP && hunks->len > MOST_TELLING_HUNKS)
		return STEP_DONE;
	if (confirm_pair(&trying->question, pair, CLAIM_LINES, &confidence) == STEP_WAITING)
		return STEP_WAITING;

	g_array_sort(hunks, compare_positions);
	for (guint i = 0; i < hunks->len; i++) {
		const Hunk *hunk = hunk_at(trying, hunks, i);

		upstream_add_lines(upstream, hunk->file, hunk->function, hunk->diff);
	}
	upstream->fewest = step == STEP_DONE;
	upstream->taken_back = trying->undoes;
	return STEP_DONE;
}

/* Most often one of the likeliest is enough, and the order has put others in front of it. */
static Step try_alone(const Trying *trying, GArray *order)
{
	g_autoptr(GArray) likeliest = g_array_copy(order);

	g_array_sort(likeliest, ranked_compare_weights);
	for (guint i = 0; i < MIN(order->len / HUNKS_FOR_A_LONE_TRY, MOST_LONE_TRIES); i++) {
		Side side;

		if (judge_first(trying, likeliest, 1, &side) == STEP_WAITING)
			return STEP_WAITING;
		if (side == SIDE_AFTER) {
			keep_only(order, likeliest, 1);
			break;
		}
		g_array_remove_index(likeliest, 0);
	}
	return STEP_DONE;
}

Step lines_of_commits(const Question *question, const Difference *difference)
{
	const Trying trying = trying_new(question, difference, FALSE);
	g_auto(Clues) clues = { 0 };

	if (clues_gather(question, &clues) == STEP_WAITING)
		return STEP_WAITING;

	g_autoptr(GArray) hunks = order_hunks(&clues, difference->hunks, FALSE);
	return try_alone(&trying, hunks) == STEP_WAITING ? STEP_WAITING : narrow(&trying, hunks);
}

/* Where the batch of that many groups ends. */
static guint find_batch_end(const GArray *order, guint start, guint groups)
{
	while (start < order->len && groups > 0)
		groups -= ranked_at(order, start++)->ends_group;
	return start;
}

/*
 * Most mixes of two wheels do not even import. So this tries ever larger batches, the likeliest
 * first, halves one that cannot be judged, and does without a single group that cannot. It leaves
 * the hunks that change the result, or gives up and leaves all.
 */
static Step guess(const Trying *trying, GArray *order)
{
	g_autoptr(GArray) tried = ranked_new();
	guint groups = 1;

	for (guint start = 0; start < order->len;) {
		guint end = find_batch_end(order, start, groups);
		guint kept = tried->len;
		Side side;

		g_array_append_vals(tried, ranked_at(order, start), end - start);
		if (judge_first(trying, tried, tried->len, &side) == STEP_WAITING)
			return STEP_WAITING;
		if (side == SIDE_AFTER) {
			keep_only(order, tried, tried->len);
			return STEP_DONE;
		}
		if (side == SIDE_NEITHER)
			g_array_set_size(tried, kept);
		if (side == SIDE_BEFORE || groups == 1)
			start = end;
		groups = side == SIDE_BEFORE ? MIN(2 * groups, order->len) : MAX(groups / 2, 1);
	}
	return STEP_GAVE_UP;
}

/* However many there are, such as changed defaults, they can all be tried together. */
static Step try_values(const Trying *trying, GArray *order)
{
	g_autoptr(GArray) values = ranked_new();
	Side side = SIDE_NEITHER;

	for (guint i = 0; order->len > MOST_TELLING_HUNKS && i < order->len; i++) {
		if (hunk_changes_only_values(hunk_at(trying, order, i)))
			g_array_append_vals(values, ranked_at(order, i), 1);
	}
	if (values->len > 0 && judge_first(trying, values, values->len, &side) == STEP_WAITING)
		return STEP_WAITING;
	if (side == SIDE_AFTER)
		keep_only(order, values, values->len);
	return STEP_DONE;
}

/* A file's hunks often need each other, and no other file's. */
static Step try_files(const Trying *trying, GArray *order)
{
	g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GArray) likeliest = g_array_copy(order);

	g_array_sort(likeliest, ranked_compare_weights);
	for (guint i = 0; i < order->len && g_hash_table_size(tried) < MOST_LONE_FILES; i++) {
		char *file = hunk_at(trying, likeliest, i)->file;
		g_autoptr(GArray) own = ranked_new();
		Side side;

		if (!g_hash_table_add(tried, file))
			continue;
		for (guint j = 0; j < order->len; j++) {
			if (g_str_equal(hunk_at(trying, order, j)->file, file))
				g_array_append_vals(own, ranked_at(order, j), 1);
		}
		if (judge_first(trying, own, own->len, &side) == STEP_WAITING)
			return STEP_WAITING;
		if (side == SIDE_AFTER) {
			keep_only(order, own, own->len);
			break;
		}
	}
	return STEP_DONE;
}

/* Tries all the hunks each way, until one can be judged. If none can, it takes them back. */
static Step choose_way(const Question *question, const GPtrArray *hunks, Trying *trying, Side *side)
{
	static const char *const labels[] = { "later files, earlier wheel",
					      "earlier files, later wheel" };

	for (int undoes = TRUE; undoes >= FALSE; undoes--) {
		WhichRelease wheel = undoes ? RELEASE_AFTER : RELEASE_BEFORE;
		const Difference difference = { wheel, laid_wheel_code(RELEASE_BEFORE),
						laid_wheel_code(RELEASE_AFTER), hunks };
		Candidate *crossed = laid_code(question->search->laid, wheel,
					       laid_wheel_code(!wheel), labels[wheel]);

		*trying = trying_new(question, &difference, undoes);
		if (judge_side(&trying->question, crossed, PURPOSE_ENDS, side) == STEP_WAITING)
			return STEP_WAITING;
		if (*side != SIDE_NEITHER)
			return STEP_DONE;
	}
	trying->difference.wheel = RELEASE_AFTER;
	*trying = trying_new(question, &trying->difference, TRUE);
	return STEP_DONE;
}

/* Leaves fewer hunks that change the result, or gives up and leaves them all. */
static Step find_some(const Trying *trying, GArray *order, guint most_guesses)
{
	guint all = order->len;

	if (try_alone(trying, order) == STEP_WAITING || try_values(trying, order) == STEP_WAITING)
		return STEP_WAITING;
	if (order->len == all && try_files(trying, order) == STEP_WAITING)
		return STEP_WAITING;
	return order->len < all ? STEP_DONE : within_budget(trying, order, most_guesses, guess);
}

Step lines_of_wheels(const Question *question, const GPtrArray *hunks)
{
	Upstream *upstream = question->search->findings->upstream;
	g_autoptr(GArray) none = ranked_new();
	g_auto(Clues) clues = { 0 };
	Trying trying;
	Side whole = SIDE_BEFORE;
	Side start = SIDE_BEFORE;

	if (hunks->len > 0 && choose_way(question, hunks, &trying, &whole) == STEP_WAITING)
		return STEP_WAITING;
	/* A base has the packages of both ends, and one of those may make the difference. */
	if (whole != SIDE_BEFORE && judge_first(&trying, none, 0, &start) == STEP_WAITING)
		return STEP_WAITING;
	if (whole == SIDE_BEFORE || start == SIDE_AFTER)
		upstream->cause_is = CAUSE_ELSEWHERE;
	if (whole == SIDE_BEFORE || start != SIDE_BEFORE ||
	    (whole == SIDE_NEITHER && question->search->options.upstream->is_coupled))
		return STEP_DONE;
	if (clues_gather(question, &clues) == STEP_WAITING)
		return STEP_WAITING;

	g_autoptr(GArray) order = order_hunks(&clues, hunks, trying.undoes);
	Step step = find_some(&trying, order,
			      whole == SIDE_AFTER ? MOST_GUESSES : MOST_GUESSES_IN_THE_DARK);

	if (step == STEP_WAITING || (step == STEP_GAVE_UP && whole != SIDE_AFTER))
		return step == STEP_WAITING ? STEP_WAITING : STEP_DONE;
	upstream->cause_is = CAUSE_IN_FILES;
	return narrow(&trying, order);
}
