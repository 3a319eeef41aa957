#include "workflow/pin/lock.h"

#include "base/file.h"
#include "formats/toml.h"
#include "model/version.h"

static json_t *read_toml(const char *path)
{
	g_autofree char *text = file_read_text(path, NULL);
	guint line;

	return text ? toml_parse(text, &line, NULL) : NULL;
}

static gboolean has_member(const char *lock, const char *pyproject)
{
	g_autoptr(json_t) locked = read_toml(lock);
	g_autoptr(json_t) project = locked ? read_toml(pyproject) : NULL;
	const char *name = json_get_text(json_object_get(project, "project"), "name");
	g_autofree char *normal = name ? name_normalise(name) : NULL;
	g_auto(GStrv) members =
		json_to_strv(json_object_get(json_object_get(locked, "manifest"), "members"));

	return normal && g_strv_contains((const char *const *)members, normal);
}

char *pin_lock_find(const char *pyproject)
{
	g_autofree char *beside = file_beside(pyproject, "uv.lock");
	g_autofree char *folder = g_canonicalize_filename(pyproject, NULL);

	if (g_file_test(beside, G_FILE_TEST_IS_REGULAR))
		return g_steal_pointer(&beside);
	for (char *slash = strrchr(folder, '/'); slash; slash = strrchr(folder, '/')) {
		*slash = '\0';

		g_autofree char *above = g_strconcat(folder, "/uv.lock", NULL);
		if (has_member(above, pyproject))
			return g_steal_pointer(&above);
	}
	return NULL;
}

gboolean pin_lock_is_beside(const char *lock, const char *pyproject)
{
	g_autofree char *beside = file_beside(pyproject, "uv.lock");

	return strcmp(lock, beside) == 0;
}

/* A source or an override may take a package elsewhere, whatever its requirement says. */
static gboolean check_locked(const json_t *packages, const Pin *pin, GError **error)
{
	const Package *package = pin->package;
	g_autofree char *exactly = g_strconcat("==", package->version, NULL);
	const char *locked = NULL;

	if (pin->removes || !*package->version || package->kind == KIND_BUILD)
		return TRUE;
	for (size_t i = 0; i < json_array_size(packages); i++) {
		const json_t *entry = json_array_get(packages, i);
		const char *version = json_get_text(entry, "version");

		if (!version || g_strcmp0(json_get_text(entry, "name"), package->name) != 0)
			continue;
		if (specifier_allows(exactly, version))
			return TRUE;
		locked = version;
	}
	return !locked ||
	       error_refuse(error, "uv still locks %s %s; look for it in [tool.uv] or uv.toml",
			    package->name, locked);
}

gboolean pin_lock_update(const Context *context, const IndexOptions *index, const char *lock,
			 const GPtrArray *pins, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(lock);
	g_autoptr(Uv) uv = uv_new(context, error);
	g_autofree char *before = NULL;
	gsize size;

	if (!uv)
		return FALSE;
	if (!g_file_get_contents(lock, &before, &size, NULL))
		return error_refuse(error, "cannot read %s; check its permissions", lock);

	gboolean holds = uv_lock_project(uv, folder, index, error);
	g_autoptr(json_t) locked = holds ? read_toml(lock) : NULL;

	for (guint i = 0; holds && i < pins->len; i++)
		holds = check_locked(json_object_get(locked, "package"), pins->pdata[i], error);
	if (!holds)
		file_write(lock, before, (gssize)size, NULL);
	return holds;
}
