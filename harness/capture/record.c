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
	size_t length = 0;

	while (path[length] && path[length] != '/' && path[length] != '.')
		length++;
	/* Files come sorted, so most belong to the module that was added last. */
	for (guint i = modules->len; i-- > 0;) {
		const char *known = modules->pdata[i];

		if (strncmp(known, path, length) == 0 && known[length] == '\0')
			return;
	}
	if (length > 0 && modules->len < MODULE_LIMIT && !g_str_has_prefix(path, "__") &&
	    strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") == length)
		g_ptr_array_add(modules, g_strndup(path, length));
}

/* An environment has some 100,000 paths, so each is measured only once. */
typedef struct {
	const char *text;
	size_t length;
} Path;

static gboolean ends_with(Path path, const char *suffix)
{
	size_t length = strlen(suffix);

	return path.length >= length &&
	       memcmp(path.text + path.length - length, suffix, length) == 0;
}

static gboolean is_importable(Path path)
{
	const char *slash = strchr(path.text, '/');

	/* Bundled libraries lie in folders such as numpy.libs. */
	if (slash && memchr(path.text, '.', (size_t)(slash - path.text)))
		return FALSE;
	return ends_with(path, ".py") || ends_with(path, ".so");
}

/* Installers write scripts, bytecode and metadata, each in its own way. */
static gboolean depends_on_installer(Path path)
{
	if (*path.text == '/' || (*path.text == '.' && g_str_has_prefix(path.text, "../")))
		return TRUE;
	return ends_with(path, ".pyc") ||
	       (memchr(path.text, '-', path.length) && strstr(path.text, ".dist-info/"));
}

/* Ends the text at the first such character, or leaves it whole. */
static void cut_at(char *text, char character)
{
	*strchrnul(text, character) = '\0';
}

/* `comma` is the first of its line, which only in a quoted path is not the right one. */
static char *find_digest(char *comma)
{
	size_t length = strlen(DIGEST_PREFIX);
	char *found =
		strncmp(comma, DIGEST_PREFIX, length) == 0 ? comma : strstr(comma, DIGEST_PREFIX);

	return found ? found + length : NULL;
}

/* A line is "PATH,sha256=DIGEST,SIZE" or "PATH,,". `digests` points into it. */
static void read_entry(char *line, GPtrArray *modules, GPtrArray *digests)
{
	char *start = line + (*line == '"');
	char *comma = strchrnul(start, ',');
	char *digest = find_digest(comma);
	const Path path = { start, (size_t)(comma - start) };

	*comma = '\0';
	if (depends_on_installer(path))
		return;
	if (is_importable(path))
		add_module(modules, path.text);
	if (digest) {
		cut_at(digest, ',');
		cut_at(digest, '=');
		g_ptr_array_add(digests, digest);
	}
}

static void read_entries(char *record, GPtrArray *modules, GPtrArray *digests)
{
	for (char *line = record, *end; line; line = end ? end + 1 : NULL) {
		end = strchr(line, '\n');
		if (end)
			*end = '\0';
		read_entry(line, modules, digests);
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

	read_entries(record, words, digests);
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
	text_sort(modules);
	g_ptr_array_add(modules, NULL);
	package->modules = (GStrv)g_ptr_array_free(modules, FALSE);
}
