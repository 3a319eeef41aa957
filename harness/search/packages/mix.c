#include "search/packages/mix.h"

struct MixPool {
	GHashTable *slots[KIND_COUNT]; /* name to slot */
	GPtrArray *versions;           /* by slot, an array of each Package seen there */
	GHashTable *mixes;
	gboolean recorded[KIND_COUNT];
};

static guint mix_hash(const void *data)
{
	const Mix *mix = data;
	guint hash = 0;

	for (guint slot = 0; slot < mix->size; slot++)
		hash = hash * 31 + g_direct_hash(mix->pins[slot]);
	return hash;
}

static gboolean mix_equal(const void *a, const void *b)
{
	return mix_distance(a, b) == 0;
}

static void mix_free(void *data)
{
	Mix *mix = data;

	g_free(mix->pins);
	g_free(mix->label);
	g_ptr_array_unref(mix->outcomes[SCRIPT_FAILING]);
	g_ptr_array_unref(mix->outcomes[SCRIPT_TWIN]);
	manifest_unref(mix->manifest);
	g_free(mix);
}

MixPool *pool_new(void)
{
	MixPool *pool = g_new0(MixPool, 1);

	for (PackageKind kind = 0; kind < KIND_COUNT; kind++)
		pool->slots[kind] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	pool->versions = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	pool->mixes = g_hash_table_new_full(mix_hash, mix_equal, mix_free, NULL);
	return pool;
}

void pool_free(MixPool *pool)
{
	g_hash_table_unref(pool->mixes);
	g_ptr_array_unref(pool->versions);
	for (PackageKind kind = 0; kind < KIND_COUNT; kind++)
		g_hash_table_unref(pool->slots[kind]);
	g_free(pool);
}

gboolean pool_find_slot(const MixPool *pool, PackageKind kind, const char *name, guint *slot)
{
	void *value;

	if (!g_hash_table_lookup_extended(pool->slots[kind], name, NULL, &value))
		return FALSE;
	*slot = GPOINTER_TO_UINT(value);
	return TRUE;
}

static guint slot_for(MixPool *pool, const Package *package)
{
	guint slot;

	if (pool_find_slot(pool, package->kind, package->name, &slot))
		return slot;
	slot = pool->versions->len;
	g_hash_table_insert(pool->slots[package->kind], g_strdup(package->name),
			    GUINT_TO_POINTER(slot));
	g_ptr_array_add(pool->versions,
			g_ptr_array_new_with_free_func((GDestroyNotify)package_unref));
	return slot;
}

static const Package *intern_package(GPtrArray *seen, const Package *package)
{
	if (g_ptr_array_find(seen, package, NULL))
		return package;

	for (guint i = 0; i < seen->len; i++) {
		Package *ours = seen->pdata[i];

		if (!package_same_pin(ours, package))
			continue;
		if (!ours->dependencies && package->dependencies)
			ours->dependencies = g_ptr_array_ref(package->dependencies);
		if (!ours->modules)
			ours->modules = g_strdupv(package->modules);
		if (!ours->provides)
			ours->provides = g_strdupv(package->provides);
		return ours;
	}
	/* A copy, because a description may be added to it later. */
	g_ptr_array_add(seen, package_copy(package));
	return seen->pdata[seen->len - 1];
}

/* Takes the pins. */
static Mix *intern_pins(MixPool *pool, const Package **pins, guint size)
{
	while (size > 0 && !pins[size - 1])
		size--;

	Mix wanted = { .pins = pins, .size = size };
	Mix *mix = g_hash_table_lookup(pool->mixes, &wanted);
	if (mix) {
		g_free(pins);
		return mix;
	}

	mix = g_memdup2(&wanted, sizeof(wanted));
	mix->id = g_hash_table_size(pool->mixes);
	for (size_t script = 0; script < G_N_ELEMENTS(mix->outcomes); script++)
		mix->outcomes[script] =
			g_ptr_array_new_with_free_func((GDestroyNotify)outcome_unref);
	g_hash_table_add(pool->mixes, mix);
	return mix;
}

Mix *pool_intern(MixPool *pool, const Manifest *manifest)
{
	guint room = pool->versions->len + manifest->packages->len;
	const Package **pins = g_new0(const Package *, room + 1);

	for (PackageKind kind = 0; kind < KIND_COUNT; kind++)
		pool->recorded[kind] |= manifest->recorded[kind] && kind_is_rebuildable(kind);

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (!kind_is_rebuildable(package->kind))
			continue;

		guint slot = slot_for(pool, package);
		pins[slot] = intern_package(pool->versions->pdata[slot], package);
	}
	return intern_pins(pool, pins, pool->versions->len);
}

Mix *pool_blend(MixPool *pool, const Mix *base, const Mix *donor, const guint *slots, guint count)
{
	const Package **pins = g_new0(const Package *, pool->versions->len + 1);

	for (guint slot = 0; slot < base->size; slot++)
		pins[slot] = base->pins[slot];
	for (guint i = 0; i < count; i++)
		pins[slots[i]] = mix_pin(donor, slots[i]);
	return intern_pins(pool, pins, pool->versions->len);
}

Manifest *pool_manifest(MixPool *pool, Mix *mix)
{
	if (mix->manifest)
		return mix->manifest;

	mix->manifest = manifest_new();
	memcpy(mix->manifest->recorded, pool->recorded, sizeof(pool->recorded));
	for (guint slot = 0; slot < mix->size; slot++) {
		if (mix->pins[slot])
			manifest_put(mix->manifest, package_ref(mix->pins[slot]));
	}
	return mix->manifest;
}

const Package *mix_pin(const Mix *mix, guint slot)
{
	return slot < mix->size ? mix->pins[slot] : NULL;
}

GArray *mix_differences(const Mix *a, const Mix *b)
{
	GArray *slots = g_array_new(FALSE, FALSE, sizeof(guint));

	for (guint slot = 0; slot < MAX(a->size, b->size); slot++) {
		if (mix_pin(a, slot) != mix_pin(b, slot))
			g_array_append_val(slots, slot);
	}
	return slots;
}

guint mix_distance(const Mix *a, const Mix *b)
{
	guint distance = 0;

	for (guint slot = 0; slot < MAX(a->size, b->size); slot++)
		distance += mix_pin(a, slot) != mix_pin(b, slot);
	return distance;
}

gboolean pair_equal(Pair a, Pair b)
{
	return a.before == b.before && a.after == b.after;
}

const Package *pair_subject(Pair pair, guint slot)
{
	const Package *after = mix_pin(pair.after, slot);

	return after ? after : mix_pin(pair.before, slot);
}

char *pin_label(const Package *pin)
{
	g_autofree char *release = package_release(pin);

	return g_strjoin(" ", pin->name, release, NULL);
}
