#include "executors/remote/remote.h"

#include "base/error.h"
#include "executors/pace.h"

#include <sys/eventfd.h>
#include <unistd.h>

/* Where pre-emption is routine, some job of a long search will meet it several times running. */
#define MOST_LOSSES 10
/* Until one connection has worked, a failure is more likely a typing mistake than an outage. */
#define MOST_FIRST_FAILURES 3

typedef struct {
	GStrv commands; /* one, or those of a slice */
	Pace pace;
	guint failures; /* in a row */
	guint lanes;    /* that have or are opening a crew on it */
	gboolean is_given_up;
} Machine;

typedef enum {
	LANE_CLOSED,
	LANE_OPENING,
	LANE_IDLE,
	LANE_BUSY,
} LaneState;

typedef struct {
	Remote *remote;
	GThread *thread;
	LaneState state;
	Machine *machine; /* unless it is closed */
	Crew *crew;
} Lane;

typedef struct {
	Errand *errand;
	GAsyncQueue *done;
	int losses;
} Waiting;

struct Remote {
	Context context; /* cancelled by the user, or through `closing_fd` */
	int closing_fd;
	CrewSetup setup;
	GStrv variables;
	Machine *machines;
	guint machine_count;
	Lane *lanes;
	guint width;

	/* The lanes hold it, but for while they wait or speak to a machine. */
	GMutex mutex;
	GCond changed;
	Program *program; /* NULL until the first errand */
	GQueue waiting;
	gboolean has_connected;
	gboolean is_closing;
	GError *failure; /* ends every errand */
};

static void finish(Waiting *waiting, const GError *failure)
{
	if (failure)
		waiting->errand->failure = g_error_copy(failure);
	g_async_queue_push(waiting->done, waiting->errand);
	g_free(waiting);
}

static void finish_hopeless(Remote *remote)
{
	g_autoptr(GError) dropped =
		g_error_new_literal(LASTGOOD_ERROR, LASTGOOD_ERROR_CANCELLED, "interrupted");

	if (!remote->failure)
		context_check(&remote->context, &remote->failure);
	for (GList *link = remote->waiting.head, *next; link; link = next) {
		Waiting *waiting = link->data;

		next = link->next;
		if (remote->failure || g_atomic_int_get(&waiting->errand->is_dropped)) {
			g_queue_delete_link(&remote->waiting, link);
			finish(waiting, remote->failure ? remote->failure : dropped);
		}
	}
}

static guint count_lanes(const Remote *remote, LaneState state)
{
	guint count = 0;

	for (guint i = 0; i < remote->width; i++)
		count += remote->lanes[i].state == state;
	return count;
}

/* So that runs which follow each other stay on one machine, whose cache is warm. */
static gboolean is_first_of_its_state(const Lane *lane)
{
	const Lane *first = lane->remote->lanes;

	while (first->state != lane->state)
		first++;
	return first == lane;
}

/* The least used of those that may be tried now; or NULL. */
static Machine *choose_machine(const Remote *remote)
{
	Machine *best = NULL;

	for (guint i = 0; i < remote->machine_count; i++) {
		Machine *machine = &remote->machines[i];

		if (!machine->is_given_up && pace_is_due(&machine->pace) &&
		    (!best || machine->lanes < best->lanes))
			best = machine;
	}
	return best;
}

static gboolean has_hope(const Remote *remote)
{
	for (guint i = 0; i < remote->machine_count; i++) {
		if (!remote->machines[i].is_given_up || remote->machines[i].lanes > 0)
			return TRUE;
	}
	return FALSE;
}

static void note_refusal(Remote *remote, Machine *machine, GError *trouble)
{
	g_autoptr(GError) last = NULL;
	gboolean is_mistake = trouble->code == LASTGOOD_ERROR_INPUT && !remote->has_connected;

	if (trouble->code == LASTGOOD_ERROR_INPUT && !is_mistake)
		trouble->code = LASTGOOD_ERROR_INFRASTRUCTURE;
	if (++machine->failures >= MOST_FIRST_FAILURES && !remote->has_connected)
		last = g_error_copy(trouble);
	else
		pace_note_failure(&machine->pace, &remote->context, "it", trouble, &last);
	machine->is_given_up = last != NULL;
	if (last && !remote->failure && (is_mistake || !has_hope(remote)))
		remote->failure = g_steal_pointer(&last);
}

static void open_lane(Lane *lane, Machine *machine)
{
	Remote *remote = lane->remote;
	g_autoptr(GError) trouble = NULL;

	lane->state = LANE_OPENING;
	lane->machine = machine;
	machine->lanes++;
	g_cond_broadcast(&remote->changed);
	g_mutex_unlock(&remote->mutex);
	lane->crew = crew_open(&remote->setup, (const char *const *)machine->commands, &trouble);
	g_mutex_lock(&remote->mutex);
	lane->state = lane->crew ? LANE_IDLE : LANE_CLOSED;
	if (!lane->crew) {
		machine->lanes--;
		note_refusal(remote, machine, trouble);
		return;
	}
	remote->has_connected = TRUE;
	*machine = (Machine){ .commands = machine->commands, .lanes = machine->lanes };
}

static void close_lane(Lane *lane)
{
	Remote *remote = lane->remote;

	lane->state = LANE_BUSY;
	g_cond_broadcast(&remote->changed);
	g_mutex_unlock(&remote->mutex);
	g_clear_pointer(&lane->crew, crew_close);
	g_mutex_lock(&remote->mutex);
	lane->state = LANE_CLOSED;
	lane->machine->lanes--;
	/* It may have refused only one connection more than it had room for. */
	if (lane->machine->is_given_up)
		*lane->machine = (Machine){ .commands = lane->machine->commands,
					    .lanes = lane->machine->lanes };
}

static void note_loss(Remote *remote, Waiting *waiting, GError *loss)
{
	if (++waiting->losses < MOST_LOSSES) {
		context_report(&remote->context, PROGRESS_WARNING, "%s; trying again",
			       loss->message);
		g_queue_push_head(&remote->waiting, waiting);
		return;
	}

	g_autoptr(GError) last = NULL;

	error_infrastructure(
		&last,
		"%s, for the %dth time in one run; if the case itself takes the machine down (for "
		"example by using up its memory), use a larger machine",
		loss->message, MOST_LOSSES);
	finish(waiting, last);
}

static void perform_next(Lane *lane)
{
	Remote *remote = lane->remote;
	Waiting *waiting = g_queue_pop_head(&remote->waiting);
	g_autoptr(GError) loss = NULL;

	lane->state = LANE_BUSY;
	g_cond_broadcast(&remote->changed);
	g_mutex_unlock(&remote->mutex);
	crew_perform(lane->crew, waiting->errand, &loss);
	g_mutex_lock(&remote->mutex);
	lane->state = LANE_IDLE;
	if (loss)
		note_loss(remote, waiting, loss);
	else
		finish(waiting, NULL);
}

/* FALSE if there is nothing for it to do. */
static gboolean advance(Lane *lane)
{
	Remote *remote = lane->remote;
	guint takers = count_lanes(remote, LANE_IDLE) + count_lanes(remote, LANE_OPENING);
	Machine *machine = choose_machine(remote);

	if (lane->crew && crew_is_lost(lane->crew))
		close_lane(lane);
	else if (remote->waiting.length > 0 && lane->crew && is_first_of_its_state(lane))
		perform_next(lane);
	else if (remote->waiting.length > takers && !lane->crew && machine)
		open_lane(lane, machine);
	else
		return FALSE;
	return TRUE;
}

static void *serve_lane(void *data)
{
	Lane *lane = data;
	Remote *remote = lane->remote;
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->mutex);

	while (!remote->is_closing) {
		gint64 next_look = g_get_monotonic_time() + PACE_TICK_MS * G_TIME_SPAN_MILLISECOND;

		finish_hopeless(remote);
		if (!advance(lane))
			g_cond_wait_until(&remote->changed, &remote->mutex, next_look);
	}
	if (lane->crew)
		close_lane(lane);
	return NULL;
}

static void start(Remote *remote)
{
	remote->setup.program = remote->program = program_list(&remote->failure);
	for (guint i = 0; i < remote->width; i++) {
		remote->lanes[i].remote = remote;
		remote->lanes[i].thread = g_thread_new("lane", serve_lane, &remote->lanes[i]);
	}
}

void remote_submit(Remote *remote, Errand *errand, GAsyncQueue *done)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->mutex);
	Waiting *waiting = g_memdup2(&(Waiting){ errand, done, 0 }, sizeof(Waiting));

	if (!remote->lanes[0].thread)
		start(remote);
	(errand->job ? g_queue_push_tail : g_queue_push_head)(&remote->waiting, waiting);
	g_cond_broadcast(&remote->changed);
}

json_t *remote_ask(Remote *remote, json_t *question, const Manifest *manifest,
		   const IndexOptions *index, GError **error)
{
	g_autoptr(json_t) owned = question;
	g_autoptr(GAsyncQueue) done = g_async_queue_new();
	Errand errand = { .question = owned, .manifest = manifest, .index = index };

	remote_submit(remote, &errand, done);
	g_async_queue_pop(done);
	if (errand.failure)
		g_propagate_error(error, errand.failure);
	return errand.answer;
}

char *remote_name_unsent(const Remote *remote)
{
	return packer_name_unsent(remote->setup.packer);
}

Remote *remote_new(const Context *context, const RemoteOptions *options)
{
	Remote *remote = g_new0(Remote, 1);
	char **commands = (char **)options->commands;

	remote->closing_fd = eventfd(0, EFD_CLOEXEC);
	remote->context = *context;
	remote->context.cancel_fd = context_watch_also(context, remote->closing_fd);
	remote->variables = g_strdupv((char **)options->variables);
	remote->setup = (CrewSetup){
		.context = &remote->context,
		.packer = packer_new(&remote->context, options->paths),
		.variables = (const char *const *)remote->variables,
	};
	remote->machine_count = options->is_slice ? 1 : g_strv_length(commands);
	remote->machines = g_new0(Machine, remote->machine_count);
	for (guint i = 0; i < remote->machine_count; i++)
		remote->machines[i].commands =
			g_strdupv(options->is_slice ? commands : (char *[]){ commands[i], NULL });
	remote->width = MAX(options->width, 1);
	remote->lanes = g_new0(Lane, remote->width);
	g_mutex_init(&remote->mutex);
	g_cond_init(&remote->changed);
	return remote;
}

void remote_free(Remote *remote)
{
	if (!remote)
		return;
	g_mutex_lock(&remote->mutex);
	remote->is_closing = TRUE;
	eventfd_write(remote->closing_fd, 1);
	g_cond_broadcast(&remote->changed);
	g_mutex_unlock(&remote->mutex);
	for (guint i = 0; i < remote->width && remote->lanes[i].thread; i++)
		g_thread_join(remote->lanes[i].thread);
	for (guint i = 0; i < remote->machine_count; i++)
		g_strfreev(remote->machines[i].commands);
	packer_free(remote->setup.packer);
	program_free(remote->program);
	close(remote->context.cancel_fd);
	close(remote->closing_fd);
	g_clear_error(&remote->failure);
	g_cond_clear(&remote->changed);
	g_mutex_clear(&remote->mutex);
	g_strfreev(remote->variables);
	g_free(remote->machines);
	g_free(remote->lanes);
	g_free(remote);
}
