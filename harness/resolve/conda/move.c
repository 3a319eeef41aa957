/* Moves an environment that has conda packages, and perhaps pip's on top. */
#include "resolve/conda/conda.h"

#include "base/error.h"
#include "model/conda_version.h"
#include "model/manifest_pins.h"
#include "resolve/conda/conflict.h"
#include "resolve/pip/pip.h"

static Manifest *move_both_layers(const Resources *resources, const Move *move, GError **error)
{
	g_autoptr(GPtrArray) below = g_ptr_array_new();
	g_autoptr(GPtrArray) on_top = g_ptr_array_new();

	for (guint i = 0; i < move->pins->len; i++) {
		Package *pin = move->pins->pdata[i];

		g_ptr_array_add(pin->kind == KIND_CONDA ? below : on_top, pin);
	}

	g_autoptr(Manifest) moved =
		conda_move_layer(tools_channels(resources->tools),
				 &(Move){ MOVE_NEARBY, move->from, move->towards, below }, error);
	if (!moved)
		return NULL;
	manifest_drop_notes(moved);
	if (on_top->len == 0)
		return g_steal_pointer(&moved);
	if (!conda_describe_layer(resources, moved, error))
		return NULL;
	return pip_move(resources, &(Move){ move->way, moved, move->towards, on_top }, error);
}

/* The side of a conflict that was not asked to move, as `towards` has it; or NULL. */
static Package *pin_from_far_end(const Move *move, const Package *supplier, CondaConflict conflict)
{
	const Package *sides[] = { supplier, conflict.holder };

	for (size_t i = 0; move->towards && i < G_N_ELEMENTS(sides); i++) {
		const Package *other = manifest_find(move->towards, sides[i]->kind, sides[i]->name);

		if (other && !move_has_pin(move, other) && !package_same_pin(other, sides[i]) &&
		    (other->kind == KIND_PYPI || requirement_admits(conflict.requirement, other)))
			return package_ref(other);
	}
	return NULL;
}

/* A further pin that mends it: from the far end, or else the supplier's nearest version. */
static Package *find_further_pin(Channels *channels, const Move *move, const Manifest *moved,
				 CondaConflict conflict, GError **error)
{
	const Package *supplier = manifest_find_required(moved, conflict.requirement);
	Package *further = pin_from_far_end(move, supplier, conflict);

	if (further)
		return further;

	g_autoptr(GPtrArray) offers = channels_all_offers(channels, supplier, error);
	const char *nearest = NULL;
	if (!offers)
		return NULL;
	for (guint i = 0; i < offers->len && !move_has_pin(move, supplier); i++) {
		const Package *offered = ((const Offer *)offers->pdata[i])->package;

		if (requirement_admits(conflict.requirement, offered) &&
		    (!nearest || conda_version_compare(offered->version, supplier->version) < 0))
			nearest = offered->version;
	}
	if (nearest)
		return package_at_release(supplier, nearest);
	error_unavailable(error, "%s %s requires %s%s, but conda's is %s", conflict.holder->name,
			  conflict.holder->version, conflict.requirement->name,
			  conflict.requirement->specifier, supplier->version);
	return NULL;
}

/* Neither solver sees what pip's packages require of conda's, so those are kept here. */
static Manifest *move_described(const Resources *resources, const Move *move, GError **error)
{
	for (;;) {
		g_autoptr(Manifest) moved = move_both_layers(resources, move, error);
		g_autoptr(Manifest) described =
			moved ? conda_describe(resources, moved, error) : NULL;
		if (!described)
			return NULL;

		CondaConflict conflict = conda_conflict_find(move, described, KIND_PYPI);
		if (!conflict.holder)
			return g_steal_pointer(&described);

		Package *further = find_further_pin(tools_channels(resources->tools), move,
						    described, conflict, error);
		if (!further)
			return NULL;
		g_ptr_array_add(move->pins, further);
	}
}

Manifest *conda_move(const Resources *resources, const Move *move, GError **error)
{
	g_autoptr(GPtrArray) on_top = manifest_distributions(move->from);
	g_autoptr(GPtrArray) pins = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);
	g_autoptr(Manifest) from = NULL;
	g_autoptr(Manifest) towards = NULL;

	if (on_top->len == 0)
		return move_both_layers(resources, move, error);
	if (!move_describe_ends(resources, conda_describe, move, &from, &towards, error))
		return NULL;
	for (guint i = 0; i < move->pins->len; i++)
		g_ptr_array_add(pins, package_ref(move->pins->pdata[i]));
	return move_described(resources, &(Move){ move->way, from, towards, pins }, error);
}
