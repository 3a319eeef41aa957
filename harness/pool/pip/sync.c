/* Changes a venv in place, so that it ends up as a fresh one would. */
#include "pool/pip/venv.h"

#include "base/error.h"
#include "base/file.h"
#include "base/temp_folder.h"
#include "model/manifest_pins.h"
#include "pool/installed.h"
#include "resolve/pip/pin.h"

/* For each path, the one package that wrote or removed it, or SEVERAL. */
typedef GHashTable Disturbed;
#define SEVERAL ""

static void disturb(Disturbed *disturbed, const Installed *installed)
{
	g_autoptr(GList) paths = g_hash_table_get_keys(installed->files);

	for (const GList *path = paths; path; path = path->next) {
		const char *earlier = g_hash_table_lookup(disturbed, path->data);
		gboolean alone = !earlier || strcmp(earlier, installed->name) == 0;

		g_hash_table_insert(disturbed, path->data, alone ? installed->name : SEVERAL);
	}
}

/*
 * uv refuses a wheel whose requirements are malformed, although pip took it. Declaring that the
 * wheels which we built require nothing keeps uv from reading them. Sets `scratch` if it has to.
 */
static gboolean spare_metadata(const GPtrArray *pins, TempFolder **scratch, GStrvBuilder *arguments,
			       GError **error)
{
	g_autoptr(GString) settings = g_string_new(NULL);

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (pin->source && package_may_be_built(pin))
			pin_declare_metadata(settings, pin, "");
	}
	if (settings->len == 0)
		return TRUE;
	*scratch = temp_folder_new(error);
	if (!*scratch)
		return FALSE;

	g_autofree char *path = g_build_filename(*scratch, "uv.toml", NULL);
	g_strv_builder_add_many(arguments, "--config-file", path, NULL);
	return file_write(path, settings->str, -1, error);
}

/* Runs `uv pip VERB` on these pins, and installs those of `afresh` even if they seem there. */
static gboolean run_installer(const Venv *venv, const char *verb, const GPtrArray *pins,
			      const GPtrArray *afresh, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *input = pins_requirements(venv->index, pins);
	g_autoptr(TempFolder) scratch = NULL;

	g_strv_builder_add_many(builder, "pip", verb, "--python", venv->python, NULL);
	if (!spare_metadata(pins, &scratch, builder, error))
		return FALSE;
	if (strcmp(verb, "sync") == 0)
		g_strv_builder_add_many(builder, "--allow-empty-requirements", "-", NULL);
	else
		g_strv_builder_add_many(builder, "--no-deps", "--requirements", "-", NULL);
	if (venv->copies_files)
		g_strv_builder_add_many(builder, "--link-mode", "copy", NULL);
	pins_limit_own_builds(venv->index, pins, venv->interpreter->version, builder);
	for (guint i = 0; afresh && i < afresh->len; i++)
		g_strv_builder_add_many(builder, "--reinstall-package",
					((const Package *)afresh->pdata[i])->name, NULL);

	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	return uv_run(venv->uv, (const char *const *)arguments, input, error);
}

/* uv is content with 1.0+cpu, or a copy from a URL, where the index's 1.0 is wanted. */
static GPtrArray *list_lookalikes(const Venv *venv, const GPtrArray *incoming)
{
	GPtrArray *lookalikes = g_ptr_array_new();

	for (guint i = 0; i < incoming->len; i++) {
		const Package *pin = incoming->pdata[i];
		const Package *present = manifest_distribution(venv->contents, pin->name);

		if (present && (present->source || strchr(present->version, '+')))
			g_ptr_array_add(lookalikes, incoming->pdata[i]);
	}
	return lookalikes;
}

static gboolean loses_a_package(const Venv *venv, const Manifest *manifest)
{
	for (guint i = 0; i < venv->contents->packages->len; i++) {
		const Package *present = venv->contents->packages->pdata[i];

		if (!manifest_distribution(manifest, present->name))
			return TRUE;
	}
	return FALSE;
}

/* Without asking the index, which is nearly always enough. */
static gboolean install_quickly(const Venv *venv, const Manifest *manifest,
				const GPtrArray *incoming, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);
	g_autoptr(GPtrArray) lookalikes = list_lookalikes(venv, incoming);

	/* Naming only what is new spares uv from weighing all the rest. */
	gboolean only_adds = incoming->len > 0 && !loses_a_package(venv, manifest);
	return run_installer(venv, only_adds ? "install" : "sync", only_adds ? incoming : pins,
			     lookalikes, error) &&
	       venv_verify(venv, manifest, error);
}

/* Listings cannot help with a download, a build or an installation that failed. */
static gboolean listings_may_help(const GError *failure)
{
	return g_error_matches(failure, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE) &&
	       !g_str_has_prefix(failure->message, "Failed to");
}

/* The listings tell which pins may be built and which have local variants. */
static gboolean install_by_listings(const Venv *venv, const Manifest *manifest,
				    const GPtrArray *incoming, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);

	return pins_check(venv->index, incoming, venv->interpreter->version, error) &&
	       run_installer(venv, "sync", pins, incoming, error) &&
	       venv_verify(venv, manifest, error);
}

/*
 * If uv installed 1.0+cpu in place of 1.0, removing it also removes the files that it shares with
 * other packages.
 */
static void mark_mistaken(const GPtrArray *list, const GPtrArray *incoming, Disturbed *disturbed)
{
	for (guint i = 0; i < incoming->len; i++) {
		const Package *pin = incoming->pdata[i];
		Installed *installed = installed_find(list, pin->name);

		if (!installed)
			continue;
		installed_read_files(installed);
		disturb(disturbed, installed);
	}
}

static gboolean is_owned_later(const GPtrArray *list, guint position, const char *path)
{
	for (guint i = position + 1; i < list->len; i++) {
		if (g_hash_table_contains(((const Installed *)list->pdata[i])->files, path))
			return TRUE;
	}
	return FALSE;
}

static gboolean is_damaged(const GPtrArray *list, guint position, Disturbed *disturbed)
{
	const Installed *installed = list->pdata[position];
	g_autoptr(GList) paths = g_hash_table_get_keys(installed->files);

	for (const GList *path = paths; path; path = path->next) {
		const char *writer = g_hash_table_lookup(disturbed, path->data);

		if (writer && strcmp(writer, installed->name) != 0 &&
		    !is_owned_later(list, position, path->data) &&
		    !installed_file_is_intact(installed, path->data))
			return TRUE;
	}
	return FALSE;
}

static gboolean uninstall(const Venv *venv, const char *name, GError **error)
{
	const char *arguments[] = { "pip", "uninstall", "--python", venv->python, name, NULL };

	return uv_run(venv->uv, arguments, NULL, error);
}

/* uv's own --reinstall also refreshes, which from some mirrors is a second download. */
static gboolean reinstall(const Venv *venv, const Package *pin, GError **error)
{
	g_autoptr(GPtrArray) alone = g_ptr_array_new();

	g_ptr_array_add(alone, (void *)pin);
	return index_look_up(venv->index, alone, error) && uninstall(venv, pin->name, error) &&
	       run_installer(venv, "install", alone, NULL, error);
}

/*
 * A file that several wheels own belongs to the last by name. Reinstalling one can only harm
 * those after it, so one pass mends all.
 */
static gboolean mend_shared_files(const Venv *venv, const Manifest *manifest,
				  const GPtrArray *after, Disturbed *disturbed, GError **error)
{
	for (guint i = 0; i < after->len; i++)
		installed_read_files(after->pdata[i]);
	for (guint i = 0; i < after->len; i++) {
		const Installed *installed = after->pdata[i];

		if (!is_damaged(after, i, disturbed))
			continue;

		const Package *pin = manifest_distribution(manifest, installed->name);
		if (!reinstall(venv, pin, error) || !installed_forget_bytecode(installed, error))
			return FALSE;
		disturb(disturbed, installed);
	}
	return TRUE;
}

/*
 * For each package of `list` whose pin in `own` is not in `other`: notes its files as disturbed,
 * and removes its bytecode.
 */
static gboolean mark_changed(const GPtrArray *list, const Manifest *own, const Manifest *other,
			     Disturbed *disturbed, GError **error)
{
	for (guint i = 0; i < list->len; i++) {
		Installed *installed = list->pdata[i];

		if (manifest_has_pin(other, manifest_distribution(own, installed->name)))
			continue;
		installed_read_files(installed);
		disturb(disturbed, installed);
		if (!installed_forget_bytecode(installed, error))
			return FALSE;
	}
	return TRUE;
}

static void report(const Context *context, const GPtrArray *incoming)
{
	const Package *first = incoming->len > 0 ? incoming->pdata[0] : NULL;

	if (incoming->len == 1)
		context_report(context, PROGRESS_ACTIVITY, "installing %s %s", first->name,
			       first->version);
	else if (incoming->len > 1)
		context_report(context, PROGRESS_ACTIVITY, "installing %u packages", incoming->len);
}

gboolean venv_sync(const Venv *venv, const Manifest *manifest, GError **error)
{
	g_autoptr(GPtrArray) incoming = manifest_distributions(manifest);
	g_autoptr(GPtrArray) before = installed_list(venv->site_packages);
	g_autoptr(GHashTable) disturbed = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = incoming->len; i-- > 0;) {
		if (manifest_has_pin(venv->contents, incoming->pdata[i]))
			g_ptr_array_remove_index(incoming, i);
	}
	report(venv->uv->context, incoming);
	if (!mark_changed(before, venv->contents, manifest, disturbed, error))
		return FALSE;

	g_autoptr(GPtrArray) between = NULL; /* `disturbed` points into each of these lists */
	g_autoptr(GError) failure = NULL;
	if (!install_quickly(venv, manifest, incoming, &failure)) {
		if (!listings_may_help(failure))
			return error_pass_on(error, &failure);
		/* Between the two tries, so that no one outage can fail both and go unseen. */
		g_autofree char *missing = uv_find_missing(failure);
		if (missing && !index_confirm(venv->index, failure->message, error))
			return FALSE;
		between = installed_list(venv->site_packages);
		mark_mistaken(between, incoming, disturbed);
		if (!install_by_listings(venv, manifest, incoming, error))
			return FALSE;
	}

	g_autoptr(GPtrArray) after = installed_list(venv->site_packages);
	return mark_changed(after, manifest, venv->contents, disturbed, error) &&
	       mend_shared_files(venv, manifest, after, disturbed, error);
}

/* uv would be content with conda's build of the same version. */
static gboolean remove_namesakes(const Venv *venv, const Manifest *manifest, GError **error)
{
	g_autoptr(GPtrArray) present = installed_list(venv->site_packages);

	for (guint i = 0; i < present->len; i++) {
		const char *name = ((const Installed *)present->pdata[i])->name;

		if (manifest_distribution(manifest, name) && !uninstall(venv, name, error))
			return FALSE;
	}
	return TRUE;
}

gboolean venv_overlay(const Venv *venv, const Manifest *manifest, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);
	g_autoptr(GHashTable) disturbed = g_hash_table_new(g_str_hash, g_str_equal);

	report(venv->uv->context, pins);
	if (!pins_check(venv->index, pins, venv->interpreter->version, error) ||
	    !remove_namesakes(venv, manifest, error) ||
	    !run_installer(venv, "install", pins, NULL, error))
		return FALSE;

	g_autoptr(GPtrArray) after = installed_list(venv->site_packages);
	for (guint i = after->len; i-- > 0;) {
		if (!manifest_distribution(manifest, ((const Installed *)after->pdata[i])->name))
			g_ptr_array_remove_index(after, i);
	}
	return installed_verify(after, manifest, error) &&
	       mark_changed(after, manifest, NULL, disturbed, error) &&
	       mend_shared_files(venv, manifest, after, disturbed, error);
}
