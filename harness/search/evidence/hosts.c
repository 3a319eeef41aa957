#include "search/evidence/hosts.h"

HostProof hosts_best_proof(const Question *question, const Candidate *passing,
			   const Candidate *failing, guint fewest)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	HostProof best = { 0 };

	for (guint i = 0; i < candidate_count(failing, SCRIPT_FAILING); i++) {
		const char *host =
			judge_host(candidate_run(failing, SCRIPT_FAILING, i)->trial->outcome);

		if (!g_hash_table_add(seen, (char *)host))
			continue;

		Tally healthy = judge_tally_on(question, passing, host);
		Tally faulty = judge_tally_on(question, failing, host);
		guint runs = MIN(tally_judged(healthy), tally_judged(faulty));

		best.runs = MAX(best.runs, runs);
		if (runs < fewest || healthy.passes == 0 || faulty.failures == 0)
			continue;

		double confidence = noise_chance_boundary(&question->noise, healthy, faulty);
		best.confidence = MAX(best.confidence, confidence);
	}
	return best;
}

guint hosts_count(const Search *search)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < search->trials->len; i++) {
		const Outcome *outcome = ((const Trial *)search->trials->pdata[i])->outcome;

		if (outcome->started)
			g_hash_table_add(seen, (char *)judge_host(outcome));
	}
	return g_hash_table_size(seen);
}
