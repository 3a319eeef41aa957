/*
 * Tells ThreadSanitizer what GLib does, for `make test-threads`. GLib is not compiled with the
 * sanitizer, and builds its locks on futexes, so the sanitizer would see neither those locks nor
 * two threads that change one hash table. The linker sends each function that is named at the
 * start of a line below through its wrapper. GLib is linked statically so that its own calls, such
 * as those of its queues, go through the wrappers too.
 */
#include <glib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
 */
void __tsan_acquire(void *address);
void __tsan_release(void *address);
void __tsan_read1(void *address);
void __tsan_write1(void *address);
const char *__tsan_default_options(void);

/* The end-to-end tests take this status for a sanitizer's report. */
const char *__tsan_default_options(void)
{
	return "halt_on_error=1:exitcode=99";
}

/* `before` and `after` run around the real function, and `after` may look at its `result`. */
#define WRAP(name, type, parameters, arguments, before, after) \
	__typeof__(name) __real_##name, __wrap_##name;         \
	type __wrap_##name parameters                          \
	{                                                      \
		before;                                        \
		type result = __real_##name arguments;         \
		after;                                         \
		return result;                                 \
	}

#define WRAP_VOID(name, parameters, arguments, before, after) \
	__typeof__(name) __real_##name, __wrap_##name;        \
	void __wrap_##name parameters                         \
	{                                                     \
		before;                                       \
		__real_##name arguments;                      \
		after;                                        \
	}

#define ACQUIRE __tsan_acquire(it)
#define RELEASE __tsan_release(it)
#define READ __tsan_read1(it)
#define WRITE __tsan_write1(it)

/*
 * GRecMutex and GRWLock point to locks of the C library, which the sanitizer knows. But GLib
 * allocates that lock on first use, and hands it to other threads unseen, so this does it first.
 */
#define ALLOCATE(kind)                                                             \
	if (!g_atomic_pointer_get(&it->p)) {                                       \
		__typeof__(*it) fresh;                                             \
		kind##_init(&fresh);                                               \
		if (!g_atomic_pointer_compare_and_exchange(&it->p, NULL, fresh.p)) \
			kind##_clear(&fresh);                                      \
	}

/* clang-format off */
WRAP_VOID(g_mutex_lock, (GMutex *it), (it), , ACQUIRE)
WRAP_VOID(g_mutex_unlock, (GMutex *it), (it), RELEASE, )
WRAP(g_mutex_trylock, gboolean, (GMutex *it), (it), , if (result) ACQUIRE)
WRAP_VOID(g_cond_wait, (GCond *cond, GMutex *it), (cond, it), RELEASE, ACQUIRE)
WRAP(g_cond_wait_until, gboolean, (GCond *cond, GMutex *it, gint64 end), (cond, it, end), RELEASE, ACQUIRE)

WRAP_VOID(g_rec_mutex_lock, (GRecMutex *it), (it), ALLOCATE(g_rec_mutex), )
WRAP(g_rec_mutex_trylock, gboolean, (GRecMutex *it), (it), ALLOCATE(g_rec_mutex), )
WRAP_VOID(g_rw_lock_reader_lock, (GRWLock *it), (it), ALLOCATE(g_rw_lock), )
WRAP(g_rw_lock_reader_trylock, gboolean, (GRWLock *it), (it), ALLOCATE(g_rw_lock), )
WRAP_VOID(g_rw_lock_writer_lock, (GRWLock *it), (it), ALLOCATE(g_rw_lock), )
WRAP(g_rw_lock_writer_trylock, gboolean, (GRWLock *it), (it), ALLOCATE(g_rw_lock), )

/* Whoever drops the last reference frees what the other holders have used. */
WRAP(g_atomic_ref_count_dec, gboolean, (gatomicrefcount *it), (it), RELEASE, if (result) ACQUIRE)

/* A call on a container counts as a read or a write of its first byte. */
WRAP(g_hash_table_lookup, void *, (GHashTable *it, const void *key), (it, key), READ, )
WRAP(g_hash_table_contains, gboolean, (GHashTable *it, const void *key), (it, key), READ, )
WRAP(g_hash_table_lookup_extended, gboolean, (GHashTable *it, const void *key, void **stored, void **value), (it, key, stored, value), READ, )
WRAP_VOID(g_hash_table_iter_init, (GHashTableIter *iter, GHashTable *it), (iter, it), READ, )
WRAP(g_hash_table_add, gboolean, (GHashTable *it, void *key), (it, key), WRITE, )
WRAP(g_hash_table_insert, gboolean, (GHashTable *it, void *key, void *value), (it, key, value), WRITE, )
WRAP(g_hash_table_replace, gboolean, (GHashTable *it, void *key, void *value), (it, key, value), WRITE, )
WRAP(g_hash_table_remove, gboolean, (GHashTable *it, const void *key), (it, key), WRITE, )
WRAP_VOID(g_hash_table_remove_all, (GHashTable *it), (it), WRITE, )
WRAP_VOID(g_ptr_array_add, (GPtrArray *it, void *item), (it, item), WRITE, )
WRAP_VOID(g_ptr_array_sort, (GPtrArray *it, GCompareFunc compare), (it, compare), WRITE, )
WRAP(g_array_append_vals, GArray *, (GArray *it, const void *items, guint count), (it, items, count), WRITE, )
WRAP_VOID(g_queue_push_tail, (GQueue *it, void *item), (it, item), WRITE, )
WRAP(g_queue_pop_head, void *, (GQueue *it), (it), WRITE, )
/* clang-format on */
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
