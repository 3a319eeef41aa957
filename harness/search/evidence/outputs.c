#include "search/evidence/outputs.h"

#include "search/evidence/baseline.h"

struct OutputEvidence {
	GPtrArray *baselines;    /* one for each readout of a run */
	GHashTable *learnt;      /* the set of each Outcome of the good end that they hold */
	GHashTable *differences; /* a Measurement or NULL, by the Outcome */
};

void output_evidence_free(OutputEvidence *evidence)
{
	if (!evidence)
		return;
	g_ptr_array_unref(evidence->baselines);
	g_hash_table_unref(evidence->learnt);
	g_hash_table_unref(evidence->differences);
	g_free(evidence);
}

static gboolean has_output(const Outcome *outcome)
{
	return outcome->status == STATUS_PASS && outcome->readouts;
}

static void learn(OutputEvidence *evidence, const GPtrArray *readouts, Tolerance tolerance)
{
	for (guint i = 0; i < readouts->len; i++) {
		if (i < evidence->baselines->len)
			baseline_learn(evidence->baselines->pdata[i], readouts->pdata[i]);
		else
			g_ptr_array_add(evidence->baselines,
					baseline_new(readouts->pdata[i], tolerance));
	}
	g_hash_table_remove_all(evidence->differences);
}

static OutputEvidence *update_evidence(Search *search)
{
	if (!search->outputs) {
		search->outputs = g_new(OutputEvidence, 1);
		*search->outputs = (OutputEvidence){
			.baselines = g_ptr_array_new_with_free_func((GDestroyNotify)baseline_free),
			.learnt = g_hash_table_new(NULL, NULL),
			.differences = g_hash_table_new_full(NULL, NULL, NULL,
							     (GDestroyNotify)measurement_free),
		};
	}
	for (guint i = 0; i < candidate_count(search->good, SCRIPT_FAILING); i++) {
		const Outcome *outcome = candidate_outcome(search->good, SCRIPT_FAILING, i);

		if (has_output(outcome) &&
		    g_hash_table_add(search->outputs->learnt, (void *)outcome))
			learn(search->outputs, outcome->readouts,
			      search->options.measure.tolerance);
	}
	return search->outputs;
}

static Measurement *compare_all(const GPtrArray *baselines, const GPtrArray *readouts)
{
	Measurement *first = NULL;

	for (guint i = 0; i < MIN(baselines->len, readouts->len); i++) {
		g_autoptr(Measurement) found =
			baseline_compare(baselines->pdata[i], readouts->pdata[i]);

		if (found && first)
			first->others += 1 + found->others;
		else if (found)
			first = g_steal_pointer(&found);
	}
	return first;
}

const Measurement *outputs_difference(Search *search, const Outcome *outcome)
{
	if (!has_output(outcome))
		return NULL;

	const OutputEvidence *evidence = update_evidence(search);

	if (!g_hash_table_contains(evidence->differences, outcome))
		g_hash_table_insert(evidence->differences, (void *)outcome,
				    compare_all(evidence->baselines, outcome->readouts));
	return g_hash_table_lookup(evidence->differences, outcome);
}

guint outputs_count(const Candidate *candidate)
{
	guint count = 0;

	for (guint i = 0; i < candidate_count(candidate, SCRIPT_FAILING); i++)
		count += has_output(candidate_outcome(candidate, SCRIPT_FAILING, i));
	return count;
}

static gboolean differ_alike(const Measurement *a, const Measurement *b)
{
	if (!a || !b)
		return a == b;
	return a->others == b->others && g_strcmp0(a->value, b->value) == 0;
}

gboolean outputs_waver(Search *search, const Candidate *candidate)
{
	const Outcome *earlier = NULL;

	for (guint i = 0; i < candidate_count(candidate, SCRIPT_FAILING); i++) {
		const Outcome *outcome = candidate_outcome(candidate, SCRIPT_FAILING, i);

		if (!has_output(outcome))
			continue;
		if (earlier && !differ_alike(outputs_difference(search, earlier),
					     outputs_difference(search, outcome)))
			return TRUE;
		earlier = outcome;
	}
	return FALSE;
}

static gboolean extends(GBytes *longer, GBytes *shorter)
{
	gsize size = g_bytes_get_size(shorter);

	return size > 0 && g_bytes_get_size(longer) > size &&
	       memcmp(g_bytes_get_data(longer, NULL), g_bytes_get_data(shorter, NULL), size) == 0;
}

static gboolean always_grows(const GPtrArray *runs, guint index)
{
	for (guint i = 1; i < runs->len; i++) {
		const Readout *earlier = ((const GPtrArray *)runs->pdata[i - 1])->pdata[index];
		const Readout *later = ((const GPtrArray *)runs->pdata[i])->pdata[index];

		if (!extends(later->content, earlier->content))
			return FALSE;
	}
	return runs->len > 1;
}

const char *outputs_find_growing(const Candidate *candidate)
{
	g_autoptr(GPtrArray) runs = g_ptr_array_new();
	const GPtrArray *latest = NULL;

	for (guint i = 0; i < candidate_count(candidate, SCRIPT_FAILING); i++) {
		const Outcome *outcome = candidate_outcome(candidate, SCRIPT_FAILING, i);

		if (has_output(outcome)) {
			latest = outcome->readouts;
			g_ptr_array_add(runs, outcome->readouts);
		}
	}
	for (guint i = 0; latest && i < latest->len; i++) {
		const char *name = ((const Readout *)latest->pdata[i])->name;

		if (strcmp(name, READOUT_STDOUT) != 0 && always_grows(runs, i))
			return name;
	}
	return NULL;
}

static Variation count_variation(Search *search)
{
	const GPtrArray *baselines = update_evidence(search)->baselines;
	Variation variation = { 0 };

	for (guint i = 0; i < baselines->len; i++)
		baseline_count(baselines->pdata[i], &variation);
	return variation;
}

gboolean outputs_have_steady_value(Search *search)
{
	Variation variation = count_variation(search);

	g_free(variation.example);
	return variation.steady > 0;
}

char *outputs_tell_variation(Search *search)
{
	Variation variation = count_variation(search);
	g_autofree char *example = variation.example;

	if (!example)
		return NULL;
	return g_strdup_printf(
		"Of %u values, --compare ignored %u that changed from run to run in the %s "
		"environment, such as %s. To compare a noisy result, fix its seed or raise --rtol.",
		variation.steady + variation.varying, variation.varying, search->good->label,
		example);
}

static GPtrArray *read_logs(const Candidate *candidate)
{
	GPtrArray *logs = readout_list_new();

	for (guint i = 0; i < candidate_count(candidate, SCRIPT_FAILING); i++) {
		const Outcome *outcome = candidate_outcome(candidate, SCRIPT_FAILING, i);

		if (outcome->status != STATUS_PASS || !outcome->log)
			continue;
		g_ptr_array_add(logs, readout_new("the log"));
		readout_add_text(logs->pdata[logs->len - 1], outcome->log);
	}
	return logs;
}

/* Only the bad end was run repeatedly, so its logs show which values vary anyway. */
Measurement *outputs_compare_logs(const Candidate *good, const Candidate *bad)
{
	g_autoptr(GPtrArray) good_logs = read_logs(good);
	g_autoptr(GPtrArray) bad_logs = read_logs(bad);

	if (good_logs->len == 0 || bad_logs->len < 2)
		return NULL;

	g_autoptr(Baseline) baseline = baseline_new(bad_logs->pdata[0], DEFAULT_TOLERANCE);

	for (guint i = 1; i < bad_logs->len; i++)
		baseline_learn(baseline, bad_logs->pdata[i]);

	Measurement *found = baseline_compare_numbers(baseline, good_logs->pdata[0]);

	if (found) {
		char *at_bad = found->good;

		found->good = found->value;
		found->value = at_bad;
	}
	return found;
}
