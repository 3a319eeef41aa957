#include "search/packages/labels.h"

#include "model/label.h"
#include "model/version.h"

typedef struct {
	Release *release; /* NULL for a pin that is not listed */
	char *version;
	char *variant;
	char *serial;
	gint64 uploaded;
} Build;

typedef struct {
	Build *from, *to; /* `to` may be NULL */
	int direction;
	GPtrArray *ladder;        /* the variants from the one pin's to the other's */
	guint rung;               /* the one that the line has reached */
	gboolean takes_strangers; /* variants that are not on the ladder */
	gboolean takes_unplaced;
	GHashTable *rivals; /* each variant that some version has beside another */
	const Build *last;  /* on the line, of the version at hand */
	GPtrArray *chosen;
} Walk;

static Build *build_new(const char *version, Release *release)
{
	Build *build = g_new(Build, 1);

	*build = (Build){ release, g_strdup(version), label_variant(version), label_serial(version),
			  release ? release->uploaded : 0 };
	return build;
}

static void build_free(Build *build)
{
	g_free(build->version);
	g_free(build->variant);
	g_free(build->serial);
	g_free(build);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

/* The label of a pin from elsewhere says nothing about the index's. */
static Build *build_of_pin(const GPtrArray *releases, const Package *pin)
{
	g_autofree char *public = version_public(pin->version);
	const char *version = pin->origin == ORIGIN_INDEX ? pin->version : public;

	for (guint i = 0; *label_of(version) && i < releases->len; i++) {
		Release *release = releases->pdata[i];

		if (version_compare(release->version, version) == 0)
			return build_new(release->version, release);
	}
	return build_new(version, NULL);
}

static gboolean is_same_build(const Build *a, const Build *b)
{
	return g_str_equal(label_of(a->version), label_of(b->version));
}

static gboolean is_same_variant(const Build *a, const Build *b)
{
	return g_str_equal(a->variant, b->variant);
}

static int sign(gint64 number)
{
	return (number > 0) - (number < 0);
}

/* Of two builds of one version: -1, 1, or 0 if nothing tells. A commit's hash has no order. */
static int known_order(const Build *a, const Build *b)
{
	int order = *a->serial && *b->serial ? sign(strverscmp(a->serial, b->serial)) : 0;

	if (order || !a->uploaded || !b->uploaded || !is_same_variant(a, b))
		return order;
	return sign(a->uploaded - b->uploaded);
}

static int earliest_first(const void *a, const void *b)
{
	const Build *one = *(Build *const *)a;
	const Build *other = *(Build *const *)b;
	int order = strverscmp(one->serial, other->serial);

	return order ? order : sign(one->uploaded - other->uploaded);
}

/* Counted in the walk's direction. */
static void *item_at(const Walk *walk, const GPtrArray *items, guint position)
{
	return items->pdata[walk->direction < 0 ? items->len - 1 - position : position];
}

static const char *version_of_builds(const GPtrArray *builds)
{
	return ((const Build *)builds->pdata[0])->version;
}

/* An array of Build for each version. */
static GPtrArray *group_builds(const GPtrArray *releases)
{
	GPtrArray *versions = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	GPtrArray *builds = NULL;

	for (guint i = 0; i < releases->len; i++) {
		Release *release = releases->pdata[i];

		if (!builds || !*label_of(release->version) ||
		    labels_compare_without(version_of_builds(builds), release->version) != 0) {
			builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_free);
			g_ptr_array_add(versions, builds);
		}
		g_ptr_array_add(builds, build_new(release->version, release));
	}
	for (guint i = 0; i < versions->len; i++)
		g_ptr_array_sort(versions->pdata[i], earliest_first);
	return versions;
}

static GHashTable *find_rivals(const GPtrArray *versions)
{
	GHashTable *rivals = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < versions->len; i++) {
		const GPtrArray *builds = versions->pdata[i];
		const Build *first = builds->pdata[0];

		for (guint j = 1; j < builds->len; j++) {
			const Build *build = builds->pdata[j];

			if (is_same_variant(first, build))
				continue;
			g_hash_table_add(rivals, first->variant);
			g_hash_table_add(rivals, build->variant);
		}
	}
	return rivals;
}

/* Whether they differ only in their numbers, as +cu118 and +cu121 do. */
static gboolean are_kin(const char *a, const char *b)
{
	while (*a || *b) {
		if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
			a += strspn(a, G_CSET_DIGITS ".");
			b += strspn(b, G_CSET_DIGITS ".");
		} else if (*a++ != *b++) {
			return FALSE;
		}
	}
	return TRUE;
}

static int compare_variants(const void *a, const void *b, void *direction)
{
	return *(int *)direction * sign(strverscmp(*(char *const *)a, *(char *const *)b));
}

/* Such as +cu118, +cu121, +cu124. Its texts are borrowed. */
static GPtrArray *make_ladder(const Walk *walk)
{
	char *old = walk->from->variant;
	char *new = walk->to ? walk->to->variant : old;
	int direction = sign(strverscmp(new, old));
	GPtrArray *ladder = g_ptr_array_new();
	GHashTableIter rivals;
	void *variant;

	g_hash_table_iter_init(&rivals, walk->rivals);
	while (are_kin(old, new) && g_hash_table_iter_next(&rivals, &variant, NULL)) {
		if (are_kin(old, variant) && direction * strverscmp(variant, old) > 0 &&
		    direction * strverscmp(variant, new) < 0)
			g_ptr_array_add(ladder, variant);
	}
	g_ptr_array_sort_with_data(ladder, compare_variants, &direction);
	g_ptr_array_insert(ladder, 0, old);
	if (direction)
		g_ptr_array_add(ladder, new);
	return ladder;
}

typedef enum {
	PLACE_OUTSIDE,
	PLACE_UNKNOWN,
	PLACE_INSIDE,
} Place;

/* Whether `first` comes before `second`. Either may be NULL. The ladder orders two variants. */
static Place place_in_turn(const Walk *walk, const Build *first, const Build *second)
{
	if (!first || !second || is_same_build(first, second))
		return PLACE_INSIDE;

	int order = walk->direction * known_order(first, second);
	if (order)
		return order < 0 ? PLACE_INSIDE : PLACE_OUTSIDE;
	return is_same_variant(first, second) ? PLACE_UNKNOWN : PLACE_INSIDE;
}

static const Build *if_of_version(const Build *pin, const Build *build)
{
	return pin && labels_compare_without(pin->version, build->version) == 0 ? pin : NULL;
}

static Place place_build(const Walk *walk, const Build *build)
{
	const Build *from = if_of_version(walk->from, build);
	const Build *to = if_of_version(walk->to, build);

	if ((from && is_same_build(from, build)) || (to && is_same_build(to, build)))
		return PLACE_INSIDE;

	Place after_from = place_in_turn(walk, from, build);
	Place after_last = place_in_turn(walk, walk->last, build);
	Place before_to = place_in_turn(walk, build, to);

	return MIN(MIN(after_from, after_last), before_to);
}

/* Whether the line gets one of the builds. */
static gboolean take_variant(Walk *walk, const GPtrArray *builds, const char *variant)
{
	gboolean took = FALSE;

	for (guint i = 0; i < builds->len; i++) {
		const Build *build = item_at(walk, builds, i);
		Place place = g_str_equal(build->variant, variant) ? place_build(walk, build)
								   : PLACE_OUTSIDE;

		if (place == PLACE_INSIDE || (place == PLACE_UNKNOWN && walk->takes_unplaced))
			g_ptr_array_add(walk->chosen, build->release);
		if (place == PLACE_INSIDE) {
			walk->last = build;
			took = TRUE;
		}
	}
	return took;
}

static void take_version(Walk *walk, const GPtrArray *builds)
{
	const Build *first = builds->pdata[0];

	walk->last = NULL;
	for (guint rung = walk->rung; rung < walk->ladder->len; rung++) {
		if (take_variant(walk, builds, walk->ladder->pdata[rung]))
			walk->rung = rung;
	}
	if (walk->last || if_of_version(walk->from, first) || if_of_version(walk->to, first))
		return;
	if (walk->takes_strangers && !g_hash_table_contains(walk->rivals, first->variant)) {
		take_variant(walk, builds, first->variant);
		return;
	}
	for (guint i = 0; walk->takes_unplaced && i < builds->len; i++)
		g_ptr_array_add(walk->chosen, ((const Build *)item_at(walk, builds, i))->release);
}

static int find_direction(const Build *from, const Build *to)
{
	int order = to ? labels_compare_without(to->version, from->version) : 1;

	return (order ? order : known_order(to, from)) < 0 ? -1 : 1;
}

static GPtrArray *walk_through(const GPtrArray *releases, const Package *from_pin,
			       const Package *to_pin, gboolean takes_unplaced)
{
	g_autoptr(GPtrArray) versions = group_builds(releases);
	g_autoptr(GHashTable) rivals = find_rivals(versions);
	g_autoptr(Build) from = build_of_pin(releases, from_pin);
	g_autoptr(Build) to = to_pin ? build_of_pin(releases, to_pin) : NULL;
	Walk walk = {
		.from = from,
		.to = to,
		.direction = find_direction(from, to),
		.takes_strangers = to ? !is_same_build(from, to) : *from->variant != '\0',
		.takes_unplaced = takes_unplaced,
		.rivals = rivals,
		.chosen = g_ptr_array_new(),
	};
	g_autoptr(GPtrArray) ladder = make_ladder(&walk);

	walk.ladder = ladder;
	for (guint i = 0; i < versions->len; i++) {
		const GPtrArray *builds = item_at(&walk, versions, i);
		const char *version = version_of_builds(builds);

		if (walk.direction * labels_compare_without(version, from->version) >= 0 &&
		    (!to || walk.direction * labels_compare_without(version, to->version) <= 0))
			take_version(&walk, builds);
	}
	return walk.chosen;
}

GPtrArray *labels_lead_through(const GPtrArray *releases, const Package *from, const Package *to)
{
	return walk_through(releases, from, to, FALSE);
}

GPtrArray *labels_span(const GPtrArray *releases, const Package *from, const Package *to)
{
	return walk_through(releases, from, to, TRUE);
}
