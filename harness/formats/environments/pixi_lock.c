#include "formats/environments/readers.h"

#include "formats/environments/conda_entry.h"
#include "formats/environments/pypi_package.h"
#include "formats/environments/rows.h"
#include "formats/environments/yaml_file.h"
#include "model/marker.h"
#include "model/version.h"

#define OLDEST_FORMAT 4
#define NEWEST_FORMAT 7
#define DIRECT "direct+"

typedef struct {
	Reading *reading;
	YamlFile *file;
	GHashTable *records;          /* the nodes of "packages", by their URL or path */
	const yaml_node_t *platforms; /* of the chosen environment, each with its packages */
	const yaml_node_t *packages;  /* of ours, or NULL */
} Lock;

gboolean pixi_lock_recognise(const char *text)
{
	/* conda-lock's file is its forerunner, and is refused here. */
	return rows_any(text, "^version *: *\\d+$") &&
	       rows_any(text, "^(?:environments|content_hash) *:");
}

static gboolean index_record(void *data, const yaml_node_t *record, G_GNUC_UNUSED GError **error)
{
	static const char *const keys[] = { "conda", "pypi", "url", "path" };
	const Lock *lock = data;

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		const char *location = yaml_file_get_text(lock->file, record, keys[i]);

		if (location)
			g_hash_table_insert(lock->records, (char *)location, (void *)record);
	}
	return TRUE;
}

static const char *own_platform(void)
{
	if (marker_holds("platform_machine == 'aarch64'", NULL, NULL))
		return "linux-aarch64";
	return marker_holds("platform_machine == 'ppc64le'", NULL, NULL) ? "linux-ppc64le"
									 : "linux-64";
}

/* From format 7, a platform may have a name of its own. */
static gboolean find_platform(void *data, const yaml_node_t *item, G_GNUC_UNUSED GError **error)
{
	Lock *lock = data;
	const char *name = yaml_file_get_text(lock->file, item, "name");
	const char *subdir = yaml_file_get_text(lock->file, item, "subdir");

	if (!lock->packages && name && g_strcmp0(subdir, own_platform()) == 0)
		lock->packages = yaml_file_get(lock->file, lock->platforms, name);
	return TRUE;
}

static const char *field_of(const Lock *lock, const char *location, const char *key)
{
	guint line = lock->reading->line;
	const char *text =
		yaml_file_get_text(lock->file, g_hash_table_lookup(lock->records, location), key);

	lock->reading->line = line;
	return text;
}

static gboolean add_conda(const Lock *lock, const char *location, GError **error)
{
	const char *sha256 = field_of(lock, location, "sha256");
	g_autofree char *url = g_strconcat(location, "#", sha256, NULL);
	gboolean is_archive =
		g_str_has_suffix(location, ".conda") || g_str_has_suffix(location, ".tar.bz2");

	if (is_archive && strstr(location, "://"))
		return conda_entry_add_url(lock->reading, url, error);
	reading_note(lock->reading, "left out %s, which is on no channel", location);
	return TRUE;
}

static gboolean add_pypi(const Lock *lock, const char *location, GError **error)
{
	Reading *reading = lock->reading;
	const char *name = field_of(lock, location, "name");
	g_autofree char *hash = g_strconcat("sha256:", field_of(lock, location, "sha256"), NULL);
	g_autoptr(Package) package = pypi_package_new(name, field_of(lock, location, "version"));

	if (!name)
		return reading_refuse(reading, error,
				      "%s is not among the 'packages'; run `pixi lock`", location);
	if (g_str_has_prefix(location, "git+")) {
		pypi_package_check_out_locked(package, location);
	} else if (g_str_has_prefix(location, DIRECT)) {
		pypi_package_locate(package, location + strlen(DIRECT), NULL);
	} else if (!g_str_has_prefix(location, "http")) {
		pypi_package_locate(package, ".", NULL);
		/* An index's package of that name would be somebody else's. */
		pypi_package_set_editable(package, !g_str_has_suffix(location, ".whl"));
		reading_locate_project(reading, package, location);
	}
	pypi_package_set_hash(package, hash);
	return reading_add(reading, g_steal_pointer(&package), error);
}

static gboolean add_package(void *data, const yaml_node_t *item, GError **error)
{
	const Lock *lock = data;
	const char *conda = yaml_file_get_text(lock->file, item, "conda");
	const char *source = yaml_file_get_text(lock->file, item, "conda_source");
	const char *pypi = yaml_file_get_text(lock->file, item, "pypi");

	if (conda || source)
		return add_conda(lock, conda ? conda : source, error);
	if (pypi)
		return add_pypi(lock, pypi, error);
	return reading_refuse(lock->reading, error, "expected 'conda: URL' or 'pypi: URL'");
}

static gboolean note_index(void *data, const yaml_node_t *item, G_GNUC_UNUSED GError **error)
{
	reading_ignore_index(data, yaml_text(item), "what pip installs");
	return TRUE;
}

/* pixi makes an environment of a project's extra or group, usually under the same name. */
static const char *choose_environment(Reading *reading, char *const *names, GError **error)
{
	const LockChoice *choice = &reading->input->choice;
	const char *chosen = NULL;

	reading->line = 0;
	if (!reading_offer(reading, names, names, error))
		return NULL;
	for (; *names; names++) {
		if (!lock_choice_has_extra(choice, *names) &&
		    !lock_choice_has_group(choice, *names, FALSE))
			continue;
		if (chosen) {
			reading_refuse(reading, error,
				       "%s and %s are two environments; name one with --group",
				       chosen, *names);
			return NULL;
		}
		chosen = *names;
	}
	return chosen ? chosen : "default";
}

static gboolean refuse_environment(const Lock *lock, const char *name, char **names, GError **error)
{
	g_auto(GStrv) platforms = yaml_file_keys(lock->file, lock->platforms);
	g_autofree char *others = g_strjoinv(", ", *platforms ? platforms : names);

	lock->reading->line = 0;
	if (!*platforms)
		return reading_refuse(
			lock->reading, error,
			"the environment %s has no packages; name another with --group (it has %s)",
			name, others);
	return reading_refuse(lock->reading, error,
			      "the environment %s is locked for %s, and this machine is %s; add "
			      "that to its platforms",
			      name, others, own_platform());
}

static gboolean read_environment(Lock *lock, GError **error)
{
	YamlFile *file = lock->file;
	const yaml_node_t *environments = yaml_file_get(file, file->root, "environments");
	g_auto(GStrv) names = yaml_file_keys(file, environments);
	const char *name = choose_environment(lock->reading, names, error);

	if (!name)
		return FALSE;

	const yaml_node_t *environment = yaml_file_get(file, environments, name);

	lock->platforms = yaml_file_get(file, environment, "packages");
	lock->packages = yaml_file_get(file, lock->platforms, own_platform());
	if (!yaml_file_each(file, yaml_file_get(file, file->root, "platforms"), find_platform, lock,
			    error))
		return FALSE;
	if (!lock->packages)
		return refuse_environment(lock, name, names, error);
	return yaml_file_each(file, yaml_file_get(file, environment, "indexes"), note_index,
			      lock->reading, error) &&
	       yaml_file_each(file, lock->packages, add_package, lock, error);
}

gboolean pixi_lock_read(Reading *reading, const char *text, GError **error)
{
	g_auto(YamlFile) file = { 0 };
	g_autoptr(GHashTable) records = g_hash_table_new(g_str_hash, g_str_equal);
	Lock lock = { .reading = reading, .file = &file, .records = records };

	if (!yaml_file_load(&file, reading, text, error))
		return FALSE;

	const char *version = yaml_file_get_text(&file, file.root, "version");
	guint64 format = version ? version_release_part(version, 0) : 0;

	if (format < OLDEST_FORMAT || format > NEWEST_FORMAT)
		return reading_refuse(
			reading, error,
			"only versions %d to %d of pixi.lock are known, and no conda-lock.yml; "
			"install it, and give the environment's folder",
			OLDEST_FORMAT, NEWEST_FORMAT);
	return yaml_file_each(&file, yaml_file_get(&file, file.root, "packages"), index_record,
			      &lock, error) &&
	       read_environment(&lock, error);
}
