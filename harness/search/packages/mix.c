#include "search/packages/mix.h"

#include "model/requirement.h"

enum {
	MOST_NAMED = 3
};

struct MixTable {
	GHashTable *ids[KIND_COUNT]; /* name to id */
	GPtrArray *versions;         /* by id, an array of each Package seen there */
	GHashTable *known;           /* the set of each Mix */
	gboolean recorded[KIND_COUNT];
};

typedef struct {
	Candidate candidate;
	const MixTable *table;
	const Package **pins; /* by id */
	guint size;
	Manifest *manifest; /* made on demand */
} Mix;

static guint mix_hash(const void *mix)
{
	guint hash = 0;

	for (guint id = 0; id < mix_size(mix); id++)
		hash = hash * 31 + g_direct_hash(mix_pin(mix, id));
	return hash;
}

static gboolean mix_equal(const void *a, const void *b)
{
	return mix_distance(a, b) == 0;
}

static void mix_free(void *data)
{
	Mix *mix = data;

	candidate_clear(&mix->candidate);
	g_free(mix->pins);
	manifest_unref(mix->manifest);
	g_free(mix);
}

static Manifest *mix_manifest(Candidate *candidate)
{
	Mix *mix = (Mix *)candidate;

	if (mix->manifest)
		return mix->manifest;

	mix->manifest = manifest_new();
	memcpy(mix->manifest->recorded, mix->table->recorded, sizeof(mix->table->recorded));
	for (guint id = 0; id < mix->size; id++) {
		if (mix->pins[id])
			manifest_put(mix->manifest, package_ref(mix->pins[id]));
	}
	return mix->manifest;
}

/* Names the first few of the packages, and counts the rest. */
static char *name_changed(const Candidate *end, const Candidate *mix, const GArray *ids)
{
	GString *text = g_string_new(NULL);
	guint named = ids->len > MOST_NAMED ? MOST_NAMED - 1 : ids->len;

	g_string_printf(text, "%s (", end->label);
	for (guint i = 0; i < named; i++) {
		guint id = g_array_index(ids, guint, i);
		const Package *pin = mix_pin(mix, id) ? mix_pin(mix, id) : mix_pin(end, id);

		g_string_append_printf(text, "%s%s", i ? ", " : "", pin->name);
	}
	if (named < ids->len)
		g_string_append_printf(text, " and %u more", ids->len - named);
	g_string_append(text, named > 0 ? " changed)" : "unchanged)");
	return g_string_free(text, FALSE);
}

/* Says how a mix differs from the end that it is nearer to. */
static char *mix_describe(const Candidate *mix, Pair ends)
{
	gboolean near_good =
		ends.before && mix_distance(ends.before, mix) <= mix_distance(ends.after, mix);
	const Candidate *end = near_good ? ends.before : ends.after;
	g_autoptr(GArray) ids = mix_differences(end, mix);

	if (ids->len != 1)
		return name_changed(end, mix, ids);

	guint id = g_array_index(ids, guint, 0);
	const Package *pin = mix_pin(mix, id);
	if (!pin)
		return g_strdup_printf("%s without %s", end->label, mix_pin(end, id)->name);

	g_autofree char *label = pin_label(pin);
	return g_strdup_printf("%s with %s", end->label, label);
}

static const CandidateKind mix_kind = {
	.manifest = mix_manifest,
	.describe = mix_describe,
	.distance = mix_distance,
};

MixTable *mixes_new(void)
{
	MixTable *mixes = g_new0(MixTable, 1);

	for (PackageKind kind = 0; kind < KIND_COUNT; kind++)
		mixes->ids[kind] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	mixes->versions = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	mixes->known = g_hash_table_new_full(mix_hash, mix_equal, mix_free, NULL);
	return mixes;
}

void mixes_free(MixTable *mixes)
{
	g_hash_table_unref(mixes->known);
	g_ptr_array_unref(mixes->versions);
	for (PackageKind kind = 0; kind < KIND_COUNT; kind++)
		g_hash_table_unref(mixes->ids[kind]);
	g_free(mixes);
}

gboolean mixes_find_id(const MixTable *mixes, PackageKind kind, const char *name, guint *id)
{
	void *value;

	if (!g_hash_table_lookup_extended(mixes->ids[kind], name, NULL, &value))
		return FALSE;
	*id = GPOINTER_TO_UINT(value);
	return TRUE;
}

static guint id_for(MixTable *mixes, const Package *package)
{
	guint id;

	if (mixes_find_id(mixes, package->kind, package->name, &id))
		return id;
	id = mixes->versions->len;
	g_hash_table_insert(mixes->ids[package->kind], g_strdup(package->name),
			    GUINT_TO_POINTER(id));
	g_ptr_array_add(mixes->versions,
			g_ptr_array_new_with_free_func((GDestroyNotify)package_unref));
	return id;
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
static Candidate *intern_pins(MixTable *mixes, const Package **pins, guint size)
{
	while (size > 0 && !pins[size - 1])
		size--;

	Mix wanted = { .table = mixes, .pins = pins, .size = size };
	Mix *mix = g_hash_table_lookup(mixes->known, &wanted);
	if (mix) {
		g_free(pins);
		return &mix->candidate;
	}

	mix = g_memdup2(&wanted, sizeof(wanted));
	candidate_init(&mix->candidate, &mix_kind, g_hash_table_size(mixes->known));
	g_hash_table_add(mixes->known, mix);
	return &mix->candidate;
}

Candidate *mixes_intern(MixTable *mixes, const Manifest *manifest)
{
	guint room = mixes->versions->len + manifest->packages->len;
	const Package **pins = g_new0(const Package *, room + 1);

	for (PackageKind kind = 0; kind < KIND_COUNT; kind++)
		mixes->recorded[kind] |= manifest->recorded[kind] && kind_is_rebuildable(kind);

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (!kind_is_rebuildable(package->kind))
			continue;

		guint id = id_for(mixes, package);
		pins[id] = intern_package(mixes->versions->pdata[id], package);
	}
	return intern_pins(mixes, pins, mixes->versions->len);
}

Candidate *mixes_blend(MixTable *mixes, const Candidate *base, const Candidate *donor,
		       const GArray *ids)
{
	const Package **pins = g_new0(const Package *, mixes->versions->len + 1);

	for (guint id = 0; id < mix_size(base); id++)
		pins[id] = mix_pin(base, id);
	for (guint i = 0; i < ids->len; i++) {
		guint id = g_array_index(ids, guint, i);

		pins[id] = mix_pin(donor, id);
	}
	return intern_pins(mixes, pins, mixes->versions->len);
}

guint mix_size(const Candidate *mix)
{
	return ((const Mix *)mix)->size;
}

const Package *mix_pin(const Candidate *mix, guint id)
{
	return id < mix_size(mix) ? ((const Mix *)mix)->pins[id] : NULL;
}

GArray *mix_differences(const Candidate *a, const Candidate *b)
{
	GArray *ids = g_array_new(FALSE, FALSE, sizeof(guint));

	for (guint id = 0; id < MAX(mix_size(a), mix_size(b)); id++) {
		if (mix_pin(a, id) != mix_pin(b, id))
			g_array_append_val(ids, id);
	}
	return ids;
}

guint mix_distance(const Candidate *a, const Candidate *b)
{
	guint distance = 0;

	for (guint id = 0; id < MAX(mix_size(a), mix_size(b)); id++)
		distance += mix_pin(a, id) != mix_pin(b, id);
	return distance;
}

GPtrArray *mix_list_needs(Candidate *mix, const Package *package)
{
	const Manifest *manifest = candidate_manifest(mix);
	GPtrArray *names = g_ptr_array_new();

	g_ptr_array_add(names, package->name);
	for (guint i = 0; i < names->len; i++) {
		const Package *there = manifest_find(manifest, package->kind, names->pdata[i]);
		const GPtrArray *needs = there ? there->dependencies : NULL;

		for (guint n = 0; needs && n < needs->len; n++) {
			char *name = ((const Requirement *)needs->pdata[n])->name;

			if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
				g_ptr_array_add(names, name);
		}
	}
	return names;
}

const Package *pair_subject(Pair pair, guint id)
{
	const Package *after = mix_pin(pair.after, id);

	return after ? after : mix_pin(pair.before, id);
}

gboolean pin_has_module(const Package *pin, const char *module)
{
	return pin && pin->modules && g_strv_contains((const char *const *)pin->modules, module);
}

char *pin_label(const Package *pin)
{
	g_autofree char *release = package_release(pin);

	return g_strjoin(" ", pin->name, release, NULL);
}
