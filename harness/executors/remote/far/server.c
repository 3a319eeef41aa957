#include "executors/remote/far/server.h"

#include "base/error.h"
#include "executors/job_file.h"
#include "executors/remote/contents.h"
#include "executors/remote/far/site.h"
#include "executors/remote/parcel/portable.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define TICK (200 * G_TIME_SPAN_MILLISECOND)

typedef struct {
	const Context *process; /* cancelled by a signal, as when the machine shuts down */
	Context request;        /* cancelled through `stop_fd` too */
	int stop_fd;
	gint is_lost; /* atomic */
	Channel *channel;
	GAsyncQueue *inbox; /* Message */
	GError *unreported; /* from taking a piece, which has no reply of its own */
	Site *site;         /* NULL until the "hello" */
} Server;

/* In the channel's thread, since the main one is busy with what is to be stopped. */
static void receive(Message *message, void *data)
{
	Server *server = data;
	eventfd_t stops;

	if (!message)
		g_atomic_int_set(&server->is_lost, TRUE);
	if (!message || message_is(message->json, "stop")) {
		eventfd_write(server->stop_fd, 1);
		message_free(message);
		return;
	}
	/* Any other message follows the last reply, so a pending stop is for a finished request. */
	eventfd_read(server->stop_fd, &stops);
	g_async_queue_push(server->inbox, message);
}

/* Paths go back as the other machine knows them. */
static void send_home(const Server *server, json_t *message)
{
	if (server->site)
		json_replace_text(message, site_root(server->site), "");
	channel_send(server->channel, server->process, message);
}

static void send_progress(ProgressLevel level, const char *text, void *data)
{
	send_home(data, json_pack("{s:s, s:i, s:o}", "type", "progress", "level", (int)level,
				  "message", json_text(text)));
}

static json_t *answer(Server *server, json_t *request, const Question *questions, GError **error)
{
	if (server->unreported) {
		error_pass_on(error, &server->unreported);
		return NULL;
	}
	if (server->site)
		return site_answer(server->site, request, questions, error);
	server->site = site_open(&server->request, server->channel, request, error);
	return server->site ? site_introduce(server->site) : NULL;
}

static void handle(Server *server, const Message *message, const Question *questions)
{
	g_autoptr(GError) failure = NULL;

	if (message_is(message->json, "piece")) {
		if (!server->unreported)
			contents_take(&server->request, message, &server->unreported);
		return;
	}

	g_autoptr(json_t) result = answer(server, message->json, questions, &failure);

	/* What happened while this machine was going down says nothing about the case. */
	if (!context_check(server->process, NULL))
		return;
	send_home(server, json_pack("{s:s, s:O*, s:O*, s:o*}", "type", "reply", "serial",
				    json_object_get(message->json, "serial"), "answer", result,
				    "error", result ? NULL : failure_to_json(failure)));
}

/* So that nothing which we start can read or write a message. */
static int take_stream(int fd, int replacement)
{
	int own = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

	dup2(replacement, fd);
	return own;
}

void server_run(const Context *context, const Question *questions)
{
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
	Server server = {
		.process = context,
		.request = { .cache_dir = context->cache_dir, .progress = send_progress },
		.stop_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
		.inbox = g_async_queue_new_full((GDestroyNotify)message_free),
	};

	server.request.progress_data = &server;
	server.request.cancel_fd = context_watch_also(context, server.stop_fd);
	server.channel = channel_new(take_stream(STDIN_FILENO, nothing),
				     take_stream(STDOUT_FILENO, STDERR_FILENO), receive, &server);
	close(nothing);
	/* On a line of its own, whatever the login has printed. */
	channel_send_line(server.channel, context, "\n{\"type\": \"started\"}");
	channel_watch(server.channel);
	while (!g_atomic_int_get(&server.is_lost) && context_check(context, NULL)) {
		g_autoptr(Message) message = g_async_queue_timeout_pop(server.inbox, TICK);

		if (message)
			handle(&server, message, questions);
	}
	site_close(server.site);
	channel_free(server.channel);
	g_async_queue_unref(server.inbox);
	g_clear_error(&server.unreported);
	close(server.request.cancel_fd);
	close(server.stop_fd);
}
