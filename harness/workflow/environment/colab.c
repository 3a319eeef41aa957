#include "workflow/environment/colab.h"

#include "base/error.h"
#include "base/file.h"
#include "base/git/clone.h"
#include "base/redact.h"
#include "formats/environments/environment_file.h"
#include "model/day.h"
#include "model/manifest_pins.h"

#include <sys/stat.h>

#define COLAB_VARIABLE "LASTGOOD_COLAB_REPOSITORY"
#define UPSTREAM "https://github.com/googlecolab/backend-info"
#define FRESH_SECONDS 600

enum {
	FREEZE,
	OS_INFO,
	APT_LIST,
	LIST_COUNT
};
enum {
	CPU,
	GPU,
	TPU,
	RUNTIME_COUNT
};

static const struct runtime {
	const char *name;
	const char *title;
	const char *lists[LIST_COUNT];
} runtimes[RUNTIME_COUNT] = {
	[CPU] = { "colab-cpu", "CPU", { "pip-freeze.txt", "os-info.txt", "apt-list.txt" } },
	[GPU] = { "colab-gpu",
		  "GPU",
		  { "pip-freeze.gpu.txt", "os-info-gpu.txt", "apt-list-gpu.txt" } },
	[TPU] = { "colab-tpu",
		  "TPU",
		  { "pip-freeze.tpu.txt", "os-info-tpu.txt", "apt-list-tpu.txt" } },
};

/* The lists of all runtimes at one time. */
typedef struct {
	GHashTable *texts; /* by name */
	const char *place; /* comes before a name in errors */
} Lists;

G_GNUC_PRINTF(2, 3) static void *refuse(GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(
		error, g_error_new_valist(LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT, format, arguments));
	va_end(arguments);
	return NULL;
}

static const struct runtime *find_named(const char *argument)
{
	g_autofree char *name = g_strndup(argument, strcspn(argument, "@"));

	for (const struct runtime *each = runtimes; each < runtimes + RUNTIME_COUNT; each++) {
		if (g_str_equal(name, each->name))
			return each;
	}
	return NULL;
}

/* The first runtime from `start` on whose freeze the folder has, or NULL. */
static const struct runtime *find_in_folder(const char *folder, const struct runtime *start)
{
	for (const struct runtime *each = start; each < runtimes + RUNTIME_COUNT; each++) {
		g_autofree char *path = g_build_filename(folder, each->lists[FREEZE], NULL);

		if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
			return each;
	}
	return NULL;
}

gboolean colab_recognise(const char *argument)
{
	return find_named(argument) || find_in_folder(argument, runtimes);
}

static gboolean add_list(Manifest *manifest, const Lists *lists, const char *name,
			 const char *python, GError **error)
{
	const char *text = g_hash_table_lookup(lists->texts, name);
	g_autofree char *where = g_strconcat(lists->place, name, NULL);

	if (!text) {
		manifest_note(manifest, "there is no %s, so what it would list is unknown", where);
		return TRUE;
	}

	g_autoptr(Manifest) part = environment_parse_for(
		text, where, python ? python : manifest_python(manifest), error);
	if (!part)
		return FALSE;
	manifest_put_all(manifest, part);
	manifest->from_freeze |= part->from_freeze;
	for (guint i = 0; i < part->notes->len; i++)
		manifest_note(manifest, "%s", (char *)part->notes->pdata[i]);
	return TRUE;
}

static Manifest *read_runtime(const struct runtime *runtime, const Lists *lists, const char *python,
			      GError **error)
{
	g_autoptr(Manifest) manifest = manifest_new();
	const char *const *names = runtime->lists;

	/* The GPU runtime got lists of its own in January 2026. */
	if (runtime == &runtimes[GPU] && !g_hash_table_contains(lists->texts, names[FREEZE])) {
		names = runtimes[CPU].lists;
		manifest_note(manifest,
			      "at that date, the GPU runtime shared %s with the CPU runtime",
			      names[FREEZE]);
	}
	if (!g_hash_table_contains(lists->texts, names[FREEZE]))
		return refuse(error, "there is no %s%s; give a later date, or another runtime",
			      lists->place, runtime->lists[FREEZE]);
	manifest->partial = TRUE;
	if (!add_list(manifest, lists, names[OS_INFO], python, error) ||
	    !add_list(manifest, lists, names[FREEZE], python, error) ||
	    !add_list(manifest, lists, names[APT_LIST], python, error))
		return NULL;
	return g_steal_pointer(&manifest);
}

static GStrv all_names(void)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (int i = 0; i < RUNTIME_COUNT * LIST_COUNT; i++)
		g_strv_builder_add(names, runtimes[i / LIST_COUNT].lists[i % LIST_COUNT]);
	return g_strv_builder_end(names);
}

static Manifest *load_folder(const struct runtime *runtime, const char *folder, const char *python,
			     GError **error)
{
	g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	g_autofree char *place = g_build_filename(folder, "/", NULL);
	g_auto(GStrv) names = all_names();

	for (char **name = names; *name; name++) {
		g_autofree char *path = g_strconcat(place, *name, NULL);

		if (!g_file_test(path, G_FILE_TEST_EXISTS))
			continue;

		char *text = file_read_text(path, error);
		if (!text)
			return NULL;
		g_hash_table_insert(texts, *name, text);
	}
	return read_runtime(runtime, &(Lists){ texts, place }, python, error);
}

static char *cached_folder(const Context *context, const char *url)
{
	g_autofree char *public = redact_urls(url);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, public, -1);

	return g_strdup_printf("%s/colab/%.16s", context->cache_dir, hash);
}

/* The past does not change, so only a day that had not ended at the last fetch needs another. */
static gboolean refresh(const Context *context, const char *url, const char *folder, gint64 wanted,
			GError **error)
{
	g_autofree char *stamp = g_build_filename(folder, "fetched", NULL);
	struct stat status;

	if (stat(stamp, &status) == 0 && status.st_mtime > MIN(wanted, time(NULL) - FRESH_SECONDS))
		return TRUE;
	context_report(context, PROGRESS_ACTIVITY, "fetching Colab's history");
	return git_clone_update(context, url, CLONE_HEAD, folder, error) &&
	       file_write(stamp, "\n", -1, error);
}

/*
 * As git_clone_read(), of a clone that the user names or else of ours in the cache. Sets `stale` if
 * later commits up to `time` may be missing.
 */
static PastFiles *read_history(const Context *context, gint64 time, const char *const *names,
			       gboolean *stale, GError **error)
{
	const char *named = g_getenv(COLAB_VARIABLE);
	const char *place = named && *named ? named : UPSTREAM;
	gboolean is_url = strstr(place, "://") != NULL;
	g_autofree char *folder = is_url ? cached_folder(context, place) : g_strdup(place);
	g_autoptr(GError) failure = NULL;
	gboolean fresh = is_url && refresh(context, place, folder, time, &failure);

	if (!context_check(context, error))
		return NULL;

	g_autoptr(PastFiles) files = git_clone_read(folder, time, names, failure ? NULL : error);
	/* Without the fetch, only a later commit shows that this one is the day's last. */
	if (failure && (!files || files->is_last)) {
		error_infrastructure(error, "%s; try again, or name a clone in $" COLAB_VARIABLE,
				     failure->message);
		return NULL;
	}
	*stale = files && files->is_last && !fresh;
	return g_steal_pointer(&files);
}

static Manifest *load_day(const Context *context, const struct runtime *runtime, gint64 end,
			  const char *python, GError **error)
{
	g_auto(GStrv) names = all_names();
	gboolean stale;
	g_autoptr(PastFiles) files =
		read_history(context, end, (const char *const *)names, &stale, error);

	if (!files)
		return NULL;

	g_autofree char *place = g_strdup_printf("%.10s:", files->id);
	g_autofree char *day = date_text(MAX(files->time, 0));
	Manifest *manifest = read_runtime(runtime, &(Lists){ files->texts, place }, python, error);

	if (!manifest)
		return NULL;
	manifest->description =
		g_strdup_printf("Colab's %s runtime, from googlecolab/backend-info at %.10s of %s",
				runtime->title, files->id, day);
	if (stale && day_end(day) < end)
		manifest_note(manifest,
			      "the clone in $" COLAB_VARIABLE " ends on %s; pull it if it is old",
			      day);
	return manifest;
}

static Manifest *load_named(const Context *context, const char *argument, const char *python,
			    GError **error)
{
	const struct runtime *runtime = find_named(argument);
	const char *at = strchr(argument, '@');
	gint64 now = time(NULL);

	if (!at)
		return load_day(context, runtime, now, python, error);

	gint64 end = day_has_shape(at + 1) ? day_end(at + 1) : 0;
	/* Where the user lives it may be tomorrow already. */
	if (end > now + 2 * G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND)
		return refuse(error, "that day is still to come; write %s for the latest",
			      runtime->name);
	if (end > 0)
		return load_day(context, runtime, end, python, error);
	if (g_file_test(at + 1, G_FILE_TEST_IS_DIR))
		return load_folder(runtime, at + 1, python, error);
	return refuse(error, "write a day as %s@YYYY-MM-DD, or name a folder after the @",
		      runtime->name);
}

Manifest *colab_load(const Context *context, const char *argument, const char *python,
		     GError **error)
{
	const struct runtime *first = find_in_folder(argument, runtimes);
	const struct runtime *second = first ? find_in_folder(argument, first + 1) : NULL;

	if (second)
		return refuse(error, "%s holds several runtimes; write %s@%s or %s@%s", argument,
			      first->name, argument, second->name, argument);
	if (first)
		return load_folder(first, argument, python, error);

	Manifest *manifest = load_named(context, argument, python, error);
	if (!manifest)
		g_prefix_error(error, "%s: ", argument);
	return manifest;
}
