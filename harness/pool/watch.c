#include "pool/watch.h"

#include <errno.h>
#include <sys/inotify.h>
#include <unistd.h>

/* A write through a mapping shows only when the file is closed. */
#define WRITES                                                                      \
	(IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | \
	 IN_DELETE_SELF | IN_MOVE_SELF)

struct Watch {
	char *prefix;
	int fd;              /* -1 if the kernel will not help */
	GHashTable *folders; /* by the kernel's number for each */
	GHashTable *quiet;   /* the edition, by folder */
};

Watch *watch_new(const char *prefix)
{
	Watch *watch = g_new(Watch, 1);

	watch->prefix = g_strdup(prefix);
	watch->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	watch->folders = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	watch->quiet = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return watch;
}

static void give_up(Watch *watch)
{
	if (watch->fd >= 0)
		close(watch->fd);
	watch->fd = -1;
	g_hash_table_remove_all(watch->quiet);
}

void watch_free(Watch *watch)
{
	give_up(watch);
	g_hash_table_unref(watch->quiet);
	g_hash_table_unref(watch->folders);
	g_free(watch->prefix);
	g_free(watch);
}

static void hear(Watch *watch, const struct inotify_event *event)
{
	const char *folder = g_hash_table_lookup(watch->folders, GINT_TO_POINTER(event->wd));

	/* A folder that moves takes those below it along, and they tell nothing. */
	if (event->mask & (IN_Q_OVERFLOW | IN_MOVE_SELF))
		g_hash_table_remove_all(watch->quiet);
	else if (folder)
		g_hash_table_remove(watch->quiet, folder);
	if (event->mask & IN_IGNORED)
		g_hash_table_remove(watch->folders, GINT_TO_POINTER(event->wd));
}

void watch_catch_up(Watch *watch)
{
	_Alignas(struct inotify_event) char events[65536];
	ssize_t size;

	if (!watch || watch->fd < 0)
		return;
	while ((size = read(watch->fd, events, sizeof(events))) > 0) {
		for (ssize_t at = 0; at < size;) {
			const struct inotify_event *event = (const void *)(events + at);

			hear(watch, event);
			at += (ssize_t)(sizeof(*event) + event->len);
		}
	}
	if (errno != EAGAIN)
		give_up(watch);
}

void watch_add(Watch *watch, const char *folder, guint64 edition)
{
	if (!watch || watch->fd < 0)
		return;

	g_autofree char *path = g_strconcat(watch->prefix, "/", folder, NULL);
	int number = inotify_add_watch(watch->fd, path, WRITES | IN_ONLYDIR);

	if (number >= 0) {
		g_hash_table_insert(watch->folders, GINT_TO_POINTER(number), g_strdup(folder));
		g_hash_table_insert(watch->quiet, g_strdup(folder),
				    g_memdup2(&edition, sizeof(edition)));
	} else if (errno == ENOSPC) {
		give_up(watch); /* the user's other programs need their share of the limit */
	}
}

gboolean watch_is_quiet(const Watch *watch, const char *folder, guint64 edition)
{
	const guint64 *added = watch ? g_hash_table_lookup(watch->quiet, folder) : NULL;

	return added && *added == edition;
}
