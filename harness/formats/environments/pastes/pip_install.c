#include "formats/environments/pastes/pip_install.h"

#include "formats/environments/archive_name.h"
#include "model/version.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-"

struct PipInstall {
	GHashTable *requested; /* by name: a GString of `locations`, or NULL for an index */
	GPtrArray *locations;
	GPtrArray *nameless; /* those of them that were requested without a name */
	GHashTable *built;
	GHashTable *announced;
};

static void location_free(void *location)
{
	g_string_free(location, TRUE);
}

PipInstall *pip_install_new(void)
{
	PipInstall *install = g_new(PipInstall, 1);

	install->requested = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	install->locations = g_ptr_array_new_with_free_func(location_free);
	install->nameless = g_ptr_array_new();
	install->built = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	install->announced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return install;
}

void pip_install_free(PipInstall *install)
{
	g_hash_table_unref(install->requested);
	g_ptr_array_unref(install->locations);
	g_ptr_array_unref(install->nameless);
	g_hash_table_unref(install->built);
	g_hash_table_unref(install->announced);
	g_free(install);
}

static GString *add_location(PipInstall *install, const char *start)
{
	GString *location = g_string_new_len(start, (gssize)strcspn(start, " "));

	g_ptr_array_add(install->locations, location);
	return location;
}

static void request_location(PipInstall *install, const char *request)
{
	GString *location = add_location(install, request);
	char *name = archive_package_name(location->str);

	if (!name)
		g_ptr_array_add(install->nameless, location);
	else /* A file may be from pip's cache or a folder of links, and so be the index's. */
		g_hash_table_insert(install->requested, name,
				    strstr(location->str, "://") ? location : NULL);
}

void pip_install_request(PipInstall *install, const char *request)
{
	size_t length = strspn(request, NAME_CHARACTERS);
	const char *rest = request + length;

	if (*request == '.' || (*rest && strchr("+:/\\", *rest))) {
		request_location(install, request);
		return;
	}

	g_autofree char *name = g_strndup(request, length);
	GString *location = NULL;

	if (*rest == '[')
		rest += strcspn(rest, "@ ");
	rest += strspn(rest, " ");
	if (*rest == '@')
		location = add_location(install, rest + strspn(rest, "@ "));
	else if (g_str_has_prefix(rest, "from "))
		location = add_location(install, rest + strlen("from "));

	/* pip names one again for each extra that is asked of it. */
	g_autofree char *normal = name_normalise(name);
	if (location || !g_hash_table_contains(install->requested, normal))
		g_hash_table_insert(install->requested, g_steal_pointer(&normal), location);
}

void pip_install_resolve(PipInstall *install, const char *url, const char *commit)
{
	if (install->locations->len == 0)
		return;

	GString *location = install->locations->pdata[install->locations->len - 1];
	g_autofree char *fragment = g_strdup(strchrnul(location->str, '#'));

	if (g_str_has_prefix(location->str, "git+"))
		g_string_printf(location, "git+%s@%s%s", url, commit, fragment);
}

static void add_names(GHashTable *set, const char *names)
{
	g_auto(GStrv) words = g_strsplit_set(names, ", ", -1);

	for (char **word = words; *word; word++) {
		if (name_is_valid(*word))
			g_hash_table_add(set, name_normalise(*word));
	}
}

void pip_install_build(PipInstall *install, const char *names)
{
	add_names(install->built, names);
}

void pip_install_announce(PipInstall *install, const char *names)
{
	g_hash_table_remove_all(install->announced);
	add_names(install->announced, names);
}

const char *pip_install_location(const PipInstall *install, const char *name)
{
	const GString *named = g_hash_table_lookup(install->requested, name);

	if (g_hash_table_contains(install->requested, name))
		return named ? named->str : NULL;
	if (install->nameless->len == 0 || !g_hash_table_contains(install->built, name))
		return NULL;
	return install->nameless->len == 1 ? ((const GString *)install->nameless->pdata[0])->str
					   : ".";
}

GHashTable *pip_install_announced(const PipInstall *install)
{
	return install->announced;
}
