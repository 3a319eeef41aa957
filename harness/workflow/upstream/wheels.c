#include "workflow/upstream/wheels.h"

#include "base/error.h"
#include "base/git/repository.h"
#include "base/text_order.h"
#include "capture/disk.h"
#include "capture/distribution.h"
#include "model/job.h"
#include "model/version.h"
#include "pool/installed.h"

#define LARGEST_LAID_FILE (4 << 20)
#define ELF_MAGIC "\177ELF"

static gboolean matches(const char *pattern, const char *path)
{
	return g_regex_match_simple(pattern, path, G_REGEX_RAW, 0);
}

static gboolean has_ending(const char *path, const char *const *endings)
{
	const char *dot = strrchr(path, '.');

	return dot && g_strv_contains(endings, dot + 1);
}

static gboolean is_compiled_name(const char *path)
{
	static const char *const endings[] = { "so", "pyd", "dylib", "dll", "a", "o", NULL };

	return has_ending(path, endings) || strstr(path, ".so.");
}

/* The sources of compiled parts, stubs, and what installers write. */
static gboolean has_no_effect(const char *path)
{
	static const char *const endings[] = { "c",   "cc",  "cpp", "cu",  "cuh",
					       "h",   "hpp", "inc", "pxd", "pxi",
					       "pyx", "pyi", "pyc", "rs",  NULL };

	return has_ending(path, endings) || strstr(path, ".dist-info/") ||
	       (strstr(path, "/include/") && !g_str_has_suffix(path, ".py"));
}

gboolean path_can_be_laid(const char *path)
{
	return !has_no_effect(path) && !is_compiled_name(path) && job_can_lay(path) &&
	       g_utf8_validate(path, -1, NULL);
}

static void wheel_file_free(void *data)
{
	WheelFile *file = data;

	g_bytes_unref(file->content);
	g_free(file->id);
	g_free(file->other_id);
	g_free(file);
}

WheelFiles *wheel_files_new(const char *version, const char *metadata)
{
	WheelFiles *wheel = g_new(WheelFiles, 1);

	wheel->version = g_strdup(version);
	wheel->metadata = g_strdup(metadata);
	wheel->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, wheel_file_free);
	return wheel;
}

void wheel_files_free(WheelFiles *wheel)
{
	if (!wheel)
		return;
	g_free(wheel->version);
	g_free(wheel->metadata);
	g_hash_table_unref(wheel->files);
	g_free(wheel);
}

/* Line ends mean nothing to Python, so they are no difference between two wheels' modules. */
static void take_content(WheelFile *file, const char *path, const char *bytes, gsize size)
{
	g_autoptr(GString) shipped = g_string_new_len(bytes, (gssize)size);
	g_autoptr(GString) plain = g_string_new_len(bytes, (gssize)size);
	gboolean differ = g_string_replace(plain, "\r\n", "\n", 0) > 0;
	gboolean is_python = g_str_has_suffix(path, ".py");
	const GString *kept = is_python ? plain : shipped;
	const GString *other = is_python ? shipped : plain;

	file->content = g_bytes_new(kept->str, kept->len);
	file->id = git_hash_content(kept->str, kept->len);
	file->other_id = differ ? git_hash_content(other->str, other->len) : NULL;
}

gboolean wheel_file_is(const WheelFile *file, const char *id)
{
	return g_str_equal(file->id, id) || g_strcmp0(file->other_id, id) == 0;
}

static WheelFile *read_file(const char *site_packages, const char *path, const char *recorded)
{
	g_autofree char *full = g_build_filename(site_packages, path, NULL);
	g_autoptr(GMappedFile) mapped = g_mapped_file_new(full, FALSE, NULL);
	gsize size = mapped ? g_mapped_file_get_length(mapped) : 0;
	const char *bytes = size > 0 ? g_mapped_file_get_contents(mapped) : "";
	WheelFile *file = g_new0(WheelFile, 1);

	if (mapped && path_can_be_laid(path) && size <= LARGEST_LAID_FILE &&
	    strncmp(bytes, ELF_MAGIC, MIN(MAX(size, 1), strlen(ELF_MAGIC))) != 0)
		take_content(file, path, bytes, size);
	else
		file->id = g_strdup(recorded);
	return file;
}

/* A conda package may hold a distribution of another name, such as pytorch's torch. */
static Installed *find_installed(Pool *pool, const GPtrArray *on_disk, const Manifest *manifest,
				 const Package *package)
{
	Installer *installer = pool_installer(pool);
	Installed *installed = installed_find(on_disk, package->name);
	g_autoptr(GPtrArray) pins = g_ptr_array_new();

	if (installed || package->kind != KIND_CONDA)
		return installed;
	g_ptr_array_add(pins, (void *)package);

	g_autoptr(Manifest) seen = installer->inspect(installer, manifest, pins, NULL);
	const Package *described = seen ? manifest_find(seen, package->kind, package->name) : NULL;

	if (!described || !described->provides || !described->provides[0])
		return NULL;
	return installed_find(on_disk, described->provides[0]);
}

WheelFiles *wheel_files_read(Pool *pool, const Manifest *manifest, const Package *package,
			     GError **error)
{
	g_autoptr(Lease) lease = pool_lease(pool, manifest, error);
	if (!lease)
		return NULL;

	g_autofree char *site_packages = lease_site_packages(lease);
	g_autoptr(GPtrArray) on_disk = installed_list(site_packages);
	Installed *installed = find_installed(pool, on_disk, manifest, package);
	if (!installed) {
		error_unavailable(error,
				  "%s %s installs no Python distribution that lists its files",
				  package->name, package->version);
		return NULL;
	}

	char *metadata = disk_read(installed->folder, "METADATA");
	g_autofree char *headers = metadata ? distribution_cut_description(metadata) : g_strdup("");
	g_autofree char *version = version_public(installed->version);
	WheelFiles *wheel = wheel_files_new(version, headers);
	GHashTableIter each;
	void *path, *hash;

	installed_read_files(installed);
	g_hash_table_iter_init(&each, installed->files);
	while (g_hash_table_iter_next(&each, &path, &hash)) {
		if (job_can_lay(path) && !has_no_effect(path))
			g_hash_table_insert(wheel->files, g_strdup(path),
					    read_file(site_packages, path, hash));
	}
	return wheel;
}

const WheelFile *wheel_file(const WheelFiles *wheel, const char *path)
{
	return g_hash_table_lookup(wheel->files, path);
}

gboolean wheel_states_version(const WheelFiles *wheel, const char *path)
{
	const WheelFile *file = wheel_file(wheel, path);

	if (!file || !file->content || (!strstr(path, "version") && !strstr(path, "about")) ||
	    !matches("(^|/)_*(version|about)_*\\.py$", path))
		return FALSE;

	gsize size;
	const char *bytes = g_bytes_get_data(file->content, &size);
	g_autofree char *text = g_strndup(size > 0 ? bytes : "", size);
	g_autofree char *version = g_regex_escape_string(wheel->version, -1);
	g_autofree char *assigned = g_strdup_printf("(?m)^[^>#\n]*[=:] *['\"]%s['\"+]", version);

	/* A module such as packaging.version is about the versions of others. */
	return matches(assigned, text) || !matches("(?m)^(def|class) ", text);
}

static void add_differences(GHashTable *paths, const WheelFiles *own, const WheelFiles *other,
			    gboolean compiled)
{
	GHashTableIter each;
	void *path, *value;

	g_hash_table_iter_init(&each, own->files);
	while (g_hash_table_iter_next(&each, &path, &value)) {
		const WheelFile *file = value;
		const WheelFile *twin = wheel_file(other, path);
		gboolean is_compiled = !file->content || (twin && !twin->content);

		if (is_compiled == compiled && (!twin || !g_str_equal(file->id, twin->id)))
			g_hash_table_add(paths, path);
	}
}

GStrv wheels_list_differences(const WheelFiles *before, const WheelFiles *after, gboolean compiled)
{
	g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);

	add_differences(paths, before, after, compiled);
	add_differences(paths, after, before, compiled);
	return text_sorted_keys(paths);
}
