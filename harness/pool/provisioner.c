#include "pool/provisioner.h"

#include "base/error.h"
#include "base/file.h"
#include "base/temp_folder.h"
#include "model/manifest_pins.h"
#include "model/requirement.h"
#include "model/version.h"

Provisioner *provisioner_new(const Context *context, const char *index_url)
{
	Provisioner *provisioner = g_new0(Provisioner, 1);

	provisioner->context = context;
	provisioner->index_url = g_strdup(index_url);
	provisioner->channels = channels_new(context);
	g_mutex_init(&provisioner->starting);
	g_mutex_init(&provisioner->mutex);
	provisioner->described = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						       (GDestroyNotify)package_unref);
	provisioner->uninstallable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	provisioner->extras = g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free);
	return provisioner;
}

static void stop(Provisioner *provisioner)
{
	g_clear_pointer(&provisioner->index, index_free);
	g_clear_pointer(&provisioner->certificates, g_free);
	g_clear_pointer(&provisioner->scratch, temp_folder_free);
	g_clear_pointer(&provisioner->settings, settings_free);
	g_clear_pointer(&provisioner->interpreters, interpreters_free);
	g_clear_pointer(&provisioner->uv, uv_free);
}

void provisioner_free(Provisioner *provisioner)
{
	if (!provisioner)
		return;
	stop(provisioner);
	g_mutex_clear(&provisioner->starting);
	g_mutex_clear(&provisioner->mutex);
	g_hash_table_unref(provisioner->described);
	g_hash_table_unref(provisioner->uninstallable);
	channels_free(provisioner->channels);
	g_free(provisioner->index_url);
	g_ptr_array_unref(provisioner->extras);
	g_free(provisioner);
}

/* uv and libcurl each take one bundle, and the user may have named several. */
static gboolean gather_certificates(Provisioner *provisioner, GError **error)
{
	const GPtrArray *paths = provisioner->settings->certificates;
	g_autoptr(GString) bundle = g_string_new(NULL);

	if (paths->len <= 1) {
		provisioner->certificates = paths->len ? g_strdup(paths->pdata[0]) : NULL;
		return TRUE;
	}
	for (guint i = 0; i < paths->len; i++) {
		g_autofree char *text = file_read_text(paths->pdata[i], error);

		if (!text)
			return FALSE;
		g_string_append_printf(bundle, "%s\n", text);
	}
	provisioner->scratch = temp_folder_new(error);
	if (!provisioner->scratch)
		return FALSE;
	provisioner->certificates = g_build_filename(provisioner->scratch, "bundle.pem", NULL);
	return file_write(provisioner->certificates, bundle->str, -1, error);
}

HttpOptions provisioner_http_options(const Provisioner *provisioner)
{
	const Settings *settings = provisioner->settings;

	return (HttpOptions){
		.certificates = provisioner->certificates,
		.client_certificate = settings->client_certificate,
		.proxy = settings->proxy,
		.trusted_hosts = (const char *const *)settings->trusted_hosts->pdata,
	};
}

static gboolean start(Provisioner *provisioner, GError **error)
{
	provisioner->uv = uv_new(provisioner->context, error);
	if (!provisioner->uv)
		return FALSE;
	provisioner->interpreters = interpreters_new(provisioner->uv);

	const Interpreter *python = interpreters_default(provisioner->interpreters, error);
	if (!python)
		return FALSE;

	Settings *settings =
		uv_read_settings(provisioner->uv, python->path, provisioner->index_url, error);
	provisioner->settings = settings;
	if (!settings || !gather_certificates(provisioner, error))
		return FALSE;

	const HttpOptions options = provisioner_http_options(provisioner);
	uv_use_settings(provisioner->uv, settings, provisioner->certificates);
	provisioner->index = index_new(provisioner->context, settings, &options);
	return TRUE;
}

gboolean provisioner_start(Provisioner *provisioner, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&provisioner->starting);

	if (provisioner->index || start(provisioner, error))
		return TRUE;
	stop(provisioner);
	return FALSE;
}

char *provision_probe_index(Provisioner *provisioner, GError **error)
{
	if (!provisioner_start(provisioner, error) ||
	    !index_listing(provisioner->index, "pip", error))
		return NULL;
	return settings_describe(provisioner->settings);
}

gboolean provisioner_look_up(Provisioner *provisioner, const GPtrArray *packages, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (guint i = 0; i < packages->len; i++) {
		const Package *package = packages->pdata[i];

		if (package->kind == KIND_PYPI && !package->source)
			g_ptr_array_add(names, package->name);
	}
	return index_prefetch(provisioner->index, names, error);
}

const ListedRelease *provisioner_release(Provisioner *provisioner, const Package *pin)
{
	const Listing *listing = index_known_listing(provisioner->index, pin->name);

	return listing && !pin->source ? listing_find(listing, pin->version) : NULL;
}

char *provisioner_pin_key(const Package *pin, const char *python)
{
	g_autofree char *text = package_pin(pin);

	return g_strconcat(python, " ", text, NULL);
}

char *provisioner_recall_failure(Provisioner *provisioner, const Package *pin, const char *python)
{
	g_autofree char *key = provisioner_pin_key(pin, python);
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&provisioner->mutex);

	return g_strdup(g_hash_table_lookup(provisioner->uninstallable, key));
}

void provisioner_remember_failure(Provisioner *provisioner, const Package *pin, const char *python,
				  const char *reason)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&provisioner->mutex);

	g_hash_table_insert(provisioner->uninstallable, provisioner_pin_key(pin, python),
			    g_strdup(reason));
}

gboolean provisioner_newest_upload(Provisioner *provisioner, const Manifest *manifest, gint64 *when,
				   GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);

	*when = 0;
	if (!provisioner_look_up(provisioner, pins, error))
		return FALSE;
	for (guint i = 0; i < pins->len; i++) {
		const ListedRelease *release = provisioner_release(provisioner, pins->pdata[i]);

		if (release)
			*when = MAX(*when, release->uploaded);
	}
	return TRUE;
}

gboolean provision_newest_upload(Provisioner *provisioner, const Manifest *manifest, gint64 *when,
				 GError **error)
{
	if (manifest_is_conda(manifest)) {
		g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
				    "a conda environment cannot be solved as of an earlier date; "
				    "name both environments");
		return FALSE;
	}
	if (!provisioner_start(provisioner, error) ||
	    !provisioner_newest_upload(provisioner, manifest, when, error))
		return FALSE;
	if (*when)
		return TRUE;

	g_autofree char *indexes = settings_describe(provisioner->settings);
	g_set_error(
		error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
		"%s gives no upload time for any of these pins, so they have no date; name both "
		"environments, or use an index that gives times",
		indexes);
	return FALSE;
}

static void add_minors(Provisioner *provisioner, GPtrArray *releases)
{
	for (int minor = OLDEST_MINOR;; minor++) {
		g_autofree char *version = g_strdup_printf("3.%d", minor);

		if (minor > NEWEST_MINOR && !interpreters_find(provisioner->interpreters, version))
			return;
		g_ptr_array_add(releases, release_new(version, 0, FALSE));
	}
}

GPtrArray *provision_list_releases(Provisioner *provisioner, PackageKind kind, const char *name,
				   GError **error)
{
	g_autoptr(GPtrArray) releases =
		g_ptr_array_new_with_free_func((GDestroyNotify)release_free);

	if (!provisioner_start(provisioner, error))
		return NULL;
	if (kind == KIND_PYTHON)
		add_minors(provisioner, releases);
	if (kind != KIND_PYPI)
		return g_steal_pointer(&releases);

	g_autofree char *normalised = name_normalise(name);
	const Listing *listing = index_listing(provisioner->index, normalised, error);
	if (!listing)
		return NULL;
	for (guint i = 0; i < listing->releases->len; i++) {
		const ListedRelease *each = listing->releases->pdata[i];

		g_ptr_array_add(releases, release_new(each->version, each->uploaded, each->yanked));
	}
	return g_steal_pointer(&releases);
}
