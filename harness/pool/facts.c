#include "pool/facts.h"

#include "base/error.h"

struct PinFacts {
	GMutex mutex;
	GHashTable *seen;     /* Package */
	GHashTable *failures; /* the reason */
};

PinFacts *facts_new(void)
{
	PinFacts *facts = g_new0(PinFacts, 1);

	g_mutex_init(&facts->mutex);
	facts->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					    (GDestroyNotify)package_unref);
	facts->failures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return facts;
}

void facts_free(PinFacts *facts)
{
	g_mutex_clear(&facts->mutex);
	g_hash_table_unref(facts->seen);
	g_hash_table_unref(facts->failures);
	g_free(facts);
}

/* One of pip's pins is another wheel on each Python, but any other pin names its build. */
static char *key_of(const Package *pin, const char *python)
{
	g_autofree char *text = package_pin(pin);

	return g_strconcat(pin->kind == KIND_PYPI ? python : "", " ", text, NULL);
}

Package *facts_seen(PinFacts *facts, const Package *pin, const char *python)
{
	g_autofree char *key = key_of(pin, python);
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&facts->mutex);
	const Package *seen = g_hash_table_lookup(facts->seen, key);

	return seen ? package_ref(seen) : NULL;
}

void facts_add_seen(PinFacts *facts, const Package *pin, const char *python, const Package *seen)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&facts->mutex);

	g_hash_table_insert(facts->seen, key_of(pin, python), package_ref(seen));
}

gboolean facts_check(PinFacts *facts, const Package *pin, const char *python, GError **error)
{
	g_autofree char *key = key_of(pin, python);
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&facts->mutex);
	const char *reason = g_hash_table_lookup(facts->failures, key);

	if (reason)
		error_unavailable(error, "%s", reason);
	return !reason;
}

void facts_add_failure(PinFacts *facts, const Package *pin, const char *python, const char *reason)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&facts->mutex);

	g_hash_table_insert(facts->failures, key_of(pin, python), g_strdup(reason));
}
