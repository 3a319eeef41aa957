/* Sets a move of pip's packages up, and makes a manifest of its solution. */
#include "resolve/pip/mover.h"

#include "base/error.h"
#include "model/day.h"
#include "model/manifest_pins.h"
#include "model/version.h"
#include "resolve/pip/build_tools.h"
#include "resolve/pip/pin.h"
#include "resolve/pip/pip.h"
#include "resolve/pip/waiver.h"

static void mover_clear(Mover *mover)
{
	g_clear_pointer(&mover->from, manifest_unref);
	g_clear_pointer(&mover->towards, manifest_unref);
	g_clear_pointer(&mover->pins, manifest_unref);
	g_clear_pointer(&mover->preferences, manifest_unref);
	g_clear_pointer(&mover->known, manifest_unref);
	g_clear_pointer(&mover->buildable, manifest_unref);
	g_free(mover->waivers);
	g_string_free(mover->declared, TRUE);
	g_ptr_array_unref(mover->ceilings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mover, mover_clear)

static gboolean is_on_minor(const Manifest *manifest, const char *python)
{
	const char *own = manifest ? manifest_python(manifest) : NULL;

	return own && version_release_part(own, 1) == version_release_part(python, 1);
}

static gboolean take_ends(Mover *mover, const Resources *resources, const Move *move,
			  GError **error)
{
	if (!move_describe_ends(resources, pip_describe, move, &mover->from, &mover->towards,
				error))
		return FALSE;

	g_autofree char *broken =
		waivers_write(mover->from, mover->towards, WAIVE_CONFLICTS_AND_GAPS);
	g_autofree char *supplied = waivers_of_provided(mover->from);
	mover->waivers = g_strconcat(broken, supplied, NULL);
	mover->preferences = manifest_new();
	manifest_put_all(mover->preferences, mover->towards);
	manifest_put_all(mover->preferences, mover->from);
	return TRUE;
}

/*
 * On another Python, a package with no wheel prefers the version that the other end has, or else
 * the nearest version with a wheel.
 */
static gboolean prefer_wheels(Mover *mover, GError **error)
{
	Index *index = tools_index(mover->tools);
	g_autoptr(GPtrArray) packages = manifest_distributions(mover->from);

	if (!index_look_up(index, packages, error))
		return FALSE;
	for (guint i = 0; i < packages->len; i++) {
		const Package *package = packages->pdata[i];
		const Package *other = manifest_distribution(mover->towards, package->name);

		if (pin_check(index, package, mover->python, NULL))
			continue;

		const Listing *listing = index_known_listing(index, package->name);
		const ListedRelease *nearest =
			listing_nearest_fit(listing, package->version, mover->python);

		if (other && pin_check(index, other, mover->python, NULL))
			manifest_put(mover->preferences, package_ref(other));
		else if (nearest)
			manifest_put(mover->preferences,
				     package_new(KIND_PYPI, package->name, nearest->version));
	}
	return TRUE;
}

/* Adds those of the pins that may be built on the new Python. */
static gboolean add_buildable(const Mover *mover, const Manifest *pins, Manifest *into,
			      GError **error)
{
	Index *index = tools_index(mover->tools);

	for (guint i = 0; pins && i < pins->packages->len; i++) {
		const Package *pin = pins->packages->pdata[i];

		if (pin->kind != KIND_PYPI)
			continue;
		if (package_may_be_built(pin) && !index_listing(index, pin->name, error))
			return FALSE;
		if (pin_needs_build(index, pin, mover->python))
			manifest_put(into, package_ref(pin));
	}
	return TRUE;
}

/*
 * Tells uv what each source archive requires. Otherwise uv builds the archive to find out, and with
 * some indexes does so on every call. The descriptions in the move cannot serve: they may be for
 * another Python, and they lack extras.
 */
static gboolean declare_sources(const Mover *mover, Installer *installer, const Manifest *end,
				GError **error)
{
	Index *index = tools_index(mover->tools);

	if (!is_on_minor(end, mover->python))
		return TRUE;

	g_autoptr(GPtrArray) pins = manifest_distributions(end);
	if (!index_look_up(index, pins, error))
		return FALSE;

	g_autoptr(GPtrArray) sources = pins_to_build(index, pins, mover->python);
	for (guint i = sources->len; i-- > 0;) {
		if (!((const Package *)sources->pdata[i])->dependencies)
			g_ptr_array_remove_index(sources, i);
	}
	if (sources->len == 0)
		return TRUE;

	g_autoptr(GError) failure = NULL;
	g_autoptr(Manifest) installed = installer->inspect(installer, end, sources, &failure);
	for (guint i = 0; installed && i < installed->packages->len; i++) {
		const Package *seen = installed->packages->pdata[i];

		if (seen->dependencies)
			pin_declare_described(mover->declared, seen);
	}
	return may_try_again(&failure, error);
}

static gboolean take_pins(Mover *mover, const GPtrArray *pins, GError **error)
{
	Index *index = tools_index(mover->tools);
	const char *python = manifest_python(mover->from);

	mover->pins = manifest_new();
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (pin->kind == KIND_PYTHON)
			python = pin->version;
		else
			manifest_put(mover->pins, package_ref(pin));
	}

	/* An interpreter that is one of the packages below comes with them. */
	if (manifest_find(mover->from, KIND_PYTHON, "python")) {
		const Interpreter *interpreter =
			interpreters_get(tools_interpreters(mover->tools), python, error);

		if (interpreter && python != manifest_python(mover->from) &&
		    !interpreter_is(interpreter, python))
			return error_unavailable(
				error, "Python %s is not installed, and could not be fetched",
				python);
		python = interpreter ? interpreter->version : NULL;
	}

	g_autoptr(GPtrArray) distributions = manifest_distributions(mover->pins);
	if (!python || !pins_check(index, distributions, python, error))
		return FALSE;
	mover->python = python;

	gboolean same_minor = is_on_minor(mover->from, mover->python);
	if (!same_minor && !prefer_wheels(mover, error))
		return FALSE;
	mover->known = same_minor ? manifest_copy(mover->from) : manifest_new();
	mover->buildable = manifest_new();
	if (!add_buildable(mover, mover->from, mover->known, error) ||
	    !add_buildable(mover, mover->towards, mover->buildable, error) ||
	    !add_buildable(mover, mover->pins, mover->buildable, error))
		return FALSE;

	const Manifest *dating =
		distributions->len > 0 || same_minor ? mover->pins : mover->preferences;
	if (!index_newest_upload(index, dating, &mover->date, error))
		return FALSE;
	mover->date = mover->date ? date_end_of_day(mover->date) : 0;
	return TRUE;
}

static Package *adopt(const Mover *mover, const Package *chosen)
{
	const Package *pin = manifest_distribution(mover->pins, chosen->name);
	const Package *before = manifest_distribution(mover->from, chosen->name);
	const Package *package = pin ? pin : before && before->source ? before : chosen;

	if (manifest_has_pin(mover->from, package))
		return package_ref(before);
	if (manifest_has_pin(mover->towards, package))
		package = manifest_distribution(mover->towards, package->name);
	if (pin || before)
		return package_ref(package);

	Package *filled = package_copy(package);
	filled->filled_in = TRUE;
	return filled;
}

static gboolean conflicts(const Mover *mover, const Package *package, const Manifest *result)
{
	if (!is_on_minor(mover->from, mover->python) &&
	    !pin_check(tools_index(mover->tools), package, mover->python, NULL))
		return TRUE;
	for (guint i = 0; package->dependencies && i < package->dependencies->len; i++) {
		const Requirement *requirement = package->dependencies->pdata[i];

		if (requirement_is_met(requirement, mover->from) &&
		    !requirement_is_met(requirement, result))
			return TRUE;
	}
	return FALSE;
}

/* Marks the releases that the move added, so that they are built with the same tools as the rest.
 */
static void mark_sources(const Mover *mover, Manifest *result)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(result);
	g_autoptr(GPtrArray) sources =
		pins_to_build(tools_index(mover->tools), pins, mover->python);

	for (guint i = 0; i < sources->len; i++)
		manifest_put(result, package_to_be_built(sources->pdata[i]));
}

static Manifest *assemble(const Mover *mover, const Manifest *solution)
{
	Manifest *result = manifest_copy(mover->from);
	g_autoptr(GPtrArray) packages = manifest_distributions(mover->from);

	manifest_drop_notes(result);
	if (strcmp(manifest_python(result), mover->python) != 0)
		manifest_set_python(result, mover->python);
	for (guint i = 0; i < solution->packages->len; i++)
		manifest_put(result, adopt(mover, solution->packages->pdata[i]));

	/*
	 * The solution lacks every package that was allowed to go. Only those that conflict are
	 * really removed.
	 */
	for (guint i = 0; i < packages->len;) {
		const Package *package = packages->pdata[i];

		if (manifest_distribution(solution, package->name) ||
		    !conflicts(mover, package, result)) {
			i++;
			continue;
		}
		manifest_note(result, "%s %s conflicts with the changed packages, and is left out",
			      package->name, package->version);
		manifest_remove(result, KIND_PYPI, package->name);
		g_ptr_array_remove_index(packages, i);
		i = 0;
	}
	if (result->recorded[KIND_BUILD])
		mark_sources(mover, result);
	return result;
}

static Manifest *move_packages(const Resources *resources, const Move *move, GError **error)
{
	g_auto(Mover) mover = { .tools = resources->tools,
				.extras = resources->extras,
				.declared = g_string_new(NULL),
				.ceilings = g_ptr_array_new_with_free_func(g_free) };

	if (!take_ends(&mover, resources, move, error) || !take_pins(&mover, move->pins, error) ||
	    !declare_sources(&mover, resources->installer, mover.from, error) ||
	    !declare_sources(&mover, resources->installer, mover.towards, error))
		return NULL;
	if (move->way == MOVE_IN_TIME && !mover_prefer_day(&mover, error))
		return NULL;

	g_autoptr(Manifest) solution = mover_solve(&mover, error);
	return solution ? assemble(&mover, solution) : NULL;
}

Manifest *pip_move(const Resources *resources, const Move *move, GError **error)
{
	g_autoptr(GPtrArray) others = g_ptr_array_new();
	g_autoptr(Manifest) from = build_tools_move(resources, move, error);

	for (guint i = 0; i < move->pins->len; i++) {
		if (((const Package *)move->pins->pdata[i])->kind != KIND_BUILD)
			g_ptr_array_add(others, move->pins->pdata[i]);
	}
	if (!from || (others->len == 0 && move->pins->len > 0))
		return g_steal_pointer(&from);

	const Move rest = { move->way, from, move->towards, others };
	return move_packages(resources, &rest, error);
}
