#include "tools/uv.h"

#include "base/file.h"
#include "base/lock.h"
#include "base/process/process.h"
#include "base/temp_folder.h"
#include "index/pip_config.h"
#include "tools/uv_progress.h"

#include <unistd.h>

/* Below our cache. It exists from the start of a `uv cache clean` until one has succeeded. */
#define CLEANING "uv-cache.cleaning"

/* Mostly for builds from source: uv gives up on a stalled download by itself. */
enum {
	TIME_LIMIT_SECONDS = 30 * 60
};

/*
 * Those of uv's variables that change how it works, and not what it chooses. Symbolic links are
 * refused, because a seal would not see an edit through one, and cleaning would break them.
 */
#define HARMLESS                                                                       \
	"^UV_(HTTP_|REQUEST_TIMEOUT|CONCURRENT_|CREDENTIALS_DIR|OFFLINE|LOCK_TIMEOUT|" \
	"LINK_MODE=(?!symlink)|PYTHON_INSTALL_MIRROR|PYTHON_DOWNLOADS|STACK_SIZE)"
/* And those that say where packages come from. */
#define ABOUT_INDEXES                                                                         \
	"^UV_(INDEX|DEFAULT_INDEX|EXTRA_INDEX_URL|FIND_LINKS|INSECURE_HOST|KEYRING_PROVIDER|" \
	"NATIVE_TLS|SYSTEM_CERTS|CONFIG_FILE|NO_CONFIG|NO_SYSTEM_CONFIG)"
#define STEERING "^(UV_|RUST_LOG=|VIRTUAL_ENV=|CONDA_PREFIX=|PYTHON(PATH|HOME|WARNINGS)=)"

static void set(GStrv *environment, const char *name, const char *value)
{
	if (value && *value)
		*environment = g_environ_setenv(*environment, name, value, TRUE);
}

static GStrv make_environment(const Context *context, const char *kept)
{
	g_auto(GStrv) ours = g_get_environ();
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(GRegex) steering = g_regex_new(STEERING, G_REGEX_RAW, 0, NULL);

	for (size_t i = 0; ours[i]; i++) {
		if (!g_regex_match(steering, ours[i], 0, NULL) ||
		    g_regex_match_simple(kept, ours[i], G_REGEX_RAW, 0))
			g_strv_builder_add(builder, ours[i]);
	}

	GStrv environment = g_strv_builder_end(builder);
	g_autofree char *cache = g_build_filename(context->cache_dir, UV_CACHE, NULL);

	set(&environment, "UV_CACHE_DIR", cache);
	set(&environment, "UV_NO_PROGRESS", "1");
	set(&environment, "UV_NO_WRAP", "1");
	set(&environment, "NO_COLOR", "1");
	set(&environment, "GIT_TERMINAL_PROMPT", "0");
	return environment;
}

Uv *uv_new(const Context *context, GError **error)
{
	char *program = uv_locate(context, error);

	if (!program)
		return NULL;

	Uv *uv = g_new0(Uv, 1);
	uv->context = context;
	uv->program = program;
	uv->environment = make_environment(context, HARMLESS);
	set(&uv->environment, "UV_NO_CONFIG", "1");
	return uv;
}

void uv_free(Uv *uv)
{
	if (!uv)
		return;
	g_free(uv->program);
	g_strfreev(uv->environment);
	g_free(uv);
}

static ProcessResult *run_unlocked(const Uv *uv, const char *const *arguments, ProcessSpec spec,
				   GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_add_many(builder, uv->program, "--color", "never", NULL);
	g_strv_builder_addv(builder, (const char **)arguments);
	if (uv->no_index &&
	    (g_str_equal(arguments[0], "pip") || g_str_equal(arguments[0], "build")))
		g_strv_builder_add(builder, "--no-index");

	g_auto(GStrv) argv = g_strv_builder_end(builder);
	g_autoptr(UvProgress) progress = uv_progress_new(uv->context);

	spec.argv = (const char *const *)argv;
	spec.timeout = TIME_LIMIT_SECONDS;
	spec.listen = uv_progress_listen;
	spec.listener = progress;
	return process_run(uv->context, &spec, error);
}

/* Takes the result, which is NULL after an error, and gives its standard output. */
static char *take_output(const Uv *uv, ProcessResult *ended, GError **error)
{
	g_autoptr(ProcessResult) result = ended;

	if (!result)
		return NULL;
	if (result->exit_status == 0)
		return g_strdup(result->out);
	if (context_check(uv->context, error))
		uv_explain(result->err, result->timed_out, error);
	return NULL;
}

static gboolean run_cache_command(const Uv *uv, const char *verb, const char *package,
				  GError **error)
{
	const char *arguments[] = { "cache", verb, package, NULL };
	const ProcessSpec spec = { .envp = (const char *const *)uv->environment, .directory = "/" };
	g_autofree char *output = take_output(uv, run_unlocked(uv, arguments, spec, error), error);

	return output != NULL;
}

/*
 * A cleaning that was cut short may have left half a package, which uv would install. Its file
 * names the package, or is empty if the whole cache was to go.
 */
static gboolean finish_cleaning(const Uv *uv, const char *cleaning, GError **error)
{
	if (!g_file_test(cleaning, G_FILE_TEST_EXISTS))
		return TRUE;

	g_autofree char *package = file_read_text(cleaning, NULL);

	return run_cache_command(uv, "clean", package && *package ? package : NULL, error) &&
	       file_remove_tree(cleaning, error);
}

gboolean uv_cache_clean(const Uv *uv, const char *package, GError **error)
{
	g_autofree char *cleaning = g_build_filename(uv->context->cache_dir, CLEANING, NULL);

	return finish_cleaning(uv, cleaning, error) &&
	       file_write(cleaning, package ? package : "", -1, error) &&
	       run_cache_command(uv, "clean", package, error) && file_remove_tree(cleaning, error);
}

gboolean uv_cache_prune(const Uv *uv, GError **error)
{
	return run_cache_command(uv, "prune", NULL, error);
}

/* Waits for a cleaning to end, or finishes one that was cut short. Gives a descriptor, or -1. */
static int share_cache(const Uv *uv, GError **error)
{
	g_autofree char *path = g_build_filename(uv->context->cache_dir, UV_CACHE_LOCK, NULL);
	g_autofree char *cleaning = g_build_filename(uv->context->cache_dir, CLEANING, NULL);
	GError *failure = NULL;
	guint pauses = 0;

	while (!failure) {
		int lock = lock_existing(path, LOCK_SH);

		if (lock >= 0 && !g_file_test(cleaning, G_FILE_TEST_EXISTS))
			return lock;
		if (lock >= 0)
			close(lock);

		/* On the first use, this also makes the lock's file. */
		lock = lock_try(path, &failure);
		if (lock >= 0) {
			finish_cleaning(uv, cleaning, &failure);
			close(lock);
		}
		if (!failure)
			lock_pause(uv->context, path, &pauses, &failure);
	}
	g_propagate_error(error, failure);
	return -1;
}

ProcessResult *uv_run_process(const Uv *uv, const char *const *arguments, ProcessSpec spec,
			      GError **error)
{
	g_auto(Descriptor) lock = share_cache(uv, error);

	return lock < 0 ? NULL : run_unlocked(uv, arguments, spec, error);
}

static char *run(const Uv *uv, const char *const *arguments, ProcessSpec spec, GError **error)
{
	return take_output(uv, uv_run_process(uv, arguments, spec, error), error);
}

gboolean uv_run(const Uv *uv, const char *const *arguments, const char *input, GError **error)
{
	const ProcessSpec spec = { .envp = (const char *const *)uv->environment,
				   .directory = "/",
				   .input = input };
	g_autofree char *output = run(uv, arguments, spec, error);

	return output != NULL;
}

char *uv_cut_off(gint64 when)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(when + 1);

	return g_date_time_format_iso8601(time);
}

/* As URLs, since a path may have the separator in it. */
static char *join_locations(const GPtrArray *locations, guint from, guint to, const char *separator)
{
	GString *joined = g_string_new(NULL);

	for (guint i = from; i < to; i++) {
		const char *location = locations->pdata[i];
		g_autoptr(GString) url = g_string_new(location);

		if (!location_is_remote(location))
			g_string_append_uri_escaped(g_string_assign(url, "file://"), location, "/",
						    FALSE);
		g_string_replace(url, ",", "%2C", 0);
		g_string_append_printf(joined, "%s%s", i > from ? separator : "", url->str);
	}
	return g_string_free(joined, FALSE);
}

/* Puts the places before those that the variable names already. */
static void prepend_places(GStrv *environment, const char *name, char **places,
			   const char *separator)
{
	g_autoptr(GPtrArray) locations = g_ptr_array_new_with_free_func(g_free);

	for (; places && *places; places++)
		g_ptr_array_add(locations, location_normalise(*places));
	if (locations->len == 0)
		return;

	g_autofree char *ours = join_locations(locations, 0, locations->len, separator);
	g_autofree char *all =
		g_strjoin(separator, ours, g_environ_getenv(*environment, name), NULL);

	set(environment, name, all);
}

gboolean uv_lock_project(const Uv *uv, const char *folder, const IndexOptions *index,
			 GError **error)
{
	g_auto(GStrv) environment =
		make_environment(uv->context, "^UV_(?!FROZEN=|LOCKED=|PROJECT=|WORKING_DIR)");
	const char *arguments[] = { "lock", NULL };

	set(&environment, "UV_DEFAULT_INDEX", index->index_url);
	prepend_places(&environment, "UV_INDEX", index->extra_index_urls, " ");
	prepend_places(&environment, "UV_FIND_LINKS", index->find_links, ",");
	set(&environment, "UV_INDEX_STRATEGY",
	    index->extra_index_urls ? BEST_OF_ALL_INDEXES : NULL);

	const ProcessSpec spec = { .envp = (const char *const *)environment, .directory = folder };
	g_autofree char *output = run(uv, arguments, spec, error);

	return output != NULL;
}

/* Compiles nothing, under the user's own configuration. */
static char *probe(const Uv *uv, const char *python, const char *flag, GError **error)
{
	g_autoptr(TempFolder) scratch = temp_folder_new(error);

	if (!scratch)
		return NULL;

	/* A project may name an output file of its own, which must not be overwritten. */
	g_autofree char *output = g_build_filename(scratch, "nothing.txt", NULL);
	g_auto(GStrv) environment = make_environment(uv->context, HARMLESS "|" ABOUT_INDEXES);
	const char *arguments[] = { "pip",
				    "compile",
				    "-",
				    "--python",
				    python,
				    "--output-file",
				    output,
				    "--no-header",
				    "--offline",
				    "--emit-index-url",
				    "--emit-find-links",
				    flag,
				    NULL };

	return run(uv, arguments, (ProcessSpec){ .envp = (const char *const *)environment }, error);
}

Settings *uv_read_settings(const Uv *uv, const char *python, const IndexOptions *index,
			   GError **error)
{
	g_autofree char *indexes = index->index_url ? g_strdup("") : probe(uv, python, NULL, error);

	if (!indexes) {
		g_prefix_error(error, "cannot read uv's settings: ");
		return NULL;
	}

	g_auto(GStrv) environment = g_get_environ();
	g_autoptr(GHashTable) pip = pip_config_load((const char *const *)environment);
	g_autofree char *details = probe(uv, python, "--show-settings", NULL);
	const SettingsSources sources = {
		.options = index,
		.envp = (const char *const *)environment,
		.pip = pip,
		.uv_indexes = indexes,
		.uv_details = details ? details : "",
	};

	return context_check(uv->context, error) ? settings_new(&sources) : NULL;
}

void uv_use_settings(Uv *uv, const Settings *settings, const char *certificates)
{
	const GPtrArray *links = settings->find_links;
	guint count = settings->indexes->len;
	guint extras = count ? count - 1 : 0;
	g_autofree char *extra = join_locations(settings->indexes, 0, extras, " ");
	g_autofree char *main_index = join_locations(settings->indexes, extras, count, " ");
	g_autofree char *find_links = join_locations(links, 0, links->len, ",");
	g_autofree char *trusted = g_strjoinv(" ", (char **)settings->trusted_hosts->pdata);

	uv->no_index = count == 0;
	set(&uv->environment, "UV_INDEX", extra);
	set(&uv->environment, "UV_DEFAULT_INDEX", main_index);
	set(&uv->environment, "UV_FIND_LINKS", find_links);
	set(&uv->environment, "UV_INDEX_STRATEGY", settings->strategy);
	set(&uv->environment, "UV_INSECURE_HOST", trusted);
	set(&uv->environment, "UV_KEYRING_PROVIDER", settings->keyring ? "subprocess" : NULL);
	set(&uv->environment, "UV_SYSTEM_CERTS", settings->system_certificates ? "1" : NULL);
	set(&uv->environment, "SSL_CERT_FILE", certificates);
	set(&uv->environment, "SSL_CLIENT_CERT", settings->client_certificate);
	set(&uv->environment, "HTTP_PROXY", settings->proxy);
	set(&uv->environment, "HTTPS_PROXY", settings->proxy);
}
