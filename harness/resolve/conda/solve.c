/* The solver is shown a prefix that holds nothing but records, so nothing is downloaded. */
#include "resolve/conda/solve.h"

#include "base/error.h"
#include "base/file.h"
#include "base/temp_folder.h"
#include "base/text_order.h"
#include "formats/environments/conda_record.h"
#include "model/conda_version.h"
#include "model/requirement.h"
#include "tools/mamba.h"

CondaProblem *conda_problem_new(Channels *channels, const Manifest *installed)
{
	CondaProblem *problem = g_new0(CondaProblem, 1);
	g_autoptr(GPtrArray) packages = conda_packages(installed);

	problem->channels = channels;
	problem->installed = installed;
	problem->wanted = g_ptr_array_new_with_free_func(g_free);
	problem->limits = g_ptr_array_new_with_free_func(g_free);
	problem->channel_names = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < packages->len; i++)
		texts_add_once(problem->channel_names, channel_of(packages->pdata[i]));
	return problem;
}

void conda_problem_free(CondaProblem *problem)
{
	if (!problem)
		return;
	g_ptr_array_unref(problem->wanted);
	g_ptr_array_unref(problem->limits);
	g_ptr_array_unref(problem->channel_names);
	g_free(problem);
}

void conda_problem_add(CondaProblem *problem, GPtrArray *list, const Package *package,
		       const char *specifier)
{
	g_autofree char *specification = g_strjoin(" ", package->name, specifier, NULL);

	texts_add_once(list, g_strchomp(specification));
	texts_add_once(problem->channel_names, channel_of(package));
}

static char *pin_specifier(Channels *channels, const Package *pin)
{
	if (pin->build)
		return g_strdup_printf("==%s %s", pin->version, pin->build);

	g_autoptr(GPtrArray) offers = channels_offers(channels, pin);
	for (guint i = 0; i < offers->len; i++) {
		if (g_str_equal(((const Offer *)offers->pdata[i])->package->version, pin->version))
			return g_strconcat("==", pin->version, NULL);
	}
	return g_strconcat(pin->version, *pin->version ? ".*" : "", NULL);
}

void conda_problem_add_pin(CondaProblem *problem, GPtrArray *list, const Package *pin)
{
	g_autofree char *specifier = pin_specifier(problem->channels, pin);

	conda_problem_add(problem, list, pin, specifier);
}

GPtrArray *conda_pin_offers(Channels *channels, const Package *pin)
{
	g_autofree char *specifier = pin_specifier(channels, pin);
	GPtrArray *offers = channels_offers(channels, pin);

	for (guint i = offers->len; i-- > 0;) {
		const Package *offered = ((const Offer *)offers->pdata[i])->package;

		if (!conda_specifier_allows(specifier, offered->version, offered->build))
			g_ptr_array_remove_index(offers, i);
	}
	return offers;
}

static gboolean write_record(const CondaProblem *problem, const char *prefix,
			     const Package *package, GError **error)
{
	const Offer *offer = channels_find(problem->channels, package);
	g_autoptr(json_t) record = json_copy(offer->record);
	json_t *depends = json_array();
	json_t *constrains = json_array();

	json_object_set_new(record, "depends", depends);
	json_object_set_new(record, "constrains", constrains);
	for (guint i = 0; i < package->dependencies->len; i++) {
		const Requirement *each = package->dependencies->pdata[i];
		g_autofree char *text = g_strjoin(" ", each->name, each->specifier, NULL);

		if (requirement_admits(each,
				       manifest_find(problem->installed, KIND_CONDA, each->name)))
			json_array_append_new(each->only_if_present ? constrains : depends,
					      json_text(g_strchomp(text)));
	}

	g_autofree char *name = g_strdelimit(g_strconcat(package->name, ".json", NULL), "/", '-');
	g_autofree char *path = g_build_filename(prefix, "conda-meta", name, NULL);
	g_autofree char *text = json_to_text(record, JSON_COMPACT);
	return file_write(path, text, -1, error);
}

/*
 * micromamba runs pip if the prefix has a record of it. So that record is left out, and pip is
 * requested again.
 */
static gboolean is_pip(const Package *package)
{
	return g_str_equal(package->name, "pip");
}

static gboolean write_prefix(const CondaProblem *problem, const char *prefix, GError **error)
{
	g_autoptr(GPtrArray) packages = conda_packages(problem->installed);
	g_autofree char *path = g_build_filename(prefix, "conda-meta", "pinned", NULL);
	g_autoptr(GString) limits = g_string_new(NULL);

	for (guint i = 0; i < problem->limits->len; i++)
		g_string_append_printf(limits, "%s\n", (const char *)problem->limits->pdata[i]);
	if (!file_write(path, limits->str, -1, error))
		return FALSE;
	for (guint i = 0; i < packages->len; i++) {
		if (!is_pip(packages->pdata[i]) &&
		    !write_record(problem, prefix, packages->pdata[i], error))
			return FALSE;
	}
	return TRUE;
}

/* What follows the name in the specification that asks for it, or NULL. */
static const char *find_wanted(const CondaProblem *problem, const char *name)
{
	for (guint i = 0; i < problem->wanted->len; i++) {
		const char *wanted = problem->wanted->pdata[i];

		if (g_str_has_prefix(wanted, name) && strcspn(wanted, " ") == strlen(name))
			return wanted + strlen(name);
	}
	return NULL;
}

static GStrv build_arguments(const CondaProblem *problem, const char *prefix)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_add_many(builder, "install", "--dry-run", "--yes", "--prefix", prefix,
				"--no-py-pin", "--allow-downgrade", "--no-channel-priority",
				problem->may_remove ? "--allow-uninstall" : "--no-allow-uninstall",
				"--override-channels", NULL);
	for (guint i = 0; i < problem->channel_names->len; i++)
		g_strv_builder_add_many(builder, "--channel", problem->channel_names->pdata[i],
					NULL);
	for (guint i = 0; i < problem->wanted->len; i++)
		g_strv_builder_add(builder, problem->wanted->pdata[i]);
	if (manifest_find(problem->installed, KIND_CONDA, "pip") && !find_wanted(problem, "pip"))
		g_strv_builder_add(builder, "pip");
	return g_strv_builder_end(builder);
}

/* The channel of a record, spelt as the problem spells it. The caller owns the result. */
static char *source_of(const CondaProblem *problem, const json_t *record)
{
	const char *url = json_get_text(record, "url");
	g_autofree char *folder = g_path_get_dirname(url ? url : "");
	g_autofree char *address = conda_channel_source(folder);

	for (guint i = 0; address && i < problem->channel_names->len; i++) {
		const char *channel = problem->channel_names->pdata[i];
		g_autofree char *ending = g_strconcat("/", channel, NULL);

		if (g_str_has_suffix(address, ending) || problem->channel_names->len == 1)
			return conda_channel_source(channel);
	}
	return g_steal_pointer(&address);
}

/* micromamba adds pip wherever Python is asked for. */
static void drop_unasked(const CondaProblem *problem, Manifest *result)
{
	for (guint i = 0; i < result->packages->len;) {
		const Package *package = result->packages->pdata[i++];

		if (package->kind != KIND_CONDA || find_wanted(problem, package->name) ||
		    manifest_find(problem->installed, KIND_CONDA, package->name) ||
		    conda_is_required(result, package->name))
			continue;
		manifest_remove(result, KIND_CONDA, package->name);
		i = 0;
	}
}

static Manifest *apply(const CondaProblem *problem, const json_t *actions, GError **error)
{
	const json_t *removed = json_object_get(actions, "UNLINK");
	const json_t *added = json_object_get(actions, "LINK");
	g_autoptr(Manifest) result = manifest_copy(problem->installed);

	for (size_t i = 0; i < json_array_size(removed); i++) {
		const char *name = json_get_text(json_array_get(removed, i), "name");

		manifest_remove(result, KIND_CONDA, name ? name : "");
	}
	for (size_t i = 0; i < json_array_size(added); i++) {
		json_t *record = json_array_get(added, i);
		g_autofree char *source = source_of(problem, record);
		const Offer *offer = channels_adopt(problem->channels, record, source);

		if (!offer) {
			error_infrastructure(
				error, "micromamba's answer cannot be read; try its release 2.9");
			return NULL;
		}

		const Package *before =
			manifest_find(problem->installed, KIND_CONDA, offer->package->name);
		manifest_put(result, package_ref(package_same_pin(before, offer->package)
							 ? before
							 : offer->package));
	}
	drop_unasked(problem, result);
	return g_steal_pointer(&result);
}

static Manifest *solve_once(const CondaProblem *problem, GError **error)
{
	const Context *context = channels_context(problem->channels);
	g_autoptr(TempFolder) prefix = temp_folder_new(error);

	if (!prefix || !write_prefix(problem, prefix, error))
		return NULL;
	context_report(context, PROGRESS_ACTIVITY, "solving with micromamba");

	g_auto(GStrv) arguments = build_arguments(problem, prefix);
	g_autoptr(json_t) answer = mamba_run(context, (const char *const *)arguments, FALSE, error);
	return answer ? apply(problem, json_object_get(answer, "actions"), error) : NULL;
}

/* Limits it to the last version that there was by the date, unless that is older than it was. */
static gboolean limit_to_date(CondaProblem *problem, const Package *chosen, GError **error)
{
	const Package *before = manifest_find(problem->installed, KIND_CONDA, chosen->name);
	g_autoptr(GPtrArray) offers = channels_all_offers(problem->channels, chosen, error);
	const char *last = NULL;

	for (guint i = 0; offers && i < offers->len; i++) {
		const Offer *offer = offers->pdata[i];

		if (offer->uploaded <= problem->date)
			last = offer->package->version;
	}
	if (last && before && conda_version_compare(last, before->version) < 0)
		last = before->version;
	if (last && conda_version_compare(last, chosen->version) < 0) {
		g_autofree char *specifier = g_strconcat("<=", last, NULL);

		conda_problem_add(problem, problem->limits, chosen, specifier);
	}
	return offers != NULL;
}

static gboolean limit_latecomers(CondaProblem *problem, const Manifest *solution, GError **error)
{
	Channels *channels = problem->channels;
	g_autoptr(GPtrArray) packages = conda_packages(solution);
	g_autoptr(GPtrArray) late = g_ptr_array_new();
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);

	for (guint i = 0; i < packages->len; i++) {
		Package *chosen = packages->pdata[i];
		const char *wanted = find_wanted(problem, chosen->name);

		if (chosen == manifest_find(problem->installed, KIND_CONDA, chosen->name) ||
		    (wanted && g_str_has_prefix(wanted, " ==")) ||
		    channels_find(channels, chosen)->uploaded <= problem->date)
			continue;
		g_ptr_array_add(late, chosen);
		g_ptr_array_add(names, package_at_release(chosen, ""));
	}
	if (!channels_look_up(channels, names, error))
		return FALSE;
	for (guint i = 0; i < late->len; i++) {
		if (!limit_to_date(problem, late->pdata[i], error))
			return FALSE;
	}
	return TRUE;
}

/* micromamba knows no dates, so it is asked again with a limit on each choice that came late. */
Manifest *conda_problem_solve(CondaProblem *problem, GError **error)
{
	g_autoptr(Manifest) solution = solve_once(problem, error);

	while (solution && problem->date) {
		g_autoptr(GError) failure = NULL;
		guint limits = problem->limits->len;

		if (!limit_latecomers(problem, solution, error))
			return NULL;
		if (problem->limits->len == limits)
			break;

		Manifest *earlier = solve_once(problem, &failure);
		if (!may_try_again(&failure, error))
			return NULL;
		if (earlier) {
			manifest_unref(solution);
			solution = earlier;
		} else {
			problem->date = 0;
		}
	}
	return g_steal_pointer(&solution);
}
