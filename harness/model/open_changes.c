#include "model/open_changes.h"

#include "base/text_order.h"

static void open_change_free(OpenChange *change)
{
	g_free(change->name);
	g_free(change->sides[0]);
	g_free(change->sides[1]);
	g_free(change);
}

/* By name alone, so that conda's numpy meets pip's. */
static void add_ranges(GHashTable *by_name, const Manifest *manifest, int side)
{
	for (guint i = 0; i < manifest->unpinned->len; i++) {
		const Requirement *requirement = manifest->unpinned->pdata[i];
		const char *range = *requirement->specifier ? requirement->specifier : "*";
		OpenChange *change = g_hash_table_lookup(by_name, requirement->name);

		if (!change) {
			change = g_new0(OpenChange, 1);
			change->kind = requirement_kind(requirement);
			change->name = g_strdup(requirement->name);
			g_hash_table_insert(by_name, change->name, change);
		}

		g_autofree char *earlier = change->sides[side];
		change->sides[side] =
			earlier ? g_strjoin(",", earlier, range, NULL) : g_strdup(range);
	}
}

static void add_pin(OpenChange *change, const Manifest *manifest, int side)
{
	const Package *pin = manifest_find(manifest, change->kind, change->name);

	if (g_str_equal(change->name, "python"))
		pin = manifest_interpreter(manifest);
	if (change->sides[side])
		return;
	if (!pin)
		pin = manifest_find_distribution(manifest, change->name);
	change->sides[side] = pin ? package_describe_release(pin) : NULL;
}

GPtrArray *open_changes_take(const Manifest *from, const Manifest *to, GPtrArray *changes)
{
	GPtrArray *open = g_ptr_array_new_with_free_func((GDestroyNotify)open_change_free);
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

	add_ranges(by_name, from, 0);
	add_ranges(by_name, to, 1);
	for (guint i = changes->len; i-- > 0;) {
		const Change *change = changes->pdata[i];
		const Package *subject = change_subject(change);

		if ((subject->kind == KIND_PYPI || subject->kind == KIND_CONDA) &&
		    !(change->from && change->to) && g_hash_table_contains(by_name, subject->name))
			g_ptr_array_remove_index(changes, i);
	}

	g_auto(GStrv) names = text_sorted_keys(by_name);
	for (char **name = names; *name; name++) {
		OpenChange *change = g_hash_table_lookup(by_name, *name);

		add_pin(change, from, 0);
		add_pin(change, to, 1);
		g_hash_table_remove(by_name, *name);
		if (g_strcmp0(change->sides[0], change->sides[1]) == 0)
			open_change_free(change);
		else
			g_ptr_array_add(open, change);
	}
	return open;
}
