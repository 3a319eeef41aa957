#include "workflow/bisect/ahead.h"

#include "workflow/bisect/lookups.h"

#include <sys/eventfd.h>
#include <unistd.h>

/* Beside a run of under two seconds it would cost more than it saves. */
enum {
	TICK_MS = 250,
	TICKS_BEFORE_LOOKING = 8
};

typedef struct {
	Move move;
	Resolution resolution;
} Resolved;

struct Lookahead {
	const Attempt *attempt;
	int stop_fd;
	Context context;      /* silent, and cancelled by the user or through `stop_fd` */
	Workspace *workspace; /* its own, so that no failure is remembered for a real trial */
	GThread *thread;
	gboolean runs_are_long; /* the last one was, so this one need not prove it */

	GMutex mutex;
	const Submission *run; /* NULL once released */
	char *building;        /* the hash of the manifest that is being built, or NULL */
	GPtrArray *resolved;   /* each Resolved that the journal lacks */
};

static void resolved_free(void *data)
{
	Resolved *resolved = data;

	manifest_unref(resolved->move.from);
	manifest_unref(resolved->move.towards);
	g_ptr_array_unref(resolved->move.pins);
	resolution_clear(&resolved->resolution);
	g_free(resolved);
}

Lookahead *lookahead_new(const Attempt *attempt)
{
	const Workspace *real = attempt->ends->workspace;
	Lookahead *ahead = g_new0(Lookahead, 1);

	ahead->attempt = attempt;
	ahead->stop_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	ahead->context = (Context){
		.cache_dir = real->context->cache_dir,
		.cancel_fd = context_watch_also(real->context, ahead->stop_fd),
	};
	ahead->workspace = workspace_new(&ahead->context, real->options);
	ends_inform(attempt->ends, ahead->workspace->resolver);
	ahead->resolved = g_ptr_array_new_with_free_func(resolved_free);
	g_mutex_init(&ahead->mutex);
	return ahead;
}

void lookahead_free(Lookahead *ahead)
{
	if (!ahead)
		return;
	lookahead_end(ahead, NULL);
	workspace_free(ahead->workspace);
	if (ahead->context.cancel_fd >= 0)
		close(ahead->context.cancel_fd);
	if (ahead->stop_fd >= 0)
		close(ahead->stop_fd);
	g_ptr_array_unref(ahead->resolved);
	g_mutex_clear(&ahead->mutex);
	g_free(ahead);
}

static gboolean is_known_to_be_timed(const BisectOptions *options)
{
	const GPtrArray *known = options->subject->known_failures;

	for (guint i = 0; i < known->len; i++) {
		const char *kind = ((const KnownFailure *)known->pdata[i])->kind;

		if (g_strcmp0(kind, "slowdown") == 0 || g_strcmp0(kind, "hang") == 0)
			return TRUE;
	}
	return options->measure.kind == MEASURE_TIME;
}

/*
 * A build slows the run beside it. So we build ahead only once a run has failed outright, which
 * shows that the verdict does not depend on timing.
 */
static gboolean was_seen_to_be_untimed(const Search *search, double timeout)
{
	const GPtrArray *trials = search_trials(search);
	gboolean failed = FALSE;

	for (guint i = 0; i < trials->len; i++) {
		const Outcome *outcome = ((const Trial *)trials->pdata[i])->outcome;

		if (outcome->has_metric || outcome->seconds > timeout / 2)
			return FALSE;
		failed |= outcome->status == STATUS_FAIL;
	}
	return failed;
}

/* Counts from the script's start, since the run's own build must not wait for ours. */
static gboolean await_long_run(Lookahead *ahead)
{
	for (guint ticks = 0; ticks < (ahead->runs_are_long ? 1 : TICKS_BEFORE_LOOKING);) {
		if (!context_sleep(&ahead->context, TICK_MS, NULL))
			return FALSE;

		g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ahead->mutex);
		if (!ahead->run)
			return FALSE;
		ticks += g_atomic_int_get(&ahead->run->launched);
	}
	return TRUE;
}

/* NULL if the run has ended, or if a build beside it could change its outcome. */
static GPtrArray *predict_searches(Lookahead *ahead)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ahead->mutex);
	const Search *search = ahead->attempt->search;

	if (!ahead->run || !was_seen_to_be_untimed(search, ahead->run->job->timeout))
		return NULL;
	return search_predict(search, ahead->run->tag);
}

/* Notes what the next step builds, if anything. FALSE if the run has ended meanwhile. */
static gboolean begin_step(Lookahead *ahead, const Manifest *manifest)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ahead->mutex);

	g_free(ahead->building);
	ahead->building = manifest && ahead->run ? manifest_hash(manifest) : NULL;
	return ahead->run != NULL;
}

static void keep_move(Lookahead *ahead, const Move *move, const Manifest *manifest)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ahead->mutex);
	Resolved *resolved = g_new(Resolved, 1);

	*resolved = (Resolved){
		.move = { move->way, manifest_ref(move->from), manifest_ref(move->towards),
			  g_ptr_array_ref(move->pins) },
		.resolution = { .manifest = manifest_ref(manifest) },
	};
	g_ptr_array_add(ahead->resolved, resolved);
}

gboolean lookahead_hand_over(Lookahead *ahead, const Journal *journal, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ahead->mutex);

	while (ahead->resolved->len > 0) {
		const Resolved *resolved = ahead->resolved->pdata[0];
		const ResolutionKey key = { .move = &resolved->move };
		g_auto(Resolution) known = { 0 };

		if (!journal_get_resolution(journal, key, &known, error))
			return FALSE;
		/* The search may have been given an answer of its own meanwhile. */
		if (!known.manifest && !known.refusal &&
		    !journal_put_resolution(journal, key, &resolved->resolution, error))
			return FALSE;
		g_ptr_array_remove_index(ahead->resolved, 0);
	}
	return TRUE;
}

static gboolean look_up(Lookahead *ahead, Search *predicted, const Request *request)
{
	const Journal no_journal = { 0 };
	Ends ends = *ahead->attempt->ends;
	g_auto(Resolution) resolution = { 0 };

	ends.workspace = ahead->workspace;
	if (!begin_step(ahead, NULL))
		return FALSE;
	if (request->kind != REQUEST_MOVE)
		return lookups_answer(&ends, &no_journal, predicted, request, NULL);
	if (!lookups_resolve(&ends, request, &resolution, NULL))
		return FALSE;
	if (resolution.manifest)
		keep_move(ahead, &request->move, resolution.manifest);
	search_answer_manifest(predicted, request, resolution.manifest, resolution.refusal);
	return TRUE;
}

static void build(Lookahead *ahead, const Request *request)
{
	/* One that has run before needs no download. */
	if (request->repeat > 0 || request->script == SCRIPT_TWIN)
		return;
	if (begin_step(ahead, request->manifest))
		lease_free(pool_lease(ahead->workspace->pool, request->manifest, NULL));
}

/* Answers a predicted search until it asks for runs, and builds their environments. */
static void follow(Lookahead *ahead, Search *predicted)
{
	for (gboolean wants_runs = FALSE; !wants_runs;) {
		g_autoptr(GPtrArray) requests = search_next(predicted);

		if (requests->len == 0)
			return;
		for (guint i = 0; i < requests->len; i++) {
			const Request *request = requests->pdata[i];

			wants_runs |= request->kind == REQUEST_RUN;
			if (request->kind == REQUEST_RUN)
				build(ahead, request);
			else if (!look_up(ahead, predicted, request))
				return;
		}
	}
}

static void *look_ahead(void *data)
{
	Lookahead *ahead = data;
	g_autoptr(GPtrArray) predictions = await_long_run(ahead) ? predict_searches(ahead) : NULL;

	for (guint i = 0; predictions && i < predictions->len; i++)
		follow(ahead, predictions->pdata[i]);
	begin_step(ahead, NULL);
	return NULL;
}

void lookahead_begin(Lookahead *ahead, const Submission *run)
{
	if (g_strcmp0(g_getenv("LASTGOOD_AHEAD"), "0") == 0 || ahead->context.cancel_fd < 0 ||
	    is_known_to_be_timed(ahead->attempt->ends->options))
		return;

	const GPtrArray *trials = search_trials(ahead->attempt->search);
	const Trial *last = trials->len > 0 ? trials->pdata[trials->len - 1] : NULL;

	g_assert(!ahead->thread);
	ahead->runs_are_long =
		last && last->outcome->seconds * 1000 >= TICKS_BEFORE_LOOKING * TICK_MS;
	ahead->run = run;
	ahead->thread = g_thread_try_new("lookahead", look_ahead, ahead, NULL);
}

void lookahead_release(Lookahead *ahead)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ahead->mutex);

	ahead->run = NULL;
}

static gboolean is_building_for(Lookahead *ahead, const GPtrArray *requests)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ahead->mutex);

	for (guint i = 0; ahead->building && requests && i < requests->len; i++) {
		g_autofree char *hash = manifest_hash(((Request *)requests->pdata[i])->manifest);

		if (strcmp(hash, ahead->building) == 0)
			return TRUE;
	}
	return FALSE;
}

void lookahead_end(Lookahead *ahead, const GPtrArray *requests)
{
	eventfd_t stops;

	if (!ahead->thread)
		return;
	if (!is_building_for(ahead, requests))
		eventfd_write(ahead->stop_fd, 1);
	g_thread_join(g_steal_pointer(&ahead->thread));
	/* Reading it makes the context usable again. */
	eventfd_read(ahead->stop_fd, &stops);
}
