#include "executors/remote/parcel/parcel.h"

#include "base/file.h"
#include "base/git/ignore.h"
#include "base/temp_folder.h"
#include "base/text_order.h"
#include "executors/remote/parcel/selection.h"
#include "formats/environments/project.h"
#include "model/manifest_pins.h"
#include "run/files/copy.h"

#define MOST_REMEMBERED 100
#define MOST_NAMED 4

struct Packer {
	const Context *context;
	GStrv named;
	GMutex mutex;
	GHashTable *parcels; /* by what they were made from */
	GHashTable *hashes;  /* by a file's path and status */
	gboolean has_announced;
	char *unsent;        /* for packer_name_unsent() */
	GPtrArray *missed;   /* paths */
	TempFolder *scratch; /* NULL until it is needed */
};

Parcel *parcel_ref(Parcel *parcel)
{
	return g_atomic_rc_box_acquire(parcel);
}

static void parcel_clear(void *data)
{
	Parcel *parcel = data;

	json_decref(parcel->entries);
	g_hash_table_unref(parcel->sources);
	g_clear_pointer(&parcel->left_out, g_tree_unref);
	g_clear_pointer(&parcel->secret, g_tree_unref);
	g_free(parcel->directory);
	g_free(parcel->folder);
	g_free(parcel->reach);
}

void parcel_unref(Parcel *parcel)
{
	if (parcel)
		g_atomic_rc_box_release_full(parcel, parcel_clear);
}

Packer *packer_new(const Context *context, const char *const *named)
{
	Packer *packer = g_new0(Packer, 1);

	packer->context = context;
	packer->named = g_strdupv((char **)named);
	packer->parcels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						(GDestroyNotify)parcel_unref);
	packer->hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	packer->missed = g_ptr_array_new_with_free_func(g_free);
	g_mutex_init(&packer->mutex);
	return packer;
}

void packer_free(Packer *packer)
{
	g_strfreev(packer->named);
	g_hash_table_unref(packer->parcels);
	g_hash_table_unref(packer->hashes);
	g_free(packer->unsent);
	g_ptr_array_unref(packer->missed);
	g_clear_pointer(&packer->scratch, temp_folder_free);
	g_mutex_clear(&packer->mutex);
	g_free(packer);
}

char *parcel_local_path(const char *location)
{
	if (!location || (strstr(location, "://") && !g_str_has_prefix(location, "file:")))
		return NULL;

	g_autofree char *address = g_strndup(location, strcspn(location, "#"));
	g_autofree char *path = g_filename_from_uri(address, NULL, NULL);

	if (!path)
		path = path_expand_home(location);
	return realpath(path, NULL);
}

/* NULL if it cannot be read, and then a run here could not read it either. */
static const char *hash_file(Packer *packer, const char *path, const struct stat *status)
{
	g_autofree char *key =
		g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s",
				(gint64)status->st_size, nanoseconds(status->st_ctim), path);
	char *hash = g_hash_table_lookup(packer->hashes, key);

	if (!hash && (hash = file_sha256(path, NULL)))
		g_hash_table_insert(packer->hashes, g_steal_pointer(&key), hash);
	return hash;
}

static void add_entry(Packer *packer, Parcel *parcel, const char *path, const char *source)
{
	struct stat status;

	if (stat(source, &status) != 0) {
		g_autofree char *link = g_file_read_link(source, NULL);

		if (link)
			json_object_set_new(parcel->entries, path,
					    json_pack("{s:o}", "link", json_text(link)));
		return;
	}
	if (S_ISDIR(status.st_mode)) {
		json_object_set_new(parcel->entries, path, json_object());
		return;
	}

	const char *hash = hash_file(packer, source, &status);

	if (!hash)
		return;
	json_object_set_new(parcel->entries, path,
			    json_pack("{s:s, s:i, s:I}", "hash", hash, "mode",
				      (int)(status.st_mode & ACCESSPERMS), "time",
				      (json_int_t)nanoseconds(status.st_mtim)));
	g_hash_table_insert(parcel->sources, g_strdup(hash), g_strdup(source));
}

/*
 * The git history is not sent. Build back ends that ask git for the version read PKG-INFO instead.
 */
static gboolean add_version(Packer *packer, Parcel *parcel, const Package *pin, GError **error)
{
	g_autofree char *folder = project_folder_of(pin);
	g_autofree char *top = folder ? git_find_top(folder) : NULL;
	g_autofree char *path = top ? g_build_filename(folder, "PKG-INFO", NULL) : NULL;

	if (!path || !*pin->version || json_object_get(parcel->entries, path))
		return TRUE;
	if (!packer->scratch && !(packer->scratch = temp_folder_new(error)))
		return FALSE;

	g_autofree char *text = g_strdup_printf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n",
						pin->name, pin->version);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
	g_autofree char *source = g_build_filename(packer->scratch, hash, NULL);

	if (!g_file_test(source, G_FILE_TEST_EXISTS) && !file_write(source, text, -1, error))
		return FALSE;
	add_entry(packer, parcel, path, source);
	return TRUE;
}

/* From the current folder. NULL if there are none. */
static char *name_first(GTree *paths, GTree *more)
{
	g_autofree char *here = realpath(".", NULL);
	g_autoptr(GString) names = g_string_new(NULL);
	guint count = 0;

	for (GTree **tree = (GTree *[]){ paths, more, NULL }; *tree; tree++) {
		for (GTreeNode *node = g_tree_node_first(*tree); node;
		     node = g_tree_node_next(node)) {
			const char *path = g_tree_node_key(node);
			const char *relative = here ? path_below(path, here) : NULL;

			if (count++ < MOST_NAMED)
				g_string_append_printf(names, "%s%s", count > 1 ? ", " : "",
						       relative ? relative : path);
		}
	}
	if (count > MOST_NAMED)
		g_string_append_printf(names, " and %u more", count - MOST_NAMED);
	return count > 0 ? g_utf8_make_valid(names->str, -1) : NULL;
}

static void announce(Packer *packer, const Parcel *parcel)
{
	g_autofree char *secret = name_first(parcel->secret, NULL);
	g_autofree char *left_out = name_first(parcel->left_out, NULL);

	if (secret)
		context_report(packer->context, PROGRESS_WARNING,
			       "not sent, for what seems to be a secret: %s; --send PATH sends it",
			       secret);
	if (left_out && !packer->has_announced)
		context_report(packer->context, PROGRESS_EVENT,
			       "Not sent unless a run misses it: %s; --send PATH sends it",
			       left_out);
	packer->has_announced |= left_out != NULL;
	g_free(packer->unsent);
	packer->unsent = name_first(parcel->secret, parcel->left_out);
}

static gboolean add_link(void *path, void *target, void *entries)
{
	g_autofree char *marked = g_strconcat(MARK_MIRROR, target, NULL);

	json_object_set_new(entries, path, json_pack("{s:o}", "link", json_text(marked)));
	return FALSE;
}

static gboolean fill(Packer *packer, Parcel *parcel, const SelectionOrder *order,
		     const GPtrArray *pins, GError **error)
{
	g_autoptr(Selection) selection = selection_make(packer->context, order, error);

	if (!selection)
		return FALSE;
	for (GTreeNode *node = g_tree_node_first(selection->chosen); node;
	     node = g_tree_node_next(node)) {
		if (!context_check(packer->context, error))
			return FALSE;
		add_entry(packer, parcel, g_tree_node_key(node), g_tree_node_value(node));
	}
	for (guint i = 0; i < pins->len; i++) {
		if (!add_version(packer, parcel, pins->pdata[i], error))
			return FALSE;
	}
	g_tree_foreach(selection->links, add_link, parcel->entries);
	parcel->left_out = g_tree_ref(selection->left_out);
	parcel->secret = g_tree_ref(selection->secret);
	if (order->job) {
		parcel->reach = selection_reach(order);
		announce(packer, parcel);
	}
	return TRUE;
}

static void list_places(const Packer *packer, const Job *job, const GPtrArray *pins,
			const IndexOptions *index, GPtrArray *trees, GPtrArray *wholes)
{
	g_auto(IndexOptions) copy = index_options_copy(index);
	g_autoptr(GPtrArray) places = index_options_places(&copy);

	for (guint i = 0; i < places->len; i++) {
		g_autofree char *path = parcel_local_path(*(char **)places->pdata[i]);

		if (path)
			texts_add_once(wholes, path);
	}
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		gboolean is_here = pin->source && g_str_has_prefix(pin->source, "file:");
		g_autofree char *path = is_here ? parcel_local_path(pin->source) : NULL;

		if (path)
			texts_add_once(g_file_test(path, G_FILE_TEST_IS_DIR) ? trees : wholes,
				       path);
	}
	for (char **path = packer->named; job && path && *path; path++)
		texts_add_once(wholes, *path);
	if (job && job->place.target_folder)
		texts_add_once(wholes, job->place.target_folder);
}

static char *make_key(const SelectionOrder *order, const GPtrArray *pins)
{
	const GPtrArray *lists[] = { order->trees, order->wholes };
	g_autoptr(GString) key = g_string_new(NULL);
	const Job *job = order->job;

	for (size_t l = 0; l < G_N_ELEMENTS(lists); l++) {
		for (guint i = 0; i < lists[l]->len; i++)
			g_string_append_printf(key, "%s\n", (char *)lists[l]->pdata[i]);
	}
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (pin->origin == ORIGIN_EDITABLE)
			g_string_append_printf(key, "%s\n", pin->version);
	}
	if (job) {
		const Job bare = { .script = job->script,
				   .command = job->command,
				   .files = job->files,
				   .target_files = job->target_files };
		g_autofree char *files = job_hash(&bare);

		g_string_append_printf(key, "%s %s %d", files, order->folder, !order->directory);
	}
	return g_strdup(key->str);
}

Parcel *packer_pack(Packer *packer, const Job *job, const Manifest *manifest,
		    const IndexOptions *index, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&packer->mutex);
	g_autoptr(GPtrArray) pins = manifest ? manifest_distributions(manifest) : g_ptr_array_new();
	g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) wholes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(Parcel) parcel = g_atomic_rc_box_new0(Parcel);

	parcel->entries = json_object();
	parcel->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	if (job) {
		parcel->directory =
			job->place.directory ? realpath(job->place.directory, NULL) : NULL;
		parcel->folder = realpath(job->place.folder, NULL);
		parcel->folder = parcel->folder ? parcel->folder : g_strdup(job->place.folder);
	}
	list_places(packer, job, pins, index, trees, wholes);

	const SelectionOrder order = { job,    parcel->directory, parcel->folder, trees,
				       wholes, packer->missed };
	g_autofree char *key = make_key(&order, pins);
	Parcel *known = g_hash_table_lookup(packer->parcels, key);

	if (known)
		return parcel_ref(known);
	if (!fill(packer, parcel, &order, pins, error))
		return NULL;
	if (g_hash_table_size(packer->parcels) >= MOST_REMEMBERED)
		g_hash_table_remove_all(packer->parcels);
	g_hash_table_insert(packer->parcels, g_steal_pointer(&key), parcel_ref(parcel));
	return g_steal_pointer(&parcel);
}

void packer_forget(Packer *packer)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&packer->mutex);

	g_hash_table_remove_all(packer->parcels);
}

/* A case that misses a second file of a folder would go on to miss them all, one run for each. */
static char *widen(const Packer *packer, const Parcel *parcel, const char *path)
{
	for (GTreeNode *node = g_tree_node_first(parcel->left_out); node;
	     node = g_tree_node_next(node)) {
		const char *folder = g_tree_node_key(node);

		for (guint i = 0; path_below(path, folder) && i < packer->missed->len; i++) {
			const char *earlier = packer->missed->pdata[i];

			if (path_below(earlier, folder) && !g_str_equal(earlier, path))
				return g_strdup(folder);
		}
	}
	return g_strdup(path);
}

void packer_learn(Packer *packer, const Parcel *parcel, const GPtrArray *missed)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&packer->mutex);

	for (guint i = 0; i < missed->len; i++) {
		g_autofree char *path = widen(packer, parcel, missed->pdata[i]);

		if (!g_ptr_array_find_with_equal_func(packer->missed, path, g_str_equal, NULL)) {
			g_ptr_array_add(packer->missed, g_steal_pointer(&path));
			g_hash_table_remove_all(packer->parcels);
		}
	}
}

char *packer_name_unsent(Packer *packer)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&packer->mutex);

	return g_strdup(packer->unsent);
}
