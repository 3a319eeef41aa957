#include "index/settings.h"

#include "base/file.h"
#include "base/secrets.h"
#include "base/text_find.h"
#include "base/text_order.h"

void settings_free(Settings *settings)
{
	if (!settings)
		return;
	g_ptr_array_unref(settings->indexes);
	g_ptr_array_unref(settings->find_links);
	g_ptr_array_unref(settings->trusted_hosts);
	g_ptr_array_unref(settings->certificates);
	g_free(settings->client_certificate);
	g_free(settings->proxy);
	g_free(settings);
}

gboolean location_is_remote(const char *location)
{
	return strstr(location, "://") != NULL;
}

static const char *pip_option(const SettingsSources *sources, const char *name)
{
	const char *value = g_hash_table_lookup(sources->pip, name);

	return value && *value ? value : NULL;
}

static GStrv pip_words(const SettingsSources *sources, const char *name)
{
	const char *value = pip_option(sources, name);

	return g_regex_split_simple("\\s+", value ? value : "", 0, 0);
}

static gboolean pip_flag(const SettingsSources *sources, const char *name)
{
	const char *value = pip_option(sources, name);

	return value && g_regex_match_simple("^(1|y|yes|t|true|on)$", value, G_REGEX_CASELESS, 0);
}

char *location_normalise(const char *text)
{
	char *path = g_filename_from_uri(text, NULL, NULL);

	if (path)
		return path;
	if (location_is_remote(text))
		return g_strdup(text);

	g_autofree char *expanded = path_expand_home(text);
	return g_canonicalize_filename(expanded, NULL);
}

static void add_location(GPtrArray *locations, const char *text, gboolean skip_missing)
{
	if (!text || !*text)
		return;

	g_autofree char *location = location_normalise(text);
	gboolean missing =
		!location_is_remote(location) && !g_file_test(location, G_FILE_TEST_EXISTS);

	if (!(missing && skip_missing))
		texts_add_once(locations, location);
}

static gboolean uv_has(const SettingsSources *sources, const char *pattern)
{
	return g_regex_match_simple(pattern, sources->uv_details, 0, 0);
}

/* uv's record of the index at `url`, or "". */
static char *uv_record(const SettingsSources *sources, const char *url)
{
	g_auto(GStrv) records = g_strsplit(sources->uv_details, " Index {", -1);
	const char *user_end = strrchr(url, '@');
	g_autofree char *ending = g_strconcat(user_end ? user_end : url, "\"", NULL);

	for (size_t i = 1; records[0] && records[i]; i++) {
		if (strstr(records[i], ending))
			return g_strdup(records[i]);
	}
	return g_strdup("");
}

/* A named index has its credentials in UV_INDEX_name_USERNAME and UV_INDEX_name_PASSWORD. */
static char *with_credentials(const SettingsSources *sources, const char *url, const char *record)
{
	g_autofree char *name = text_first_group("IndexName\\(\\s*\"([^\"]+)\"", record);
	const char *separator = strstr(url, "://");

	if (!name || !separator)
		return g_strdup(url);

	g_autofree char *key = g_strcanon(g_ascii_strup(name, -1), G_CSET_A_2_Z G_CSET_DIGITS, '_');
	g_autofree char *user_key = g_strdup_printf("UV_INDEX_%s_USERNAME", key);
	g_autofree char *password_key = g_strdup_printf("UV_INDEX_%s_PASSWORD", key);
	const char *user = variable_value(sources->envp, user_key);
	const char *password = variable_value(sources->envp, password_key);

	if (!user && !password)
		return g_strdup(url);

	const char *host = separator + strlen("://");
	const char *user_end = memrchr(host, '@', strcspn(host, "/"));
	GString *full = g_string_new_len(url, host - url);

	g_string_append_uri_escaped(full, user ? user : "", NULL, FALSE);
	if (password)
		g_string_append_uri_escaped(g_string_append_c(full, ':'), password, NULL, FALSE);
	g_string_append_printf(full, "@%s", user_end ? user_end + 1 : host);
	return g_string_free(full, FALSE);
}

/* Takes uv's extra indexes and links, and gives its default index, or NULL. */
static char *take_uv_indexes(Settings *settings, const SettingsSources *sources)
{
	g_auto(GStrv) lines = g_strsplit(sources->uv_indexes, "\n", -1);
	char *main_index = NULL;

	for (size_t i = 0; lines[i]; i++) {
		const char *space = strchr(lines[i], ' ');

		if (!space || !g_str_has_prefix(lines[i], "--"))
			continue;

		g_autofree char *record = uv_record(sources, space + 1);
		g_autofree char *url = with_credentials(sources, space + 1, record);

		if (g_str_has_prefix(lines[i], "--find-links ") || strstr(record, "format: Flat"))
			add_location(settings->find_links, url, TRUE);
		else if (g_str_has_prefix(lines[i], "--extra-index-url "))
			add_location(settings->indexes, url, FALSE);
		else if (g_str_has_prefix(lines[i], "--index-url ") && !main_index)
			main_index = g_steal_pointer(&url);
	}
	return main_index;
}

static gboolean pip_index_wins(const SettingsSources *sources)
{
	if (variable_value(sources->envp, "UV_DEFAULT_INDEX") ||
	    variable_value(sources->envp, "UV_INDEX_URL"))
		return FALSE;
	if (variable_value(sources->envp, "PIP_INDEX_URL"))
		return TRUE;
	return pip_option(sources, "index-url") && !uv_has(sources, "\\sdefault: true");
}

static void take_indexes(Settings *settings, const SettingsSources *sources)
{
	g_autofree char *uv_index = take_uv_indexes(settings, sources);
	g_auto(GStrv) extras = pip_words(sources, "extra-index-url");
	g_auto(GStrv) links = pip_words(sources, "find-links");

	for (size_t i = 0; links[i]; i++)
		add_location(settings->find_links, links[i], TRUE);
	if (pip_flag(sources, "no-index") || uv_has(sources, "no_index: true")) {
		g_ptr_array_set_size(settings->indexes, 0);
		return;
	}
	for (size_t i = 0; extras[i]; i++)
		add_location(settings->indexes, extras[i], TRUE);
	add_location(settings->indexes,
		     pip_index_wins(sources) ? pip_option(sources, "index-url") : uv_index, FALSE);

	if (extras[0] || uv_has(sources, "index_strategy: UnsafeBestMatch"))
		settings->strategy = BEST_OF_ALL_INDEXES;
	else if (uv_has(sources, "index_strategy: UnsafeFirstMatch"))
		settings->strategy = "unsafe-first-match";
}

/* A package's nightlies lie on one index and its releases on another, so all are searched. */
static void take_extras(Settings *settings, const IndexOptions *options)
{
	guint position = 0;

	for (char **url = options->extra_index_urls; url && *url; url++) {
		g_autofree char *location = location_normalise(*url);

		if (**url && !g_ptr_array_find_with_equal_func(settings->indexes, location,
							       g_str_equal, NULL))
			g_ptr_array_insert(settings->indexes, (int)position++,
					   g_steal_pointer(&location));
		settings->strategy = BEST_OF_ALL_INDEXES;
	}
	for (char **link = options->find_links; link && *link; link++)
		add_location(settings->find_links, *link, FALSE);
}

static void take_trusted_hosts(Settings *settings, const SettingsSources *sources)
{
	g_auto(GStrv) hosts = pip_words(sources, "trusted-host");
	g_autofree char *list = text_first_group("(?s)allow_insecure_host: \\[(.*?)\\],\\s*\\w+:",
						 sources->uv_details);
	g_auto(GStrv) records = g_strsplit(list ? list : "", "Host {", -1);

	for (size_t i = 0; hosts[i]; i++)
		g_ptr_array_add(settings->trusted_hosts, g_strdup(hosts[i]));
	for (size_t i = 0; records[i]; i++) {
		g_autofree char *host = text_first_group("host: \"([^\"]+)\"", records[i]);
		g_autofree char *port = text_first_group("port: Some\\(\\s*(\\d+)", records[i]);

		if (host)
			g_ptr_array_add(settings->trusted_hosts, g_strjoin(":", host, port, NULL));
	}
	if (list && strstr(list, "Wildcard"))
		g_ptr_array_add(settings->trusted_hosts, g_strdup("*"));
	g_ptr_array_add(settings->trusted_hosts, NULL);
}

static void take_connection(Settings *settings, const SettingsSources *sources)
{
	const char *client = variable_value(sources->envp, "SSL_CLIENT_CERT");

	add_location(settings->certificates, variable_value(sources->envp, "SSL_CERT_FILE"), TRUE);
	add_location(settings->certificates, pip_option(sources, "cert"), TRUE);
	add_location(settings->certificates, variable_value(sources->envp, "REQUESTS_CA_BUNDLE"),
		     TRUE);
	add_location(settings->certificates, variable_value(sources->envp, "CURL_CA_BUNDLE"), TRUE);

	client = client ? client : pip_option(sources, "client-cert");
	settings->client_certificate = client ? location_normalise(client) : NULL;
	settings->proxy = g_strdup(pip_option(sources, "proxy"));
	settings->keyring = uv_has(sources, "keyring_provider: Subprocess") ||
			    g_strcmp0(pip_option(sources, "keyring-provider"), "subprocess") == 0;
	settings->system_certificates = uv_has(sources, "system_certs: true");
	take_trusted_hosts(settings, sources);
}

Settings *settings_new(const SettingsSources *sources)
{
	Settings *settings = g_new0(Settings, 1);

	settings->indexes = g_ptr_array_new_with_free_func(g_free);
	settings->find_links = g_ptr_array_new_with_free_func(g_free);
	settings->trusted_hosts = g_ptr_array_new_with_free_func(g_free);
	settings->certificates = g_ptr_array_new_with_free_func(g_free);
	settings->strategy = "first-index";
	if (sources->options->index_url)
		add_location(settings->indexes, sources->options->index_url, FALSE);
	else
		take_indexes(settings, sources);
	take_extras(settings, sources->options);
	take_connection(settings, sources);
	return settings;
}

char *settings_describe(const Settings *settings)
{
	const GPtrArray *lists[] = { settings->indexes, settings->find_links };
	g_autoptr(GString) text = g_string_new(NULL);

	for (size_t l = 0; l < G_N_ELEMENTS(lists); l++) {
		for (guint i = 0; i < lists[l]->len; i++) {
			g_string_append(text, text->len ? " or " : "");
			g_string_append(text, lists[l]->pdata[i]);
		}
	}
	return secrets_hide(text->len ? text->str : "no index");
}
