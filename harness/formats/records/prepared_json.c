#include "formats/records/prepared_json.h"

#include "base/error.h"
#include "formats/records/manifest_json.h"

static json_t *omission_to_json(const Omission *omission)
{
	const Package *pin = omission->pin;

	return json_pack("{s:s, s:o, s:o, s:o, s:s}", "kind", kind_name(pin->kind), "name",
			 json_text(pin->name), "version", json_text(pin->version), "modules",
			 json_from_strv((const char *const *)pin->modules), "reason",
			 omission_reason_name(omission->reason));
}

json_t *prepared_to_json(const Manifest *manifest)
{
	g_autofree char *text = manifest_to_text(manifest);
	json_t *omissions = json_array();

	for (guint i = 0; i < manifest->omissions->len; i++)
		json_array_append_new(omissions, omission_to_json(manifest->omissions->pdata[i]));
	return json_pack("{s:o, s:o, s:o}", "manifest", json_text(text), "notes",
			 json_from_texts(manifest->notes), "omissions", omissions);
}

static gboolean add_omission(Manifest *manifest, const json_t *json)
{
	const char *kind_text = json_get_text(json, "kind");
	const char *name = json_get_text(json, "name");
	const char *version = json_get_text(json, "version");
	PackageKind kind;
	OmissionReason reason;

	if (!kind_text || !name || !version || !kind_from_name(kind_text, &kind) ||
	    !omission_reason_from_name(json_get_text(json, "reason"), &reason))
		return FALSE;

	g_autoptr(Package) pin = package_new(kind, name, version);
	pin->modules = json_to_strv(json_object_get(json, "modules"));
	g_ptr_array_add(manifest->omissions, omission_new(pin, reason));
	return TRUE;
}

Manifest *prepared_from_json(const json_t *json, const char *origin, GError **error)
{
	const char *text = json_get_text(json, "manifest");
	g_autoptr(Manifest) manifest = manifest_from_text(text ? text : "", origin, error);
	g_auto(GStrv) notes = json_to_strv(json_object_get(json, "notes"));
	const json_t *omissions = json_object_get(json, "omissions");

	if (!manifest)
		return NULL;
	for (size_t i = 0; notes[i]; i++)
		manifest_note(manifest, "%s", notes[i]);
	for (size_t i = 0; i < json_array_size(omissions); i++) {
		if (add_omission(manifest, json_array_get(omissions, i)))
			continue;
		error_refuse(error, "%s is damaged where it lists what was left out; bisect again",
			     origin);
		return NULL;
	}
	return g_steal_pointer(&manifest);
}
