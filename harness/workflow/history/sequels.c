#include "workflow/history/sequels.h"

#include "report/json/bisection_read.h"
#include "report/json/sequels.h"
#include "store/history.h"

static Upstream *load_upstream(const Journal *journal, const Cause *cause, const Blame *blame)
{
	g_autoptr(json_t) json = NULL;

	journal_get_sequel(journal, cause, blame->change, &json, NULL);
	return upstream_from_json(json);
}

/* A later search that lacked the repository, or was cut short, must not replace a better result. */
static gboolean tells_more(const Upstream *earlier, const Upstream *later)
{
	if (later->cleared_by || (earlier->state == later->state && !later->cut_short))
		return FALSE;
	if (earlier->cleared_by)
		return !upstream_is_answer(later);
	return earlier->state < later->state ||
	       (earlier->state == later->state && !earlier->cut_short);
}

gboolean sequels_put_upstream(const Journal *journal, const Cause *cause, const Blame *blame,
			      GError **error)
{
	g_autoptr(Upstream) earlier = load_upstream(journal, cause, blame);
	g_autoptr(json_t) json = upstream_to_json(blame->upstream);

	return (earlier && tells_more(earlier, blame->upstream)) ||
	       journal_put_sequel(journal, cause, blame->change, json, error);
}

gboolean sequels_put_reduction(const Journal *journal, const Cause *cause,
			       const Reduction *reduction, GError **error)
{
	g_autoptr(json_t) json = reduction_to_json(reduction);

	return journal_put_sequel(journal, cause, NULL, json, error);
}

void sequels_attach(Store *store, Bisection *bisection)
{
	const Journal journal = { store, bisection->id };

	for (guint i = 0; i < bisection->causes->len; i++) {
		Cause *cause = bisection->causes->pdata[i];
		g_autoptr(json_t) json = NULL;

		journal_get_sequel(&journal, cause, NULL, &json, NULL);
		reduction_unref(cause->reduction);
		cause->reduction = reduction_from_json(json);
		for (guint j = 0; j < cause->blames->len; j++) {
			Blame *blame = cause->blames->pdata[j];

			upstream_unref(blame->upstream);
			blame->upstream = load_upstream(&journal, cause, blame);
		}
	}
}

static Bisection *load_bisection(Store *store, gint64 id)
{
	g_autoptr(GPtrArray) entries = store_list_entries(store, ENTRY_BISECTION, id, 1, NULL);
	const Entry *entry = entries && entries->len > 0 ? entries->pdata[0] : NULL;
	Bisection *bisection =
		entry && entry->result ? bisection_from_text(entry->result, NULL) : NULL;

	if (!bisection)
		return NULL;
	bisection->id = id;
	sequels_attach(store, bisection);
	return bisection;
}

static gboolean leads_to_same(const void *culprit, const void *blame)
{
	const Change *a = culprit;
	const Change *b = ((const Blame *)blame)->change;

	return package_compare_names(change_subject(a), change_subject(b)) == 0 &&
	       g_strcmp0(a->to ? a->to->version : NULL, b->to ? b->to->version : NULL) == 0;
}

static gboolean is_same_finding(const void *a, const void *b)
{
	const Upstream *one = a;
	const Upstream *other = b;

	return g_str_equal(one->name, other->name) && g_strcmp0(one->commit, other->commit) == 0;
}

static void take_from(NightCause *shown, const Cause *cause)
{
	if (!g_ptr_array_find_with_equal_func(shown->culprits, cause->blames->pdata[0],
					      leads_to_same, NULL))
		return;
	if (!shown->reduction && cause->reduction)
		shown->reduction = reduction_ref(cause->reduction);
	for (guint i = 0; i < cause->blames->len; i++) {
		const Upstream *upstream = ((const Blame *)cause->blames->pdata[i])->upstream;

		if (upstream && !g_ptr_array_find_with_equal_func(shown->upstreams, upstream,
								  is_same_finding, NULL))
			g_ptr_array_add(shown->upstreams, upstream_ref(upstream));
	}
}

void sequels_attach_to_night(Store *store, Night *night)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);

	for (guint i = 0; i < night->results->len; i++) {
		NightResult *result = night->results->pdata[i];

		if (result->causes->len == 0 || result->bisection == 0 ||
		    !g_hash_table_add(seen, &result->bisection))
			continue;

		g_autoptr(Bisection) bisection = load_bisection(store, result->bisection);
		for (guint j = 0; bisection && j < bisection->causes->len; j++) {
			for (guint k = 0; k < night->causes->len; k++)
				take_from(night->causes->pdata[k], bisection->causes->pdata[j]);
		}
	}
}
