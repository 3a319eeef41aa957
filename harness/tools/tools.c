#include "tools/tools.h"

#include "base/file.h"
#include "base/temp_folder.h"
#include "base/text_find.h"

struct Tools {
	const Context *context;
	IndexOptions options;
	Channels *channels;

	GMutex learning;      /* guards these two */
	GHashTable *declared; /* by Python */
	GHashTable *archives; /* SourceArchive */

	/* Set by tools_start(), and then left alone. */
	GMutex starting;
	Uv *uv;
	Interpreters *interpreters;
	Settings *settings;
	TempFolder *scratch;
	char *certificates;
	Checkouts *checkouts;
	Index *index;
};

void source_archive_clear(SourceArchive *archive)
{
	g_free(archive->path);
	g_free(archive->sha256);
}

static void source_archive_free(void *archive)
{
	source_archive_clear(archive);
	g_free(archive);
}

Tools *tools_new(const Context *context, const IndexOptions *options)
{
	Tools *tools = g_new0(Tools, 1);

	tools->context = context;
	tools->options = index_options_copy(options);
	tools->channels = channels_new(context);
	tools->declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	tools->archives =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, source_archive_free);
	g_mutex_init(&tools->learning);
	g_mutex_init(&tools->starting);
	return tools;
}

static void stop(Tools *tools)
{
	g_clear_pointer(&tools->index, index_free);
	g_clear_pointer(&tools->checkouts, checkouts_free);
	g_clear_pointer(&tools->certificates, g_free);
	g_clear_pointer(&tools->scratch, temp_folder_free);
	g_clear_pointer(&tools->settings, settings_free);
	g_clear_pointer(&tools->interpreters, interpreters_free);
	g_clear_pointer(&tools->uv, uv_free);
}

void tools_free(Tools *tools)
{
	if (!tools)
		return;
	stop(tools);
	g_mutex_clear(&tools->starting);
	g_mutex_clear(&tools->learning);
	g_hash_table_unref(tools->declared);
	g_hash_table_unref(tools->archives);
	channels_free(tools->channels);
	index_options_clear(&tools->options);
	g_free(tools);
}

/* uv and libcurl each take one bundle, and the user may have named several. */
static gboolean gather_certificates(Tools *tools, GError **error)
{
	const GPtrArray *paths = tools->settings->certificates;
	g_autoptr(GString) bundle = g_string_new(NULL);

	if (paths->len <= 1) {
		tools->certificates = paths->len ? g_strdup(paths->pdata[0]) : NULL;
		return TRUE;
	}
	for (guint i = 0; i < paths->len; i++) {
		g_autofree char *text = file_read_text(paths->pdata[i], error);

		if (!text)
			return FALSE;
		g_string_append_printf(bundle, "%s\n", text);
	}
	tools->scratch = temp_folder_new(error);
	if (!tools->scratch)
		return FALSE;
	tools->certificates = g_build_filename(tools->scratch, "bundle.pem", NULL);
	return file_write(tools->certificates, bundle->str, -1, error);
}

static gboolean check_links(char **links, GError **error)
{
	for (; links && *links; links++) {
		g_autofree char *location = location_normalise(*links);

		if (!location_is_remote(location) && !g_file_test(location, G_FILE_TEST_EXISTS))
			return error_refuse(
				error,
				"there is no %s to find links in; name a folder of wheels, "
				"an HTML file, or a URL with its https://",
				location);
	}
	return TRUE;
}

/* Those of pip's and uv's settings have not been checked yet. */
static gboolean check_places(const GPtrArray *places, GError **error)
{
	for (guint i = 0; i < places->len; i++) {
		if (!index_options_check_place(places->pdata[i], error))
			return FALSE;
	}
	return TRUE;
}

static gboolean start(Tools *tools, GError **error)
{
	if (!check_links(tools->options.find_links, error))
		return FALSE;
	tools->uv = uv_new(tools->context, error);
	if (!tools->uv)
		return FALSE;
	tools->interpreters = interpreters_new(tools->uv);

	const Interpreter *python = interpreters_default(tools->interpreters, error);
	if (!python)
		return FALSE;

	Settings *settings = uv_read_settings(tools->uv, python->path, &tools->options, error);
	tools->settings = settings;
	if (!settings || !check_places(settings->indexes, error) ||
	    !check_places(settings->find_links, error) || !gather_certificates(tools, error))
		return FALSE;

	const HttpOptions options = {
		.certificates = tools->certificates,
		.client_certificate = settings->client_certificate,
		.proxy = settings->proxy,
		.trusted_hosts = (const char *const *)settings->trusted_hosts->pdata,
	};
	uv_use_settings(tools->uv, settings, tools->certificates);
	tools->checkouts = checkouts_new(tools->uv, tools->interpreters);
	tools->index = index_new(tools->context, settings, &options);
	return TRUE;
}

gboolean tools_start(Tools *tools, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tools->starting);

	if (tools->index || start(tools, error))
		return TRUE;
	stop(tools);
	return FALSE;
}

const Context *tools_context(const Tools *tools)
{
	return tools->context;
}

Channels *tools_channels(const Tools *tools)
{
	return tools->channels;
}

const Uv *tools_uv(const Tools *tools)
{
	return tools->uv;
}

Interpreters *tools_interpreters(const Tools *tools)
{
	return tools->interpreters;
}

Index *tools_index(const Tools *tools)
{
	return tools->index;
}

Checkouts *tools_checkouts(const Tools *tools)
{
	return tools->checkouts;
}

char *tools_probe_index(Tools *tools, GError **error)
{
	if (!tools_start(tools, error) || !index_listing(tools->index, "pip", error))
		return NULL;
	return settings_describe(tools->settings);
}

char *tools_index_identity(Tools *tools, GError **error)
{
	if (!tools_start(tools, error))
		return NULL;

	g_autofree char *indexes = settings_describe(tools->settings);

	/* An address means the same with and without a slash at its end. */
	return text_replace("/+(?= |$)", indexes, "");
}

char *tools_declared(Tools *tools, const char *python)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tools->learning);
	const char *entries = g_hash_table_lookup(tools->declared, python);

	return g_strdup(entries ? entries : "");
}

void tools_declare(Tools *tools, const char *python, const char *entry)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tools->learning);
	char *entries = g_strconcat(entry, g_hash_table_lookup(tools->declared, python), NULL);

	g_hash_table_insert(tools->declared, g_strdup(python), entries);
}

gboolean tools_recall_archive(Tools *tools, const char *key, SourceArchive *archive)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tools->learning);
	const SourceArchive *noted = g_hash_table_lookup(tools->archives, key);

	/* A sweep of the cache may have removed it. */
	if (!noted || !g_file_test(noted->path, G_FILE_TEST_EXISTS))
		return FALSE;
	*archive = (SourceArchive){ g_strdup(noted->path), g_strdup(noted->sha256) };
	return TRUE;
}

void tools_note_archive(Tools *tools, const char *key, const SourceArchive *archive)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tools->learning);
	const SourceArchive copy = { g_strdup(archive->path), g_strdup(archive->sha256) };

	g_hash_table_insert(tools->archives, g_strdup(key), g_memdup2(&copy, sizeof(copy)));
}
