/* Gives every conda pin a build that can be had, and fills in what the pins lack. */
#include "resolve/conda/solve.h"

#include "base/error.h"
#include "model/conda_version.h"
#include "model/day.h"
#include "model/manifest_pins.h"
#include "model/requirement.h"
#include "model/version.h"
#include "resolve/pip/pip.h"

typedef struct {
	Channels *channels;
	const Manifest *given;
	Manifest *manifest;  /* at first with the exact pins alone */
	GPtrArray *open;     /* Package without a build, for the solver to choose one */
	GPtrArray *unpinned; /* Requirement of conda's, borrowed from `given` */
	gint64 date;         /* of the newest pin */
} Layer;

static void layer_free(void *data)
{
	Layer *layer = data;

	manifest_unref(layer->manifest);
	g_ptr_array_unref(layer->open);
	g_ptr_array_unref(layer->unpinned);
	g_free(layer);
}

/* Takes the pin if the channel has anything for it. */
static gboolean leave_open(Layer *layer, const Package *like, const char *version)
{
	g_autoptr(Package) pin = package_at_release(like, version);
	g_autoptr(GPtrArray) offers = conda_pin_offers(layer->channels, pin);
	gint64 first = G_MAXINT64;

	for (guint i = 0; i < offers->len; i++)
		first = MIN(first, ((const Offer *)offers->pdata[i])->uploaded);
	if (offers->len == 0)
		return FALSE;
	layer->date = MAX(layer->date, first);
	g_ptr_array_add(layer->open, g_steal_pointer(&pin));
	return TRUE;
}

/*
 * A recorded pin that the channel lacks is left out, and Python may take another patch release. Any
 * other missing version is taken for a typo.
 */
static gboolean accept_missing_version(Layer *layer, const Package *pin, GError **error)
{
	g_autoptr(GPtrArray) offers = channels_all_offers(layer->channels, pin, error);
	g_autofree char *series = python_series(pin->version);
	gboolean is_python = package_is_interpreter(pin);

	if (!offers)
		return FALSE;
	if (is_python && leave_open(layer, pin, series))
		return TRUE;
	if (pin->build && !is_python)
		return TRUE;
	return error_refuse(
		error,
		"the channel %s has no %s %s for this platform; correct the pin, or name its "
		"channel",
		channel_of(pin), pin->name, offers->len > 0 ? pin->version : "at all");
}

static gboolean sort_pin(Layer *layer, const Package *pin, GError **error)
{
	Channels *channels = layer->channels;
	const Offer *offer = channels_find(channels, pin);

	if (offer) {
		Package *exact = package_copy(offer->package);

		exact->filled_in = pin->filled_in;
		manifest_put(layer->manifest, exact);
		layer->date = MAX(layer->date, offer->uploaded);
		return TRUE;
	}
	manifest_remove(layer->manifest, KIND_CONDA, pin->name);
	if (pin->build && !channels_confirm_absence(channels, pin, error))
		return FALSE;
	return leave_open(layer, pin, pin->version) ||
	       (channels_confirm_absence(channels, pin, error) &&
		accept_missing_version(layer, pin, error));
}

/* pip's stay in the manifest, for its back end. */
static void take_unpinned(Layer *layer)
{
	layer->unpinned = g_ptr_array_new();
	g_ptr_array_set_size(layer->manifest->unpinned, 0);
	for (guint i = 0; i < layer->given->unpinned->len; i++) {
		Requirement *requirement = layer->given->unpinned->pdata[i];

		if (requirement->conda)
			g_ptr_array_add(layer->unpinned, requirement);
		else
			g_ptr_array_add(layer->manifest->unpinned, requirement_copy(requirement));
	}
}

static const Requirement *find_unpinned(const Layer *layer, const char *name)
{
	for (guint i = 0; i < layer->unpinned->len; i++) {
		if (g_str_equal(((const Requirement *)layer->unpinned->pdata[i])->name, name))
			return layer->unpinned->pdata[i];
	}
	return NULL;
}

/*
 * A pin of Python alone says nothing about the date: people use an old Python with today's
 * packages.
 */
static gboolean has_only_python(const Manifest *given)
{
	return manifest_count(given, KIND_CONDA) == (conda_package(given, "python") ? 1 : 0);
}

static gboolean date_unpinned(const Resources *resources, Layer *layer, GError **error)
{
	const Manifest *given = layer->given;
	gint64 on_top = 0;

	if (layer->unpinned->len == 0)
		return TRUE;
	if (has_only_python(given))
		layer->date = 0;
	if (!index_newest_upload(tools_index(resources->tools), given, &on_top, error))
		return FALSE;
	layer->date = MAX(layer->date, on_top);
	return TRUE;
}

/* One without conda's Python gets the version that it names, or else that of another manifest. */
static Layer *layer_new(Channels *channels, const Manifest *given, const char *usual_python,
			GError **error)
{
	const char *named = manifest_python(given);
	g_autoptr(Package) python = package_new(KIND_CONDA, "python", named ? named : usual_python);
	g_autoptr(GPtrArray) pins = conda_packages(given);
	Layer *layer = g_new0(Layer, 1);

	layer->channels = channels;
	layer->given = given;
	layer->manifest = manifest_copy(given);
	layer->open = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);
	manifest_remove(layer->manifest, KIND_PYTHON, "python");
	layer->manifest->recorded[KIND_PYTHON] = FALSE;
	take_unpinned(layer);
	if (!manifest_find(given, KIND_CONDA, "python") &&
	    (named || !find_unpinned(layer, "python")))
		g_ptr_array_add(pins, python);

	gboolean sorted = channels_look_up(channels, pins, error);
	for (guint i = 0; sorted && i < pins->len; i++)
		sorted = sort_pin(layer, pins->pdata[i], error);
	if (!sorted)
		g_clear_pointer(&layer, layer_free);
	return layer;
}

static const Package *find_open(const Layer *layer, const char *name)
{
	for (guint i = 0; i < layer->open->len; i++) {
		if (g_str_equal(((const Package *)layer->open->pdata[i])->name, name))
			return layer->open->pdata[i];
	}
	return NULL;
}

/* What an exact pin requires of the packages that are yet to be chosen. */
static void add_gaps(CondaProblem *problem, const Layer *layer, const Package *pin)
{
	for (guint i = 0; i < pin->dependencies->len; i++) {
		const Requirement *needed = pin->dependencies->pdata[i];
		const Package subject = { .name = needed->name, .source = pin->source };
		const Package *given = manifest_find(layer->given, KIND_CONDA, needed->name);
		const Package *open = find_open(layer, needed->name);

		if (manifest_find(layer->manifest, KIND_CONDA, needed->name) ||
		    (!given && !layer->given->partial))
			continue;
		/* A version that the user has holds, even against a requirement. */
		if (open && open->version[0] && given && given->build &&
		    !requirement_admits(needed, open))
			continue;
		if (*needed->specifier)
			conda_problem_add(problem, problem->limits, &subject, needed->specifier);
		if (!open && !needed->only_if_present)
			conda_problem_add(problem, problem->wanted, &subject, "");
	}
}

static void add_preference(CondaProblem *problem, const Layer *layer, const Package *preferred)
{
	const Package *open = find_open(layer, preferred->name);
	g_autoptr(GPtrArray) offers = open ? conda_pin_offers(layer->channels, open) : NULL;
	const Offer *offer = channels_find(layer->channels, preferred);
	const Requirement *range = find_unpinned(layer, preferred->name);

	if (!manifest_find(layer->manifest, KIND_CONDA, preferred->name) &&
	    (!range || requirement_admits(range, preferred)) &&
	    (!open || g_ptr_array_find(offers, offer, NULL)))
		conda_problem_add_pin(problem, problem->limits, preferred);
}

/* With the choices of `earlier` wherever this layer leaves one, unless that is NULL. */
static Manifest *solve_layer(Layer *layer, const Manifest *earlier, GError **error)
{
	g_autoptr(CondaProblem) problem = conda_problem_new(layer->channels, layer->manifest);
	g_autoptr(GPtrArray) exact = conda_packages(layer->manifest);
	g_autoptr(GPtrArray) preferred = earlier ? conda_packages(earlier) : g_ptr_array_new();

	for (guint i = 0; i < layer->open->len; i++)
		conda_problem_add_pin(problem, problem->wanted, layer->open->pdata[i]);
	for (guint i = 0; i < layer->unpinned->len; i++) {
		const Requirement *range = layer->unpinned->pdata[i];
		const Package subject = { .name = range->name, .source = range->channel };

		if (!conda_package(layer->manifest, range->name) && !find_open(layer, range->name))
			conda_problem_add(problem, problem->wanted, &subject, range->specifier);
	}
	for (guint i = 0; i < exact->len; i++) {
		conda_problem_add_pin(problem, problem->limits, exact->pdata[i]);
		add_gaps(problem, layer, exact->pdata[i]);
	}
	if (problem->wanted->len == 0)
		return manifest_copy(layer->manifest);
	for (guint i = 0; i < preferred->len; i++)
		add_preference(problem, layer, preferred->pdata[i]);
	problem->date = layer->date ? date_end_of_day(layer->date) : 0;

	Manifest *solution = conda_problem_solve(problem, error);
	layer->date = problem->date;
	return solution;
}

static void note_lost_pin(Manifest *manifest, const Package *pin)
{
	const Package *chosen = manifest_find(manifest, KIND_CONDA, pin->name);
	g_autofree char *asked = package_release(pin);
	g_autofree char *found = chosen ? package_release(chosen) : NULL;

	if (!chosen) {
		manifest_note(manifest, "%s %s is not on %s, and is left out", pin->name, asked,
			      channel_of(pin));
		manifest_omit(manifest, pin, OMITTED_UNOBTAINABLE);
	} else if (!package_same_pin(pin, chosen)) {
		manifest_note(manifest, "%s %s is not on %s; %s stands in for it", pin->name, asked,
			      channel_of(pin), found);
	}
}

static void note_unpinned(const Layer *layer, const char *day)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (guint i = 0; i < layer->unpinned->len; i++) {
		const Requirement *range = layer->unpinned->pdata[i];
		const Package *chosen = conda_package(layer->manifest, range->name);

		if (chosen)
			g_string_append_printf(names, "%s%s %s", names->len > 0 ? ", " : "",
					       chosen->name, chosen->version);
	}
	if (names->len > 0)
		manifest_note(layer->manifest, "unpinned, and filled in %s %s: %s",
			      layer->date ? "as of" : "without", layer->date ? day : "a date",
			      names->str);
}

static void note_choices(const Layer *layer)
{
	g_autoptr(GPtrArray) given = conda_packages(layer->given);
	g_autoptr(GPtrArray) chosen = conda_packages(layer->manifest);
	g_autofree char *day = date_text(layer->date);
	guint builds = 0;
	guint filled = 0;

	for (guint i = 0; i < given->len; i++) {
		builds += !((const Package *)given->pdata[i])->build;
		note_lost_pin(layer->manifest, given->pdata[i]);
	}
	for (guint i = 0; i < chosen->len; i++) {
		const Package *package = chosen->pdata[i];

		if (manifest_find(layer->given, KIND_CONDA, package->name) ||
		    find_unpinned(layer, package->name) ||
		    (package_is_interpreter(package) && manifest_python(layer->given)))
			continue;

		Package *marked = package_copy(package);
		marked->filled_in = TRUE;
		manifest_put(layer->manifest, marked);
		filled++;
	}
	if (!manifest_is_conda(layer->given))
		manifest_note(
			layer->manifest,
			"Python is installed from %s, because the other environment uses conda",
			CONDA_FORGE);
	note_unpinned(layer, day);
	if (builds > 0)
		manifest_note(layer->manifest,
			      "a build was chosen for each conda pin that names none (%u)", builds);
	if (filled > 0)
		manifest_note(layer->manifest, "conda packages were filled in (%u), %s %s", filled,
			      layer->date ? "as of" : "without", layer->date ? day : "a date");
}

/* Solving for another Python may remove a package, which must not look like a change. */
static void omit_removed(const Layer *layer, Manifest *moved)
{
	g_autoptr(GPtrArray) given = conda_packages(layer->given);

	for (guint i = 0; i < given->len; i++) {
		const Package *pin = given->pdata[i];

		if (!conda_package(layer->manifest, pin->name) || conda_package(moved, pin->name))
			continue;
		manifest_note(moved, "%s %s is not compatible with Python %s, and is left out",
			      pin->name, pin->version, manifest_python(moved));
		manifest_omit(moved, pin, OMITTED_UNOBTAINABLE);
	}
}

/* As with --python, the interpreter that is named may not be the one among the packages. */
static gboolean change_python(Layer *layer, GError **error)
{
	const Package *named = manifest_find(layer->given, KIND_PYTHON, "python");
	const Package *own = manifest_find(layer->given, KIND_CONDA, "python");
	g_autofree char *series = named ? g_strconcat("=", named->version, NULL) : NULL;

	if (!named || !own || conda_specifier_allows(series, own->version, NULL))
		return TRUE;

	g_autoptr(GPtrArray) pins = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);
	g_ptr_array_add(pins, package_at_release(own, named->version));

	const Move move = { .from = layer->manifest, .pins = pins };
	Manifest *moved = conda_move_layer(layer->channels, &move, error);
	if (!moved)
		return FALSE;
	manifest_note(moved, "its conda packages were solved again for Python %s",
		      manifest_python(moved));
	omit_removed(layer, moved);
	manifest_unref(layer->manifest);
	layer->manifest = moved;
	return TRUE;
}

/* What pip's packages lack can be filled in only once it is known what conda's supply. */
static gboolean learn_distributions(const Resources *resources, Layer *layer, GError **error)
{
	g_autoptr(GPtrArray) on_top = manifest_distributions(layer->manifest);
	g_autoptr(Manifest) below = manifest_copy(layer->manifest);

	if (on_top->len == 0 && below->unpinned->len == 0)
		return TRUE;
	for (guint i = 0; i < on_top->len; i++)
		manifest_remove(below, KIND_PYPI, ((const Package *)on_top->pdata[i])->name);
	return conda_describe_layer(resources, below, error) &&
	       conda_describe_layer(resources, layer->manifest, error);
}

static gboolean complete(const Resources *resources, Layer *layer, const Manifest *earlier,
			 GError **error)
{
	g_autoptr(GError) failure = NULL;
	Manifest *solution = earlier ? solve_layer(layer, earlier, &failure) : NULL;

	if (!solution && may_try_again(&failure, error))
		solution = solve_layer(layer, NULL, error);
	if (!solution) {
		g_prefix_error(error, "cannot solve for the conda packages that are not pinned: ");
		return FALSE;
	}
	manifest_unref(layer->manifest);
	layer->manifest = solution;
	note_choices(layer);
	return change_python(layer, error) && learn_distributions(resources, layer, error);
}

/* Those with conda packages of their own lead, the oldest first, as in drafts_fill(). */
static int compare_layers(const void *first, const void *second)
{
	const Layer *a = *(const Layer *const *)first;
	const Layer *b = *(const Layer *const *)second;
	int order = manifest_is_conda(b->given) - manifest_is_conda(a->given);

	return order ? order : (a->date > b->date) - (a->date < b->date);
}

GPtrArray *conda_prepare(const Resources *resources, const GPtrArray *manifests,
			 const PrepareOptions *options, GError **error)
{
	g_autoptr(GPtrArray) layers = g_ptr_array_new_with_free_func(layer_free);
	g_autoptr(GPtrArray) in_order = g_ptr_array_new();
	const char *usual_python = "";

	for (guint i = 0; i < manifests->len; i++) {
		if (manifest_python(manifests->pdata[i]))
			usual_python = manifest_python(manifests->pdata[i]);
	}
	for (guint i = 0; i < manifests->len; i++) {
		Layer *layer = layer_new(tools_channels(resources->tools), manifests->pdata[i],
					 usual_python, error);

		if (!layer)
			return NULL;
		g_ptr_array_add(layers, layer);
		g_ptr_array_add(in_order, layer);
		if (!date_unpinned(resources, layer, error))
			return NULL;
	}
	g_ptr_array_sort(in_order, compare_layers);
	for (guint i = 0; i < in_order->len; i++) {
		const Layer *earlier = i > 0 ? in_order->pdata[i - 1] : NULL;

		if (!complete(resources, in_order->pdata[i], earlier ? earlier->manifest : NULL,
			      error))
			return NULL;
	}

	g_autoptr(GPtrArray) below = g_ptr_array_new();
	g_autofree gint64 *dates = g_new(gint64, layers->len);
	for (guint i = 0; i < layers->len; i++) {
		const Layer *layer = layers->pdata[i];

		g_ptr_array_add(below, layer->manifest);
		dates[i] = has_only_python(layer->given) ? 0 : layer->date;
	}

	/* What conda's packages need of pip's is declared nowhere, so nothing is narrowed. */
	const PrepareOptions whole = { .for_export = options->for_export,
				       .on_top = TRUE,
				       .dates_below = dates };
	return pip_prepare(resources, below, &whole, error);
}
