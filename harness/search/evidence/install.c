#include "search/evidence/install.h"

#include "base/text_order.h"

/* The packages whose builds have failed in a run; NULL if there are none. */
static GStrv list_unbuilt(const Search *search)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < search->trials->len; i++) {
		const Trial *trial = search->trials->pdata[i];

		if (trial->outcome->unbuilt)
			g_hash_table_add(names, trial->outcome->unbuilt);
	}
	return g_hash_table_size(names) > 0 ? text_sorted_keys(names) : NULL;
}

void install_shape_request(const Search *search, const Candidate *candidate, Request *request)
{
	if (!search->options.judges_builds)
		return;

	g_auto(GStrv) unbuilt = list_unbuilt(search);
	request->judges_builds = candidate == search->bad || unbuilt;
	/* A wheel that was kept says nothing of whether the machine can still build it. */
	if (request->repeat > 0)
		request->rebuilt = g_steal_pointer(&unbuilt);
}
