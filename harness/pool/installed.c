#include "pool/installed.h"

#include "base/file.h"
#include "capture/disk.h"
#include "model/version.h"

#define ENDING ".dist-info"
/* Above any real file, and low enough that the sizes of a venv cannot overflow their sum. */
#define SIZE_LIMIT (G_GINT64_CONSTANT(1) << 36)

static void installed_free(void *data)
{
	Installed *installed = data;

	g_free(installed->name);
	g_free(installed->version);
	g_free(installed->folder);
	g_clear_pointer(&installed->files, g_hash_table_unref);
	g_free(installed->record);
	g_free(installed);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp((*(const Installed *const *)a)->name, (*(const Installed *const *)b)->name);
}

GPtrArray *installed_list(const char *site_packages)
{
	GPtrArray *list = g_ptr_array_new_with_free_func(installed_free);
	g_autoptr(GDir) folder = g_dir_open(site_packages, 0, NULL);
	const char *entry;

	while (folder && (entry = g_dir_read_name(folder))) {
		if (!g_str_has_suffix(entry, ENDING) || !strchr(entry, '-'))
			continue;

		g_autofree char *stem = g_strndup(entry, strlen(entry) - strlen(ENDING));
		char *dash = stem + strlen(stem);
		Installed *installed = g_new0(Installed, 1);

		while (*dash != '-' && dash > stem)
			dash--;
		installed->version = g_strdup(dash + 1);
		*dash = '\0';
		installed->name = name_normalise(stem);
		installed->folder = g_build_filename(site_packages, entry, NULL);
		g_ptr_array_add(list, installed);
	}
	g_ptr_array_sort(list, compare_names);
	return list;
}

Installed *installed_find(const GPtrArray *list, const char *name)
{
	const Installed wanted = { .name = (char *)name };
	const Installed *key = &wanted;
	Installed **found =
		list->len ? bsearch(&key, list->pdata, list->len, sizeof(key), compare_names)
			  : NULL;

	return found ? *found : NULL;
}

typedef struct {
	const char *path, *hash, *size;
} Row;

/* In place. Between its quotes, a field of CSV writes a quote twice. */
static void unquote(char *field)
{
	char *to = field;

	for (const char *from = field + 1; *from; from++) {
		if (*from == '"' && *++from != '"')
			break;
		*to++ = *from;
	}
	*to = '\0';
}

/* "path,hash,size", where only the path can hold a comma or a quote, and is then quoted. */
static gboolean take_row(char **rest, Row *row)
{
	while (*rest) {
		char *line = strsep(rest, "\n");
		char *size = strrchr(line, ',');
		char *hash = size ? memrchr(line, ',', (size_t)(size - line)) : NULL;

		if (!hash)
			continue;
		*size = *hash = '\0';
		if (*line == '"')
			unquote(line);
		*row = (Row){ line, hash + 1, size + 1 };
		return TRUE;
	}
	return FALSE;
}

void installed_read_files(Installed *installed)
{
	if (installed->files)
		return;

	installed->files = g_hash_table_new(g_str_hash, g_str_equal);
	installed->record = disk_read(installed->folder, "RECORD");

	Row row;
	for (char *rest = installed->record; take_row(&rest, &row);) {
		gint64 size = g_ascii_strtoll(row.size, NULL, 10);

		if (size > 0 && size < SIZE_LIMIT)
			installed->bytes += size;
		g_hash_table_insert(installed->files, (char *)row.path, (char *)row.hash);
	}
}

static char *record_hash(GMappedFile *file)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	guint8 digest[32];
	gsize length = sizeof(digest);

	g_checksum_update(checksum, (const guchar *)g_mapped_file_get_contents(file),
			  (gssize)g_mapped_file_get_length(file));
	g_checksum_get_digest(checksum, digest, &length);

	g_autofree char *encoded = g_base64_encode(digest, length);
	encoded[strcspn(encoded, "=")] = '\0';
	return g_strconcat("sha256=", g_strdelimit(g_strdelimit(encoded, "+", '-'), "/", '_'),
			   NULL);
}

gboolean installed_file_is_intact(const Installed *installed, const char *path)
{
	g_autofree char *full = g_build_filename(installed->folder, "..", path, NULL);
	g_autoptr(GMappedFile) file = g_mapped_file_new(full, FALSE, NULL);
	g_autofree char *hash = file ? record_hash(file) : NULL;

	return hash && g_strcmp0(hash, g_hash_table_lookup(installed->files, path)) == 0;
}

gboolean installed_forget_bytecode(const Installed *installed, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GList) paths = g_hash_table_get_keys(installed->files);

	for (const GList *each = paths; each; each = each->next) {
		const char *path = each->data;

		if (!g_str_has_suffix(path, ".py") || strstr(path, "../") ||
		    g_path_is_absolute(path))
			continue;

		g_autofree char *parent = g_path_get_dirname(path);
		g_autofree char *cache =
			g_build_filename(installed->folder, "..", parent, "__pycache__", NULL);

		if (g_hash_table_add(seen, g_strdup(parent)) && !file_remove_tree(cache, error))
			return FALSE;
	}
	return TRUE;
}

gboolean installed_is_stray(const char *path)
{
	static const char *const names[] = {
		"benchmarks", "conftest", "doc",  "docs",  "example", "examples", "scripts",
		"setup",      "src",      "test", "tests", "tools",   "utils",    NULL,
	};
	g_autofree char *top = g_strndup(path, strcspn(path, "./"));

	return g_strv_contains(names, top);
}
