#include "run/files/pickup.h"

#include "base/file.h"
#include "base/lock.h"
#include "formats/outputs/junit_file.h"
#include "model/readout.h"
#include "run/files/copy.h"
#include "run/files/ledger.h"
#include "run/files/paths.h"

#include <fcntl.h>

typedef struct {
	const char *name;
	char *path; /* without symbolic links */
	gint64 limit;
	gboolean in_view;
	struct stat before; /* all 0 if it was not there */
} Wanted;

struct Pickup {
	const View *view;
	GPtrArray *wanted;
	gboolean must_take_turns;
	int lock; /* or -1 */
};

static void wanted_free(void *data)
{
	g_free(((Wanted *)data)->path);
	g_free(data);
}

void pickup_free(Pickup *pickup)
{
	if (pickup->lock >= 0)
		close(pickup->lock);
	g_ptr_array_unref(pickup->wanted);
	g_free(pickup);
}

static void want(Pickup *pickup, const Job *job, const Scratch *scratch, const char *name, int mib)
{
	g_autofree char *path = g_canonicalize_filename(
		name, job->place.directory ? job->place.directory : scratch->work);
	Wanted *wanted = g_new0(Wanted, 1);

	wanted->name = name;
	wanted->path = path_resolve_links(path);
	wanted->limit = (gint64)mib << 20;
	wanted->in_view = pickup->view && view_covers(pickup->view, wanted->path);
	pickup->must_take_turns |= !wanted->in_view && !path_below(path, scratch->work);
	g_ptr_array_add(pickup->wanted, wanted);
}

/* The lock is in the project, which all machines that make its runs have in common. */
static int wait_for_turn(const Context *context, const Job *job, GError **error)
{
	g_autofree char *folder = job->place.project ? ledger_folder(job->place.project) : NULL;
	g_autofree char *path =
		g_build_filename(folder ? folder : context->cache_dir, "pickup.lock", NULL);

	return lock_wait(context, path, error);
}

Pickup *pickup_begin(const Context *context, const Job *job, const Scratch *scratch,
		     const View *view, GError **error)
{
	g_autoptr(Pickup) pickup = g_new0(Pickup, 1);

	pickup->view = view;
	pickup->wanted = g_ptr_array_new_with_free_func(wanted_free);
	pickup->lock = -1;
	for (char **name = job->compared; name && *name; name++) {
		if (strcmp(*name, READOUT_STDOUT) != 0)
			want(pickup, job, scratch, *name, READOUT_LIMIT_MIB);
	}
	if (job->junit_file)
		want(pickup, job, scratch, job->junit_file, JUNIT_LIMIT_MIB);
	if (pickup->must_take_turns) {
		pickup->lock = wait_for_turn(context, job, error);
		if (pickup->lock < 0)
			return NULL;
	}
	for (guint i = 0; i < pickup->wanted->len; i++) {
		Wanted *wanted = pickup->wanted->pdata[i];

		if (stat(wanted->path, &wanted->before) != 0)
			wanted->before = (struct stat){ 0 };
	}
	return g_steal_pointer(&pickup);
}

static gboolean was_written(const Wanted *wanted)
{
	struct stat now;

	return stat(wanted->path, &now) == 0 &&
	       (now.st_ino != wanted->before.st_ino || now.st_size != wanted->before.st_size ||
		nanoseconds(now.st_ctim) != nanoseconds(wanted->before.st_ctim));
}

static GBytes *read_from(const char *path, gint64 start, gint64 limit)
{
	g_auto(Descriptor) fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
		return NULL;

	size_t size = (size_t)CLAMP(status.st_size - start, 0, limit + 1);
	g_autofree char *bytes = g_malloc(size + 1);

	if (pread(fd, bytes, size, start) != (ssize_t)size)
		return NULL;
	return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

GHashTable *pickup_finish(const Pickup *pickup)
{
	GHashTable *contents =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);

	for (guint i = 0; i < pickup->wanted->len; i++) {
		const Wanted *wanted = pickup->wanted->pdata[i];
		g_autofree char *source = NULL;
		gint64 start = 0;

		if (wanted->in_view)
			source = view_find_written(pickup->view, wanted->path, &start);
		else if (was_written(wanted))
			source = g_strdup(wanted->path);

		GBytes *content = source ? read_from(source, start, wanted->limit) : NULL;

		if (content)
			g_hash_table_insert(contents, (char *)wanted->name, content);
	}
	return contents;
}
