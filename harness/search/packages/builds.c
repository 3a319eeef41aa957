#include "search/packages/builds.h"

#include "model/conda_version.h"
#include "model/version.h"

/* Such as py310 and py311, or cuda118 and cuda126. */
static gboolean are_rivals(const char *a, const char *b)
{
	size_t letters = strcspn(a, G_CSET_DIGITS);

	return a[letters] && strncmp(a, b, letters) == 0 && g_ascii_isdigit(b[letters]);
}

static int likeness(const char *build, GStrv familiar)
{
	g_auto(GStrv) traits = conda_build_traits(build);
	int score = 0;

	for (char **trait = traits; *trait; trait++) {
		int shared = 0;
		int penalty = 1;

		for (char **known = familiar; *known; known++) {
			shared += g_str_equal(*trait, *known);
			penalty = are_rivals(*trait, *known) ? 4 : penalty;
		}
		score += shared ? 1 + shared : -penalty;
	}
	return score;
}

static GStrv familiar_traits(const Package *from, const Package *to, const char *python)
{
	g_autofree char *tag =
		python ? g_strdup_printf("py3%u", (guint)version_release_part(python, 1)) : NULL;
	g_autofree char *builds = g_strjoin("_", from->build, (to ? to : from)->build, tag, NULL);

	return conda_build_traits(builds);
}

/* Whether the two were built against the same libraries, as their hashes tell. */
static gboolean same_recipe(const Package *a, const Package *b)
{
	const char *number = strrchr(a->build, '_');

	return number && strncmp(a->build, b->build, (size_t)(number - a->build) + 1) == 0;
}

typedef struct {
	Release *release;
	Package *pin;
	int likeness;
} Build;

static void build_clear(void *data)
{
	package_unref(((Build *)data)->pin);
}

/* Adds the best of the builds, which are all of one version, and empties them. */
static void take_best(GArray *builds, const Package *from, GPtrArray *chosen)
{
	const Package *last = NULL;
	int best = G_MININT;

	for (guint i = 0; i < builds->len; i++)
		best = MAX(best, g_array_index(builds, Build, i).likeness);
	for (guint i = 0; i < builds->len; i++) {
		const Build *each = &g_array_index(builds, Build, i);
		gboolean sibling = last && conda_build_number(last->build) ==
						   conda_build_number(each->pin->build);

		if (each->likeness < best || (sibling && same_recipe(last, from)))
			continue;
		if (sibling)
			g_ptr_array_remove_index(chosen, chosen->len - 1);
		g_ptr_array_add(chosen, each->release);
		last = each->pin;
	}
	g_array_set_size(builds, 0);
}

GPtrArray *builds_alike(const GPtrArray *all, const Package *from, const Package *to,
			const char *python)
{
	g_auto(GStrv) familiar = familiar_traits(from, to, python);
	g_autoptr(GArray) builds = g_array_new(FALSE, FALSE, sizeof(Build));
	GPtrArray *chosen = g_ptr_array_new();

	g_array_set_clear_func(builds, build_clear);
	for (guint i = 0; i < all->len; i++) {
		Release *release = all->pdata[i];
		Package *pin = package_at_release(from, release->version);
		Build build = { release, pin, likeness(pin->build, familiar) };

		if (builds->len > 0 &&
		    !g_str_equal(g_array_index(builds, Build, 0).pin->version, pin->version))
			take_best(builds, from, chosen);
		g_array_append_val(builds, build);
	}
	take_best(builds, from, chosen);
	return chosen;
}
