#include "pool/pip/wheels.h"

#include "base/error.h"
#include "model/manifest_pins.h"
#include "resolve/pip/download.h"
#include "resolve/pip/source.h"

typedef struct {
	Tools *tools;
	const Manifest *manifest;
	GPtrArray *wheels;
} Download;

static void wheel_free(void *data)
{
	Wheel *wheel = data;

	package_unref(wheel->pin);
	g_free(wheel->path);
	g_free(wheel);
}

static char *build(const Download *download, const Package *pin, GError **error)
{
	g_autoptr(SourceBuild) built =
		source_build(download->tools, pin, download->manifest, REUSE_SAME_TOOLS, error);

	if (built && !built->wheel)
		error_unavailable(error, "%s", built->failure);
	return built ? g_steal_pointer(&built->wheel) : NULL;
}

static gboolean add_file(const Download *download, const Package *pin, const LockedFile *file,
			 GError **error)
{
	Wheel *wheel = g_new(Wheel, 1);

	wheel->pin = package_ref(pin);
	wheel->path = file->is_wheel ? download_file(download->tools, file, error)
				     : build(download, pin, error);
	g_ptr_array_add(download->wheels, wheel);
	return wheel->path != NULL;
}

/* Of several wheels that fit, all are taken: the installer knows best which it prefers. */
GPtrArray *wheels_fetch(Tools *tools, const Manifest *manifest, GError **error)
{
	if (!tools_start(tools, error))
		return NULL;

	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);

	for (guint i = pins->len; i-- > 0;) {
		if (((const Package *)pins->pdata[i])->origin == ORIGIN_EDITABLE)
			g_ptr_array_remove_index(pins, i);
	}

	g_autoptr(GPtrArray) files =
		pylock_list_files(tools, pins, manifest_python(manifest), error);
	if (!files)
		return NULL;

	g_autoptr(GPtrArray) wheels = g_ptr_array_new_with_free_func(wheel_free);
	const Download download = { tools, manifest, wheels };

	for (guint i = 0; i < files->len; i++) {
		const LockedFile *file = files->pdata[i];

		if (!add_file(&download, manifest_distribution(manifest, file->name), file, error))
			return NULL;
	}
	return g_steal_pointer(&wheels);
}
