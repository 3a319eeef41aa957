#include "formats/environments/pastes/log_environments.h"

#include "formats/environments/archive_name.h"
#include "formats/environments/pypi_package.h"
#include "model/version.h"

LogEnvironments *log_environments_new(Reading *reading)
{
	LogEnvironments *environments = g_new(LogEnvironments, 1);

	*environments = (LogEnvironments){
		.reading = reading,
		.all = g_ptr_array_new_with_free_func((GDestroyNotify)glimpse_free),
		.current = glimpse_new(),
		.mentions = g_ptr_array_new_with_free_func(g_free),
	};
	g_ptr_array_add(environments->all, environments->current);
	return environments;
}

void log_environments_free(LogEnvironments *environments)
{
	g_ptr_array_unref(environments->all);
	g_ptr_array_unref(environments->mentions);
	g_free(environments);
}

static gboolean may_have_python(const void *glimpse, const void *version)
{
	return glimpse_may_have_python(glimpse, version);
}

void log_environments_enter(LogEnvironments *environments, const char *python)
{
	GPtrArray *all = environments->all;
	guint at = all->len;

	if (version_release_part(python, 1) > READING_LAST_MINOR)
		return;
	if (!g_ptr_array_find_with_equal_func(all, python, may_have_python, &at))
		g_ptr_array_add(all, glimpse_new());
	environments->current = all->pdata[at];
	glimpse_set_python(environments->current, python);
}

/* A folder was the project's checkout on that machine, and may be the one that we are in. */
static void locate(const Reading *reading, Package *package, const char *location)
{
	g_autofree char *archive = archive_version(location, package->name);

	pypi_package_locate(package, location, NULL);
	if (package->origin != ORIGIN_LOCAL || archive)
		return;

	g_autoptr(Package) own = reading_find_own_project(reading, package->name);

	package->origin = ORIGIN_EDITABLE;
	g_free(package->source);
	package->source = own ? g_strdup(own->source) : NULL;
}

void log_environments_install(LogEnvironments *environments, const char *name, const char *version,
			      const char *location)
{
	Package *package = pypi_package_new(name, version);
	const Package *earlier =
		g_hash_table_lookup(environments->current->packages, package->name);

	if (earlier && version_compare(earlier->version, version) != 0 &&
	    !g_str_equal(package->name, "pip"))
		reading_note(
			environments->reading,
			"%s %s replaces %s, which was not uninstalled; if the log is of several "
			"environments, keep the lines of one",
			package->name, version, earlier->version);
	if (location)
		locate(environments->reading, package, location);
	glimpse_put(environments->current, package);
}

static const Package *find_release(const LogEnvironments *environments, const char *name,
				   const char *version)
{
	g_autofree char *normal = name_normalise(name);
	const Package *found = g_hash_table_lookup(environments->current->packages, normal);

	return found && version_compare(found->version, version) == 0 ? found : NULL;
}

void log_environments_find(LogEnvironments *environments, const char *name, const char *version,
			   const char *location)
{
	if (!find_release(environments, name, version))
		log_environments_install(environments, name, version, location);
}

void log_environments_find_url(LogEnvironments *environments, const char *name, const char *url)
{
	g_autoptr(Package) package = pypi_package_new(name, NULL);
	const Package *earlier =
		g_hash_table_lookup(environments->current->packages, package->name);

	if (earlier && earlier->source)
		return;
	pypi_package_locate(package, url, NULL);
	glimpse_put(environments->current, g_steal_pointer(&package));
}

void log_environments_uninstall(LogEnvironments *environments, const char *name,
				const char *version)
{
	const Package *found = find_release(environments, name, version);

	if (found)
		g_hash_table_remove(environments->current->packages, found->name);
}

/* The last mention that fits, unless an install told the whole version. */
static void complete_python(Glimpse *glimpse, const GPtrArray *mentions)
{
	for (guint i = mentions->len; i-- > 0;) {
		const char *own = glimpse->python;

		if (own && !python_is_series(own))
			return;
		if (glimpse_may_have_python(glimpse, mentions->pdata[i]))
			glimpse_set_python(glimpse, mentions->pdata[i]);
	}
}

Glimpse *log_environments_choose(LogEnvironments *environments)
{
	GPtrArray *all = environments->all;
	guint at;
	Glimpse *largest = all->pdata[0];

	for (guint i = 1; i < all->len; i++) {
		Glimpse *each = all->pdata[i];

		if (g_hash_table_size(each->packages) >= g_hash_table_size(largest->packages))
			largest = each;
	}
	for (guint i = 0; i < all->len; i++) {
		const Glimpse *other = all->pdata[i];

		if (other != largest && g_hash_table_size(other->packages) > 0)
			reading_note(environments->reading,
				     "left out the packages installed for Python %s (%u), and used "
				     "the ones for Python %s",
				     other->python, g_hash_table_size(other->packages),
				     largest->python);
	}
	complete_python(largest, environments->mentions);
	g_ptr_array_find(all, largest, &at);
	return g_ptr_array_steal_index(all, at);
}
