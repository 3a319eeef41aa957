/* What pins require, from the metadata that an index serves beside each wheel (PEP 658). */
#include "resolve/pip/pylock.h"

#include "capture/disk.h"
#include "capture/distribution.h"
#include "model/manifest_pins.h"
#include "model/marker.h"
#include "model/requirement.h"

typedef struct {
	Manifest *manifest;
	GPtrArray *names; /* by the position of their URL */
} Inquiry;

/* A requirement that depends on a Python which the manifest does not name is left out. */
static GPtrArray *read_requirements(const char *metadata, const char *python)
{
	g_autofree char *headers = distribution_cut_description(g_utf8_make_valid(metadata, -1));
	g_auto(GStrv) declared = text_fields(headers, "Requires-Dist", ':');
	GPtrArray *requirements = g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free);

	for (char **text = declared; *text; text++) {
		g_autoptr(Requirement) requirement = requirement_parse(*text, NULL);

		if (!requirement ||
		    (!python && requirement->marker && marker_needs_python(requirement->marker)))
			continue;
		if (requirement_applies(requirement, python, NULL))
			g_ptr_array_add(requirements, g_steal_pointer(&requirement));
	}
	return requirements;
}

static gboolean take_metadata(guint position, const HttpResponse *response, void *data,
			      G_GNUC_UNUSED GError **error)
{
	const Inquiry *inquiry = data;

	if (response->status != 200 || !strstr(response->body, "Metadata-Version:"))
		return TRUE;

	Package *pin = package_copy(
		manifest_distribution(inquiry->manifest, inquiry->names->pdata[position]));
	pin->dependencies = read_requirements(response->body, manifest_python(inquiry->manifest));
	manifest_put(inquiry->manifest, pin);
	return TRUE;
}

static GPtrArray *choose_pins(Provisioner *provisioner, const Manifest *manifest,
			      const char *python, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);

	for (guint i = pins->len; i-- > 0;) {
		const Package *pin = pins->pdata[i];

		if (pin->dependencies || pin->origin != ORIGIN_INDEX)
			g_ptr_array_remove_index(pins, i);
	}
	if (!provisioner_look_up(provisioner, pins, error))
		return NULL;
	for (guint i = pins->len; i-- > 0;) {
		const ListedRelease *release = provisioner_release(provisioner, pins->pdata[i]);

		if (!release || !minors_contain(release->wheel_minors, python))
			g_ptr_array_remove_index(pins, i);
	}
	return g_steal_pointer(&pins);
}

static gboolean ask(Provisioner *provisioner, const GPtrArray *files, Manifest *manifest,
		    GError **error)
{
	const HttpOptions options = provisioner_http_options(provisioner);
	g_autoptr(HttpClient) client = http_client_new(provisioner->context, &options);
	g_autoptr(GPtrArray) urls = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	Inquiry inquiry = { manifest, names };

	for (guint i = 0; i < files->len; i++) {
		const LockedFile *file = files->pdata[i];
		g_autofree char *address = locked_file_address(file, provisioner->settings);

		if (!g_str_has_prefix(address, "http") ||
		    (names->len > 0 && g_str_equal(names->pdata[names->len - 1], file->name)))
			continue;
		g_ptr_array_add(names, file->name);
		g_ptr_array_add(urls, g_strconcat(address, ".metadata", NULL));
	}
	g_ptr_array_add(urls, NULL);
	return http_get_all(client, (const char *const *)urls->pdata, "*/*", take_metadata,
			    &inquiry, error);
}

Manifest *provision_ask_requirements(Provisioner *provisioner, const Manifest *manifest,
				     GError **error)
{
	if (!provisioner_start(provisioner, error))
		return NULL;

	const Interpreter *usual = interpreters_default(provisioner->interpreters, error);
	if (!usual)
		return NULL;

	const char *python = manifest_python(manifest) ? manifest_python(manifest) : usual->version;
	g_autoptr(GPtrArray) pins = choose_pins(provisioner, manifest, python, error);
	g_autoptr(GPtrArray) files =
		pins ? pylock_list_files(provisioner, pins, python, error) : NULL;
	g_autoptr(Manifest) described = manifest_copy(manifest);

	return files && ask(provisioner, files, described, error) ? g_steal_pointer(&described)
								  : NULL;
}
