#include "pool/conda/build.h"

#include "base/error.h"
#include "base/file.h"
#include "base/temp_folder.h"
#include "capture/conda.h"
#include "model/manifest_pins.h"
#include "model/requirement.h"
#include "model/version.h"
#include "pool/pip/venv.h"
#include "resolve/conda/conda.h"
#include "tools/mamba.h"

typedef struct {
	Channels *channels;
	const Manifest *manifest;
	GHashTable *listed;
	GString *text;
} ExplicitList;

/* Lists a package after its dependencies, which its link scripts may use. */
static void list_package(ExplicitList *list, const Package *package)
{
	if (!package || !g_hash_table_add(list->listed, package->name))
		return;

	const Offer *offer = channels_find(list->channels, package);
	const char *digest = json_get_text(offer->record, "sha256");

	for (guint i = 0; i < package->dependencies->len; i++) {
		const Requirement *needed = package->dependencies->pdata[i];

		if (!needed->only_if_present)
			list_package(list, manifest_find(list->manifest, KIND_CONDA, needed->name));
	}
	if (!digest || !*digest)
		digest = json_get_text(offer->record, "md5");
	g_string_append_printf(list->text, "%s%s%s\n", json_get_text(offer->record, "url"),
			       digest && *digest ? "#" : "", digest ? digest : "");
}

/* A list of URLs is installed as it stands, whatever requirements it breaks. */
static char *list_urls(Channels *channels, const Manifest *offered)
{
	g_autoptr(GPtrArray) packages = conda_packages(offered);
	g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
	ExplicitList list = { channels, offered, listed, g_string_new("@EXPLICIT\n") };

	for (guint i = 0; i < packages->len; i++)
		list_package(&list, packages->pdata[i]);
	return g_string_free(list.text, FALSE);
}

/*
 * Used when micromamba has masked a secret in the URLs, which makes them useless. The pins then go
 * through its solver.
 */
static void ask_by_name(GStrvBuilder *arguments, const GPtrArray *packages)
{
	g_autoptr(GHashTable) channels = g_hash_table_new(g_str_hash, g_str_equal);

	g_strv_builder_add_many(arguments, "--no-deps", "--no-pin", "--no-channel-priority",
				"--override-channels", NULL);
	for (guint i = 0; i < packages->len; i++) {
		const Package *package = packages->pdata[i];
		g_autofree char *release = package_release(package);
		g_autofree char *pin = g_strjoin("=", package->name, release, NULL);

		if (g_hash_table_add(channels, (char *)channel_of(package)))
			g_strv_builder_add_many(arguments, "--channel", channel_of(package), NULL);
		g_strv_builder_add(arguments, pin);
	}
}

/* micromamba adds it wherever Python is asked for by name. */
static gboolean remove_unasked_pip(const Context *context, const Manifest *offered,
				   const char *prefix, GError **error)
{
	const char *arguments[] = { "remove", "--yes", "--force", "--prefix", prefix, "pip", NULL };
	g_autoptr(Manifest) found =
		manifest_find(offered, KIND_CONDA, "pip") ? NULL : conda_meta_read(prefix);

	if (!found || !manifest_find(found, KIND_CONDA, "pip"))
		return TRUE;

	g_autoptr(json_t) answer = mamba_run(context, arguments, FALSE, error);
	return answer != NULL;
}

static gboolean link_packages(Channels *channels, const Manifest *offered, const char *prefix,
			      gboolean copy, GError **error)
{
	const Context *context = channels_context(channels);
	g_autoptr(GPtrArray) packages = conda_packages(offered);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *urls = list_urls(channels, offered);
	g_autoptr(TempFolder) scratch = temp_folder_new(error);
	g_autofree char *path = scratch ? g_build_filename(scratch, "explicit.txt", NULL) : NULL;

	if (!path || !file_write(path, urls, -1, error))
		return FALSE;
	context_report(context, PROGRESS_ACTIVITY, "installing %u conda packages", packages->len);
	g_strv_builder_add_many(builder, "install", "--yes", "--prefix", prefix,
				copy ? "--always-copy" : "--no-pyc", NULL);
	if (strstr(urls, "*****"))
		ask_by_name(builder, packages);
	else
		g_strv_builder_add_many(builder, "--file", path, NULL);

	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	g_autoptr(json_t) answer = mamba_run(context, (const char *const *)arguments, FALSE, error);
	return answer && remove_unasked_pip(context, offered, prefix, error);
}

static gboolean verify(const Manifest *manifest, const char *prefix, GError **error)
{
	g_autoptr(GPtrArray) pins = conda_packages(manifest);
	g_autoptr(Manifest) found = conda_meta_read(prefix);

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		const Package *installed = manifest_find(found, KIND_CONDA, pin->name);
		g_autofree char *asked = package_release(pin);
		g_autofree char *got = installed ? package_release(installed) : NULL;

		if (installed && g_str_equal(installed->build, pin->build) &&
		    kind_compare_versions(KIND_CONDA, installed->version, pin->version) == 0)
			continue;
		return error_infrastructure(error, "asked for %s %s, micromamba installed %s",
					    pin->name, asked, got ? got : "nothing of that name");
	}
	if (found->packages->len == pins->len)
		return TRUE;
	return error_infrastructure(
		error, "asked for %u packages, micromamba installed %u; check your .condarc",
		pins->len, found->packages->len);
}

static gboolean add_distributions(Tools *tools, const Manifest *manifest, const char *prefix,
				  gboolean copy, GError **error)
{
	g_autofree char *python = g_build_filename(prefix, "bin", "python", NULL);
	const Interpreter interpreter = { (char *)manifest_python(manifest), python };
	g_autoptr(Venv) venv = venv_new(tools, &interpreter, prefix);

	g_free(venv->site_packages);
	venv->site_packages = conda_site_packages(manifest, prefix);
	venv->copies_files = copy;
	return manifest_count(manifest, KIND_PYPI) == 0 || venv_overlay(venv, manifest, error);
}

char *conda_site_packages(const Manifest *manifest, const char *prefix)
{
	const Package *python = manifest_interpreter(manifest);
	g_autofree char *series = python_series(python->version);
	gboolean free_threaded = python->build && g_str_has_suffix(python->build, "t");

	return g_strdup_printf("%s/lib/python%s%s/site-packages", prefix, series,
			       free_threaded ? "t" : "");
}

gboolean conda_build(Tools *tools, const Manifest *manifest, const char *folder, gboolean copy,
		     GError **error)
{
	g_autofree char *prefix = g_canonicalize_filename(folder, NULL);

	if (!manifest_find(manifest, KIND_CONDA, "python"))
		return error_unavailable(error, "the environment has conda packages, but its "
						"Python is not a conda package");

	g_autoptr(Manifest) offered = conda_as_offered(tools_channels(tools), manifest, error);
	if (!offered)
		return FALSE;

	/* `micromamba create` refuses a folder that is there, and a shell may be standing in it. */
	g_autofree char *history = g_build_filename(prefix, "conda-meta", "history", NULL);
	return file_write(history, "", -1, error) &&
	       link_packages(tools_channels(tools), offered, prefix, copy, error) &&
	       verify(offered, prefix, error) &&
	       add_distributions(tools, offered, prefix, copy, error);
}
