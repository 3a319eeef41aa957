#include "pool/pip/kept_wheels.h"

#include "base/error.h"
#include "base/file.h"
#include "base/walk.h"
#include "model/label.h"
#include "model/manifest_pins.h"
#include "model/version.h"
#include "pool/cache.h"
#include "pool/pip/wheels.h"

#include <errno.h>

#define LIMIT_VARIABLE "LASTGOOD_KEEP_LIMIT"
#define DEFAULT_LIMIT "2G"

gboolean kept_wheels_limit(guint64 *limit, GError **error)
{
	const char *chosen = g_getenv(LIMIT_VARIABLE);

	return cache_parse_limit(chosen && *chosen ? chosen : DEFAULT_LIMIT, LIMIT_VARIABLE, limit,
				 error);
}

gboolean pin_is_perishable(const Package *pin)
{
	return pin->kind == KIND_PYPI && !pin->source &&
	       (version_is_prerelease(pin->version) || label_marks_nightly(pin->version) ||
		strstr(pin->name, "nightly"));
}

static guint64 size_of(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? (guint64)status.st_size : 0;
}

guint64 kept_wheels_size(const char *folder)
{
	g_auto(GStrv) paths = walk_matches(folder, "*.whl");
	guint64 size = 0;

	for (char **path = paths; *path; path++)
		size += size_of(*path);
	return size;
}

/* A NULL `python` stands for any. */
static gboolean is_wheel_of(const char *path, const Package *pin, const char *python)
{
	g_autofree char *filename = g_path_get_basename(path);
	Platform platform;

	platform_detect(&platform);

	g_autoptr(Distribution) wheel = distribution_parse(filename, pin->name, &platform);
	platform_clear(&platform);
	return wheel && version_compare(wheel->version, pin->version) == 0 &&
	       (!python || minors_contain(wheel->minors, python));
}

static gboolean is_kept(const char *folder, const Package *pin, const char *python)
{
	g_auto(GStrv) paths = walk_matches(folder, "*.whl");

	for (char **path = paths; *path; path++) {
		if (is_wheel_of(*path, pin, python))
			return TRUE;
	}
	return FALSE;
}

static gboolean link_or_copy(const char *path, const char *folder, GError **error)
{
	g_autofree char *filename = g_path_get_basename(path);
	g_autofree char *target = g_build_filename(folder, filename, NULL);
	g_autofree char *real = realpath(path, NULL);

	if (!file_make_folder(folder, error))
		return FALSE;
	if (real && (link(real, target) == 0 || errno == EEXIST))
		return TRUE;
	return file_copy(path, target, error);
}

static gboolean add_pin(Tools *tools, const char *folder, const Package *pin, const char *python,
			guint64 limit, GError **error)
{
	g_autoptr(Manifest) alone = manifest_new();
	g_auto(Descriptor) hold = cache_hold_wheels(tools_context(tools), error);

	manifest_set_python(alone, python);
	manifest_put(alone, package_ref(pin));

	g_autoptr(GPtrArray) wheels = hold < 0 ? NULL : wheels_fetch(tools, alone, error);
	for (guint i = 0; wheels && i < wheels->len; i++) {
		const char *path = ((const Wheel *)wheels->pdata[i])->path;

		if (kept_wheels_size(folder) + size_of(path) > limit)
			return error_unavailable(
				error, "%s would exceed its size limit; raise " LIMIT_VARIABLE,
				folder);
		if (!link_or_copy(path, folder, error))
			return FALSE;
	}
	return wheels != NULL;
}

gboolean kept_wheels_add(Tools *tools, const char *folder, const GPtrArray *pins,
			 const char *python, guint64 limit, GError **error)
{
	const Context *context = tools_context(tools);

	for (guint i = 0; limit > 0 && i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		g_autoptr(GError) failure = NULL;

		if (!pin_is_perishable(pin) || is_kept(folder, pin, python) ||
		    add_pin(tools, folder, pin, python, limit, &failure))
			continue;
		if (!context_check(context, error))
			return FALSE;
		context_report(context, PROGRESS_WARNING, "cannot keep %s %s: %s", pin->name,
			       pin->version, failure->message);
	}
	return TRUE;
}

gboolean kept_wheels_trim(const char *folder, const GPtrArray *pins, guint64 limit, GError **error)
{
	g_auto(GStrv) paths = walk_matches(folder, "*");
	g_autoptr(GHashTable) staying = g_hash_table_new(NULL, NULL);
	guint64 size = 0;

	for (guint i = 0; i < pins->len; i++) {
		for (char **path = paths; *path; path++) {
			if (!is_wheel_of(*path, pins->pdata[i], NULL) ||
			    size + size_of(*path) > limit)
				continue;
			if (g_hash_table_add(staying, *path))
				size += size_of(*path);
		}
	}
	for (char **path = paths; *path; path++) {
		if (!g_hash_table_contains(staying, *path) && !file_remove_tree(*path, error))
			return FALSE;
	}
	return TRUE;
}
