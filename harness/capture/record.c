#include "capture/record.h"

#include "base/sha256.h"
#include "base/text_order.h"
#include "capture/disk.h"
#include "capture/files.h"
#include "formats/environments/pin.h"

#define DIGEST_PREFIX ",sha256="
#define HASH_DIGITS 16
#define NO_HASH "-"
#define MODULE_LIMIT 1000 /* they only order a search */

static void add_module(GPtrArray *modules, const char *path)
{
	g_autofree char *name = g_strndup(path, strcspn(path, "/."));

	if (*name && modules->len < MODULE_LIMIT && !g_str_has_prefix(name, "__") &&
	    !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
		texts_add_once(modules, name);
}

static gboolean is_importable(const char *path)
{
	const char *slash = strchr(path, '/');

	/* Bundled libraries lie in folders such as numpy.libs. */
	if (slash && memchr(path, '.', (size_t)(slash - path)))
		return FALSE;
	return g_str_has_suffix(path, ".py") || g_str_has_suffix(path, ".so");
}

/* Installers write scripts, bytecode and metadata, each in its own way. */
static gboolean depends_on_installer(const char *path)
{
	return *path == '/' || g_str_has_prefix(path, "../") || g_str_has_suffix(path, ".pyc") ||
	       strstr(path, ".dist-info/");
}

/* A line is "PATH,sha256=DIGEST,SIZE" or "PATH,,". `digests` points into it. */
static void read_entry(char *line, GPtrArray *modules, GPtrArray *digests)
{
	char *digest = strstr(line, DIGEST_PREFIX);
	char *rest = line + (*line == '"');
	const char *path = strsep(&rest, ",");

	if (depends_on_installer(path))
		return;
	if (is_importable(path))
		add_module(modules, path);
	if (digest) {
		digest += strlen(DIGEST_PREFIX);
		g_ptr_array_add(digests, strsep(&digest, ",="));
	}
}

static char *hash_digests(GPtrArray *digests)
{
	Sha256 state;

	sha256_init(&state);
	text_sort(digests);
	for (guint i = 0; i < digests->len; i++)
		sha256_update(&state, strlen(digests->pdata[i]), digests->pdata[i]);

	g_autofree char *digits = sha256_finish(&state);
	return g_strdup_printf("files:%.*s", HASH_DIGITS, digits);
}

char *record_summarise(char *record)
{
	g_autoptr(GPtrArray) digests = g_ptr_array_new();
	g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);

	while (record)
		read_entry(strsep(&record, "\n"), words, digests);
	g_ptr_array_insert(words, 0, digests->len > 0 ? hash_digests(digests) : g_strdup(NO_HASH));
	g_ptr_array_add(words, NULL);
	return g_strjoinv(" ", (char **)words->pdata);
}

void record_read(Package *package, const FileTree *tree, const char *folder)
{
	g_autofree char *record = files_read(tree, folder, "RECORD");
	g_autofree char *summary = tree && record ? g_strdup(record) : record_summarise(record);
	char *words = summary;
	const char *hash = strsep(&words, " ");
	GPtrArray *modules = g_ptr_array_new();

	/* An editable install records only a pointer to its checkout. */
	if (pin_hash_is_valid(hash) && package->origin != ORIGIN_EDITABLE) {
		g_free(package->hash);
		package->hash = g_strdup(hash);
	}
	while (words)
		add_module(modules, strsep(&words, " "));
	if (modules->len == 0) {
		g_autofree char *top_level = files_read(tree, folder, "top_level.txt");

		for (char *rest = top_level; rest;)
			add_module(modules, g_strstrip(strsep(&rest, "\n")));
	}
	package->modules = texts_to_sorted_strv(modules);
}
