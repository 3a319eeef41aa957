/* For each file or folder, a seal holds a Stamp, the path from the prefix, and a zero byte. */
#include "pool/seal.h"

#include "base/file.h"
#include "base/walk.h"

#define NANOSECONDS 1000000000

Stamp stamp_of(const struct stat *status)
{
	/* A folder's size and time change when it gains bytecode, which is no damage. */
	if (S_ISDIR(status->st_mode))
		return (Stamp){ .mode = status->st_mode };

	guint64 modified =
		(guint64)status->st_mtim.tv_sec * NANOSECONDS + (guint64)status->st_mtim.tv_nsec;
	return (Stamp){ status->st_ino, (guint64)status->st_size, modified, status->st_mode };
}

static gboolean is_bytecode_folder(const char *path, const struct stat *status)
{
	return S_ISDIR(status->st_mode) &&
	       (g_str_has_suffix(path, "/__pycache__") || g_str_equal(path, "__pycache__"));
}

static gboolean record_file(const char *path, const struct stat *status, void *records)
{
	const Stamp stamp = stamp_of(status);

	if (is_bytecode_folder(path, status))
		return FALSE;
	g_string_append_len(records, (const char *)&stamp, sizeof(stamp));
	g_string_append_len(records, path, (gssize)strlen(path) + 1);
	return TRUE;
}

gboolean seal_write(const char *seal, const char *prefix, GError **error)
{
	g_autoptr(GString) records = g_string_new(NULL);

	walk_tree(prefix, record_file, records);
	return file_write(seal, records->str, (gssize)records->len, error);
}

static void read_seal(const char *seal, GHashTable *stamps)
{
	g_autofree char *records = NULL;
	gsize size;

	if (!g_file_get_contents(seal, &records, &size, NULL))
		return;
	for (gsize offset = 0; offset + sizeof(Stamp) < size;) {
		const char *path = records + offset + sizeof(Stamp);

		g_hash_table_insert(stamps, g_strdup(path),
				    g_memdup2(records + offset, sizeof(Stamp)));
		offset += sizeof(Stamp) + strlen(path) + 1;
	}
}

/* `altered` starts with all that was sealed, and loses each file that is found unchanged. */
static gboolean compare_file(const char *path, const struct stat *status, void *data)
{
	Damage *damage = data;
	const Stamp stamp = stamp_of(status);
	const Stamp *former = g_hash_table_lookup(damage->altered, path);

	if (is_bytecode_folder(path, status))
		return FALSE;
	if (!former)
		g_ptr_array_add(damage->added, g_strdup(path));
	else if (memcmp(former, &stamp, sizeof(stamp)) == 0)
		g_hash_table_remove(damage->altered, path);
	return former != NULL;
}

static gboolean distrust_file(const char *path, const struct stat *status, void *altered)
{
	const Stamp former = { .inode = status->st_ino };

	g_hash_table_insert(altered, g_strdup(path), g_memdup2(&former, sizeof(former)));
	return TRUE;
}

Damage *seal_compare(const char *seal, const char *prefix)
{
	Damage *damage = g_new(Damage, 1);

	damage->added = g_ptr_array_new_with_free_func(g_free);
	damage->altered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	read_seal(seal, damage->altered);
	damage->is_unknown = g_hash_table_size(damage->altered) == 0;
	if (damage->is_unknown)
		walk_tree(prefix, distrust_file, damage->altered);
	else
		walk_tree(prefix, compare_file, damage);
	return damage;
}

void damage_free(Damage *damage)
{
	g_ptr_array_unref(damage->added);
	g_hash_table_unref(damage->altered);
	g_free(damage);
}
