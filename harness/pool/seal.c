/*
 * A seal holds, for each folder, a length and then its entries. An entry is a Stamp, a name and a
 * zero. The first is for the folder itself, and has its path from the prefix, such as "bin/".
 */
#include "pool/seal.h"

#include "base/file.h"
#include "base/walk.h"

#define NANOSECONDS 1000000000
#define MOST_THREADS 8
#define FOLDERS_A_THREAD 200

typedef struct {
	const char *start, *end;
} Entries;

static guint64 nanoseconds(struct timespec time)
{
	return (guint64)time.tv_sec * NANOSECONDS + (guint64)time.tv_nsec;
}

Stamp stamp_of(const struct stat *status)
{
	/* A folder changes when it gains bytecode. */
	if (S_ISDIR(status->st_mode))
		return (Stamp){ .mode = status->st_mode };
	return (Stamp){ status->st_ino, (guint64)status->st_size, nanoseconds(status->st_mtim),
			status->st_mode };
}

static void add_entry(GString *entries, Stamp stamp, const char *name)
{
	g_string_append_len(entries, (const char *)&stamp, sizeof(stamp));
	g_string_append_len(entries, name, (gssize)strlen(name) + 1);
}

/* Takes the first off, and gives its name; or NULL if there is none. */
static const char *take_entry(Entries *entries, Stamp *stamp)
{
	if (entries->end - entries->start <= (gssize)sizeof(Stamp))
		return NULL;

	const char *name = entries->start + sizeof(Stamp);
	memcpy(stamp, entries->start, sizeof(Stamp));
	entries->start = name + strlen(name) + 1;
	return name;
}

static Entries entries_of(const GString *text)
{
	return (Entries){ text->str, text->str + text->len };
}

/* The path of the folder, and as its edition the time at which it had last changed. */
static const char *folder_of(Entries entries, guint64 *edition)
{
	Stamp own = { 0 };
	const char *folder = take_entry(&entries, &own);

	*edition = own.modified;
	return folder;
}

static gboolean is_quiet(const Watch *watch, Entries entries)
{
	guint64 edition;
	const char *folder = folder_of(entries, &edition);

	return watch_is_quiet(watch, folder, edition);
}

static gboolean note_entry(const char *name, const struct stat *status, void *entries)
{
	if (!S_ISDIR(status->st_mode) || strcmp(name, "__pycache__") != 0)
		add_entry(entries, stamp_of(status), name);
	return FALSE;
}

/* The Entries of each folder. They point into `file`, which the caller owns too. */
static GArray *read_seal(const char *seal, GMappedFile **file)
{
	GArray *folders = g_array_new(FALSE, FALSE, sizeof(Entries));

	*file = g_mapped_file_new(seal, FALSE, NULL);
	if (!*file)
		return folders;

	const char *text = g_mapped_file_get_contents(*file);
	gsize size = g_mapped_file_get_length(*file);
	guint64 length;

	for (gsize offset = 0; offset + sizeof(length) < size; offset += length) {
		memcpy(&length, text + offset, sizeof(length));
		offset += sizeof(length);
		if (length <= sizeof(Stamp) || length > size - offset ||
		    text[offset + length - 1] != '\0')
			break;

		const Entries entries = { text + offset, text + offset + length };
		g_array_append_val(folders, entries);
	}
	return folders;
}

typedef struct {
	const char *prefix;
	GHashTable *earlier; /* Entries, by folder */
	Watch *watch;
	GString *seal;
} Sealer;

/*
 * The earlier Entries, or else new ones in `fresh`. An installer adds, removes and renames, so a
 * folder whose time stands still is as it was.
 */
static Entries list_folder(const Sealer *sealer, const char *folder, GString **fresh)
{
	const Entries *earlier = g_hash_table_lookup(sealer->earlier, folder);

	if (earlier && is_quiet(sealer->watch, *earlier))
		return *earlier;

	g_autofree char *path = g_strconcat(sealer->prefix, "/", folder, NULL);
	struct stat status = { 0 };

	lstat(path, &status);

	const Stamp stamp = { .inode = status.st_ino, .modified = nanoseconds(status.st_ctim) };
	gboolean is_exact = stamp.modified % NANOSECONDS != 0;
	if (earlier && is_exact && memcmp(earlier->start, &stamp, sizeof(stamp)) == 0)
		return *earlier;

	*fresh = g_string_new(NULL);
	watch_add(sealer->watch, folder, stamp.modified);
	add_entry(*fresh, stamp, folder);
	walk_tree(path, note_entry, *fresh);
	return entries_of(*fresh);
}

/* Leaves `folder` as it was given. */
static void seal_folder(const Sealer *sealer, GString *folder)
{
	g_autoptr(GString) fresh = NULL;
	Entries entries = list_folder(sealer, folder->str, &fresh);
	const guint64 length = (guint64)(entries.end - entries.start);
	const gsize own_length = folder->len;
	Stamp stamp;

	g_string_append_len(sealer->seal, (const char *)&length, sizeof(length));
	g_string_append_len(sealer->seal, entries.start, (gssize)length);
	for (const char *name; (name = take_entry(&entries, &stamp));) {
		if (!S_ISDIR(stamp.mode))
			continue;
		seal_folder(sealer, g_string_append_c(g_string_append(folder, name), '/'));
		g_string_truncate(folder, own_length);
	}
}

gboolean seal_write(const char *seal, const char *prefix, const char *earlier, Watch *watch,
		    GError **error)
{
	g_autoptr(GMappedFile) file = NULL;
	g_autoptr(GArray) folders = read_seal(earlier, &file);
	g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) fresh = g_string_sized_new(file ? g_mapped_file_get_length(file) : 0);
	g_autoptr(GString) root = g_string_new(NULL);

	for (guint i = 0; i < folders->len; i++) {
		Entries *entries = &g_array_index(folders, Entries, i);

		g_hash_table_insert(by_path, (char *)entries->start + sizeof(Stamp), entries);
	}
	watch_catch_up(watch);
	seal_folder(&(Sealer){ prefix, by_path, watch, fresh }, root);
	return file_write(seal, fresh->str, (gssize)fresh->len, error);
}

typedef struct {
	const char *prefix;
	const GArray *folders;
	gint next; /* the folder that no thread has taken yet */
	GMutex mutex;
	Breach *breach;
} Comparison;

static void note_differences(Breach *breach, const char *folder, Entries before, Entries now)
{
	const char *name;
	Stamp stamp;

	while ((name = take_entry(&before, &stamp)))
		g_hash_table_insert(breach->altered, g_strconcat(folder, name, NULL),
				    g_memdup2(&stamp, sizeof(stamp)));
	while ((name = take_entry(&now, &stamp))) {
		g_autofree char *path = g_strconcat(folder, name, NULL);
		const Stamp *former = g_hash_table_lookup(breach->altered, path);

		if (!former)
			g_ptr_array_add(breach->added, g_steal_pointer(&path));
		else if (memcmp(former, &stamp, sizeof(stamp)) == 0)
			g_hash_table_remove(breach->altered, path);
	}
}

static void compare_folder(Comparison *comparison, Entries before)
{
	Stamp own;
	const char *folder = take_entry(&before, &own);
	g_autofree char *path = g_strconcat(comparison->prefix, "/", folder, NULL);
	g_autoptr(GString) now = g_string_new(NULL);

	walk_tree(path, note_entry, now);
	if (before.end - before.start == (gssize)now->len &&
	    memcmp(before.start, now->str, now->len) == 0)
		return;

	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&comparison->mutex);
	note_differences(comparison->breach, folder, before, entries_of(now));
}

static void *compare_folders(void *data)
{
	Comparison *comparison = data;

	for (guint i;
	     (i = (guint)g_atomic_int_add(&comparison->next, 1)) < comparison->folders->len;)
		compare_folder(comparison, g_array_index(comparison->folders, Entries, i));
	return NULL;
}

/* Each is watched before it is looked at, so that no write falls between the two. */
static GArray *list_doubtful(const GArray *folders, Watch *watch)
{
	GArray *doubtful = g_array_new(FALSE, FALSE, sizeof(Entries));

	watch_catch_up(watch);
	for (guint i = 0; i < folders->len; i++) {
		const Entries entries = g_array_index(folders, Entries, i);
		guint64 edition;
		const char *folder = folder_of(entries, &edition);

		if (watch_is_quiet(watch, folder, edition))
			continue;
		watch_add(watch, folder, edition);
		g_array_append_val(doubtful, entries);
	}
	return doubtful;
}

Breach *seal_compare(const char *seal, const char *prefix, Watch *watch)
{
	g_autoptr(GMappedFile) file = NULL;
	g_autoptr(GArray) folders = read_seal(seal, &file);
	g_autoptr(GArray) doubtful = list_doubtful(folders, watch);
	guint width = MIN(g_get_num_processors(), MOST_THREADS);
	g_autoptr(GPtrArray) threads = g_ptr_array_new();
	Breach *breach = g_new(Breach, 1);
	Comparison comparison = { .prefix = prefix, .folders = doubtful, .breach = breach };

	breach->added = g_ptr_array_new_with_free_func(g_free);
	breach->altered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	/* Without a seal nothing can be vouched for. */
	if (folders->len == 0)
		g_hash_table_insert(breach->altered, g_strdup(seal), g_new0(Stamp, 1));

	g_mutex_init(&comparison.mutex);
	for (guint i = 1; i < MIN(width, doubtful->len / FOLDERS_A_THREAD); i++) {
		GThread *thread = g_thread_try_new("seal", compare_folders, &comparison, NULL);

		if (thread)
			g_ptr_array_add(threads, thread);
	}
	compare_folders(&comparison);
	for (guint i = 0; i < threads->len; i++)
		g_thread_join(threads->pdata[i]);
	g_mutex_clear(&comparison.mutex);
	return breach;
}

void breach_free(Breach *breach)
{
	g_ptr_array_unref(breach->added);
	g_hash_table_unref(breach->altered);
	g_free(breach);
}
