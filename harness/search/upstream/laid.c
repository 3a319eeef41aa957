#include "search/upstream/laid.h"

typedef struct {
	Candidate candidate;
	const Manifest *manifest;
	Laying laying; /* without a key for an end */
	char *key;
	GPtrArray *hunks;
	gboolean on_base; /* an end is not, if its base has further packages */
} Laid;

struct LaidTable {
	const UpstreamOptions *options;
	Laid *ends[2];
	GHashTable *by_key;
};

static Manifest *manifest_of(Candidate *candidate)
{
	return (Manifest *)((Laid *)candidate)->manifest;
}

static const Laying *laying_of(const Candidate *candidate)
{
	const Laying *laying = &((const Laid *)candidate)->laying;

	return laying->key ? laying : NULL;
}

static guint distance(const Candidate *a, const Candidate *b)
{
	return a != b;
}

/* Each has its label from the start. */
static const CandidateKind laid_kind = {
	.manifest = manifest_of,
	.laying = laying_of,
	.distance = distance,
};

static void laid_free(void *data)
{
	Laid *laid = data;

	candidate_clear(&laid->candidate);
	g_ptr_array_unref(laid->hunks);
	g_free(laid->key);
	g_free(laid);
}

static Laid *add(LaidTable *table, WhichRelease wheel, const char *key, const char *label)
{
	Laid *laid = g_new0(Laid, 1);

	candidate_init(&laid->candidate, &laid_kind, g_hash_table_size(table->by_key));
	laid->candidate.label = g_strdup(label);
	laid->manifest = table->options->bases[wheel];
	laid->key = g_strdup(key);
	laid->hunks = g_ptr_array_new();
	laid->laying = (Laying){ .wheel = wheel, .hunks = laid->hunks, .key = laid->key };
	laid->on_base = TRUE;
	g_hash_table_insert(table->by_key, laid->key, laid);
	return laid;
}

static void add_end(LaidTable *table, WhichRelease release, const Manifest *manifest,
		    const char *label)
{
	Laid *end = add(table, release, label, label);

	end->on_base = manifest == end->manifest;
	end->manifest = manifest;
	end->laying.key = NULL;
	table->ends[release] = end;
}

LaidTable *laid_table_new(const SearchOptions *options)
{
	LaidTable *table = g_new(LaidTable, 1);
	gboolean is_fix = options->seeks_fix;

	table->options = options->upstream;
	table->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, laid_free);
	add_end(table, RELEASE_BEFORE, is_fix ? options->bad : options->good,
		is_fix ? "last broken" : "last good");
	add_end(table, RELEASE_AFTER, is_fix ? options->good : options->bad,
		is_fix ? "first fixed" : "first bad");
	return table;
}

void laid_table_free(LaidTable *table)
{
	if (!table)
		return;
	g_hash_table_unref(table->by_key);
	g_free(table);
}

Candidate *laid_end(const LaidTable *table, WhichRelease release)
{
	return &table->ends[release]->candidate;
}

const Code *laid_wheel_code(WhichRelease release)
{
	static const Code codes[] = {
		[RELEASE_BEFORE] = { CODE_OF_WHEEL_BEFORE, CODE_OF_WHEEL_BEFORE },
		[RELEASE_AFTER] = { CODE_OF_WHEEL_AFTER, CODE_OF_WHEEL_AFTER },
	};

	return &codes[release];
}

Candidate *laid_code(LaidTable *table, WhichRelease wheel, const Code *code, const char *label)
{
	const Code *release = table->options->releases[wheel];

	if (release && !table->options->deviates[wheel] &&
	    g_str_equal(release->content, code->content))
		code = laid_wheel_code(wheel);
	if (code == laid_wheel_code(wheel) && table->ends[wheel]->on_base)
		return laid_end(table, wheel);

	g_autofree char *key = g_strdup_printf("%d %s", wheel, code->content);
	Laid *laid = g_hash_table_lookup(table->by_key, key);

	if (!laid) {
		laid = add(table, wheel, key, label);
		laid->laying.code = code->name;
	}
	return &laid->candidate;
}

Candidate *laid_hunks(LaidTable *table, const Difference *difference, const gboolean *applied,
		      const char *label)
{
	const GPtrArray *all = difference->hunks;
	g_autoptr(GPtrArray) hunks = g_ptr_array_new();

	for (guint i = 0; i < all->len; i++) {
		if (applied[i])
			g_ptr_array_add(hunks, all->pdata[i]);
	}
	if (hunks->len == 0 || hunks->len == all->len)
		return laid_code(table, difference->wheel,
				 hunks->len == 0 ? difference->from : difference->to, label);

	g_autofree char *choice = g_compute_checksum_for_data(
		G_CHECKSUM_SHA1, (const guchar *)applied, all->len * sizeof(*applied));
	g_autofree char *key =
		g_strdup_printf("%d %s %s %s", difference->wheel, difference->from->content,
				difference->to->content, choice);
	Laid *laid = g_hash_table_lookup(table->by_key, key);

	if (!laid) {
		laid = add(table, difference->wheel, key, label);
		laid->laying.code = difference->from->name;
		laid->laying.towards = difference->to->name;
		g_ptr_array_extend(laid->hunks, hunks, NULL, NULL);
	}
	return &laid->candidate;
}

gboolean laid_share_base(Pair pair, WhichRelease *wheel)
{
	const Laid *before = (const Laid *)pair.before;
	const Laid *after = (const Laid *)pair.after;

	*wheel = before->laying.wheel;
	return before->on_base && after->on_base && after->laying.wheel == *wheel;
}
