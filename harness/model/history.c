#include "model/history.h"

const char *entry_kind_name(EntryKind kind)
{
	static const char *const names[] = {
		[ENTRY_RUN] = "run",
		[ENTRY_NIGHT] = "night",
		[ENTRY_BISECTION] = "bisection",
		[ENTRY_ANY] = NULL,
	};

	return names[kind];
}

char *entry_id(EntryKind kind, gint64 number)
{
	return g_strdup_printf("%s:%" G_GINT64_FORMAT, entry_kind_name(kind), number);
}

void entry_free(Entry *entry)
{
	if (!entry)
		return;
	g_free(entry->command);
	g_free(entry->result);
	g_free(entry->targets);
	g_free(entry->verdict);
	g_free(entry->headline);
	g_free(entry);
}

void sighting_free(Sighting *sighting)
{
	g_free(sighting->environment);
	g_free(sighting->target);
	g_free(sighting->state);
	g_free(sighting->signature);
	g_free(sighting->detail);
	g_free(sighting->manifest);
	g_free(sighting->manifest_before);
	g_free(sighting);
}

static void trial_record_free(TrialRecord *trial)
{
	manifest_unref(trial->manifest);
	g_ptr_array_unref(trial->outcomes[SCRIPT_FAILING]);
	g_ptr_array_unref(trial->outcomes[SCRIPT_TWIN]);
	g_free(trial);
}

BisectionRecord *bisection_record_new(void)
{
	BisectionRecord *record = g_new0(BisectionRecord, 1);

	record->trials = g_hash_table_new_full(g_int_hash, g_int_equal, NULL,
					       (GDestroyNotify)trial_record_free);
	return record;
}

void bisection_record_free(BisectionRecord *record)
{
	if (!record)
		return;
	g_hash_table_unref(record->trials);
	g_free(record->scripts[SCRIPT_FAILING]);
	g_free(record->scripts[SCRIPT_TWIN]);
	g_free(record->command);
	g_free(record);
}

const TrialRecord *bisection_record_trial(const BisectionRecord *record, guint number)
{
	return g_hash_table_lookup(record->trials, &number);
}
