#include "workflow/environment/colab.h"

#include "base/error.h"
#include "base/file.h"
#include "formats/environments/environment_file.h"
#include "model/day.h"
#include "workflow/environment/colab_history.h"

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
	for (guint i = 0; i < part->packages->len; i++)
		manifest_put(manifest, package_ref(part->packages->pdata[i]));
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
		manifest_note(manifest, "the GPU runtime then shared %s with the CPU runtime",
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

static Manifest *load_day(const Context *context, const struct runtime *runtime, gint64 end,
			  const char *python, GError **error)
{
	g_auto(GStrv) names = all_names();
	gboolean stale;
	g_autoptr(PastFiles) files =
		colab_history_read(context, end, (const char *const *)names, &stale, error);

	if (!files)
		return NULL;

	g_autofree char *place = g_strdup_printf("%.10s:", files->id);
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(MAX(files->time, 0));
	g_autofree char *day = g_date_time_format(time, "%F");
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
