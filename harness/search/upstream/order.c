#include "search/upstream/order.h"

/* A name that more hunks have is too common to tie one file to another. */
enum {
	MOST_NAMESAKES = 3
};

typedef struct {
	const GPtrArray *hunks;
	gboolean undone;
	GHashTable *definers; /* by name, the positions of the hunks that bring its definition */
	GHashTable *users;    /* and of those that take a use of it away */
	double *weights;
	gboolean *placed;
	GArray *order;
} Ordering;

static const HunkSide *coming(const Ordering *ordering, guint position)
{
	const Hunk *hunk = ordering->hunks->pdata[position];

	return ordering->undone ? &hunk->removed : &hunk->added;
}

static const HunkSide *going(const Ordering *ordering, guint position)
{
	const Hunk *hunk = ordering->hunks->pdata[position];

	return ordering->undone ? &hunk->added : &hunk->removed;
}

static void index_names(GHashTable *index, char **names, guint position)
{
	for (; *names; names++) {
		GArray *positions = g_hash_table_lookup(index, *names);

		if (!positions) {
			positions = g_array_new(FALSE, FALSE, sizeof(guint));
			g_hash_table_insert(index, *names, positions);
		}
		g_array_append_val(positions, position);
	}
}

static void place(Ordering *ordering, guint position);

/* Places the hunks that the index has for these names, if they can see each other's. */
static void place_related(Ordering *ordering, guint position, GHashTable *index, char **names)
{
	const Hunk *hunk = ordering->hunks->pdata[position];

	for (; *names; names++) {
		const GArray *positions = g_hash_table_lookup(index, *names);

		for (guint i = 0; positions && i < positions->len; i++) {
			guint related = g_array_index(positions, guint, i);
			const Hunk *other = ordering->hunks->pdata[related];
			const Hunk *definer = index == ordering->definers ? other : hunk;

			if ((definer->exports && positions->len <= MOST_NAMESAKES) ||
			    g_str_equal(hunk->file, other->file))
				place(ordering, related);
		}
	}
}

/* A name must be defined before it is used, and out of use before its definition goes. */
static void place(Ordering *ordering, guint position)
{
	const RankedHunk ranked = { position, ordering->weights[position], FALSE };

	if (ordering->placed[position])
		return;
	ordering->placed[position] = TRUE;
	place_related(ordering, position, ordering->definers, coming(ordering, position)->words);
	place_related(ordering, position, ordering->users, going(ordering, position)->defines);
	g_array_append_val(ordering->order, ranked);
}

int ranked_compare_weights(const void *a, const void *b)
{
	double first = ((const RankedHunk *)a)->weight;
	double second = ((const RankedHunk *)b)->weight;

	return (first < second) - (first > second);
}

static GHashTable *index_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
}

GArray *order_hunks(const Clues *clues, const GPtrArray *hunks, gboolean undone)
{
	g_autoptr(GHashTable) definers = index_new();
	g_autoptr(GHashTable) users = index_new();
	g_autofree double *weights = g_new(double, hunks->len);
	g_autofree gboolean *placed = g_new0(gboolean, hunks->len);
	g_autoptr(GArray) likeliest = g_array_new(FALSE, FALSE, sizeof(RankedHunk));
	GArray *order = g_array_new(FALSE, FALSE, sizeof(RankedHunk));
	Ordering ordering = { hunks, undone, definers, users, weights, placed, order };

	for (guint i = 0; i < hunks->len; i++) {
		const RankedHunk ranked = { i, clues_weigh_hunk(clues, hunks->pdata[i]), FALSE };

		weights[i] = ranked.weight;
		g_array_append_val(likeliest, ranked);
		index_names(definers, coming(&ordering, i)->defines, i);
		index_names(users, going(&ordering, i)->words, i);
	}
	g_array_sort(likeliest, ranked_compare_weights);
	for (guint i = 0; i < likeliest->len; i++) {
		place(&ordering, g_array_index(likeliest, RankedHunk, i).position);
		g_array_index(order, RankedHunk, order->len - 1).ends_group = TRUE;
	}
	return order;
}
