#include "workflow/remote/questions.h"

#include "formats/records/manifest_json.h"
#include "model/manifest_pins.h"
#include "model/requirement.h"
#include "pool/facts.h"

typedef struct {
	Installer interface;
	Remote *remote;
	const IndexOptions *index;
	PinFacts *facts; /* what the other machine has told so far */
} RemoteInstaller;

static json_t *requirements_to_json(const GPtrArray *requirements)
{
	json_t *list = requirements ? json_array() : json_null();

	for (guint i = 0; requirements && i < requirements->len; i++) {
		const Requirement *each = requirements->pdata[i];

		json_array_append_new(list,
				      json_pack("{s:o, s:o, s:o, s:o, s:o, s:b, s:b}", "name",
						json_text(each->name), "extras",
						json_from_strv((const char *const *)each->extras),
						"specifier", json_text(each->specifier), "url",
						json_text(each->url), "marker",
						json_text(each->marker), "conda", each->conda,
						"only_if_present", each->only_if_present));
	}
	return list;
}

static GPtrArray *requirements_from_json(const json_t *list)
{
	if (!json_is_array(list))
		return NULL;

	GPtrArray *requirements = g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free);

	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *json = json_array_get(list, i);
		Requirement *each = g_new(Requirement, 1);

		*each = (Requirement){
			.name = g_strdup(json_get_text(json, "name")),
			.extras = json_to_strv(json_object_get(json, "extras")),
			.specifier = g_strdup(json_get_text(json, "specifier")),
			.url = g_strdup(json_get_text(json, "url")),
			.marker = g_strdup(json_get_text(json, "marker")),
			.conda = json_is_true(json_object_get(json, "conda")),
			.only_if_present = json_is_true(json_object_get(json, "only_if_present")),
		};
		g_ptr_array_add(requirements, each);
	}
	return requirements;
}

/* Not known is not the same as none. */
static json_t *names_to_json(char **names)
{
	return names ? json_from_strv((const char *const *)names) : json_null();
}

static GStrv names_from_json(const json_t *list)
{
	return json_is_array(list) ? json_to_strv(list) : NULL;
}

static json_t *seen_to_json(const Package *seen)
{
	return json_pack("{s:o, s:o, s:o, s:o}", "dependencies",
			 requirements_to_json(seen->dependencies), "optional",
			 requirements_to_json(seen->optional), "modules",
			 names_to_json(seen->modules), "provides", names_to_json(seen->provides));
}

static Package *seen_from_json(const Package *pin, const json_t *json)
{
	Package *seen = package_new(pin->kind, pin->name, pin->version);

	seen->dependencies = requirements_from_json(json_object_get(json, "dependencies"));
	seen->optional = requirements_from_json(json_object_get(json, "optional"));
	seen->modules = names_from_json(json_object_get(json, "modules"));
	seen->provides = names_from_json(json_object_get(json, "provides"));
	return seen;
}

json_t *answer_inspect(const Inquiry *inquiry, GError **error)
{
	const json_t *asked = json_object_get(inquiry->request, "pins");
	const Manifest *manifest = inquiry->manifest;
	g_autoptr(GPtrArray) pins = g_ptr_array_new();

	for (size_t i = 0; i < json_array_size(asked); i++) {
		const json_t *pin = json_array_get(asked, i);
		PackageKind kind = (PackageKind)json_integer_value(json_object_get(pin, "kind"));

		g_ptr_array_add(pins,
				(void *)manifest_find(manifest, kind, json_get_text(pin, "name")));
	}

	Installer *installer = pool_installer(inquiry->pool);
	g_autoptr(Manifest) installed = installer->inspect(installer, manifest, pins, error);
	json_t *answer = installed ? json_array() : NULL;

	for (guint i = 0; installed && i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		const Package *seen = manifest_find(installed, pin->kind, pin->name);

		json_array_append_new(answer, seen_to_json(seen ? seen : pin));
	}
	return answer;
}

static gboolean learn(const RemoteInstaller *self, const Manifest *manifest, const GPtrArray *pins,
		      GError **error)
{
	json_t *asked = json_array();

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		json_array_append_new(
			asked, json_pack("{s:i, s:s}", "kind", (int)pin->kind, "name", pin->name));
	}

	json_t *question = json_pack("{s:s, s:o}", "type", "inspect", "pins", asked);
	g_autoptr(json_t) answer = remote_ask(self->remote, question, manifest, self->index, error);

	for (guint i = 0; answer && i < pins->len; i++) {
		g_autoptr(Package) seen = seen_from_json(pins->pdata[i], json_array_get(answer, i));

		facts_add_seen(self->facts, pins->pdata[i], manifest_python(manifest), seen);
	}
	return answer != NULL;
}

static Manifest *inspect(Installer *installer, const Manifest *manifest, const GPtrArray *pins,
			 GError **error)
{
	const RemoteInstaller *self = (RemoteInstaller *)installer;
	const char *python = manifest_python(manifest);
	g_autoptr(GPtrArray) unknown = g_ptr_array_new();

	for (guint i = 0; i < pins->len; i++) {
		g_autoptr(Package) seen = facts_seen(self->facts, pins->pdata[i], python);

		if (!seen)
			g_ptr_array_add(unknown, pins->pdata[i]);
	}
	if (unknown->len > 0 && !learn(self, manifest, unknown, error))
		return NULL;

	Manifest *all = manifest_new();

	for (guint i = 0; i < pins->len; i++)
		manifest_put(all, facts_seen(self->facts, pins->pdata[i], python));
	return all;
}

/* Its manifest has an interpreter and the one pin. */
json_t *answer_try_build(const Inquiry *inquiry, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(inquiry->manifest);
	Installer *installer = pool_installer(inquiry->pool);
	const Interpreter *interpreter =
		interpreters_for(tools_interpreters(inquiry->tools), inquiry->manifest, error);

	return interpreter && installer->try_build(installer, interpreter, pins->pdata[0], error)
		       ? json_true()
		       : NULL;
}

/* Takes the question. */
static json_t *ask_about_pin(Installer *installer, json_t *question, const Package *pin,
			     const char *python, GError **error)
{
	const RemoteInstaller *self = (RemoteInstaller *)installer;
	g_autoptr(Manifest) manifest = manifest_new();

	manifest_set_python(manifest, python);
	manifest_put(manifest, package_ref(pin));
	return remote_ask(self->remote, question, manifest, self->index, error);
}

static gboolean try_build(Installer *installer, const Interpreter *interpreter, const Package *pin,
			  GError **error)
{
	g_autoptr(json_t) answer = ask_about_pin(installer, json_pack("{s:s}", "type", "try_build"),
						 pin, interpreter->version, error);

	return answer != NULL;
}

/* Its manifest is like that of answer_try_build(). */
json_t *answer_find_tools(const Inquiry *inquiry, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(inquiry->manifest);
	Installer *installer = pool_installer(inquiry->pool);
	gint64 when = json_integer_value(json_object_get(inquiry->request, "when"));
	gboolean builds;
	g_autoptr(Manifest) tools =
		installer->find_tools(installer, pins->pdata[0], manifest_python(inquiry->manifest),
				      when, &builds, error);
	g_autofree char *text = tools ? manifest_to_text(tools) : NULL;

	return text ? json_pack("{s:s, s:b}", "tools", text, "builds", builds) : NULL;
}

static Manifest *find_tools(Installer *installer, const Package *pin, const char *python,
			    gint64 when, gboolean *builds, GError **error)
{
	g_autoptr(json_t) answer = ask_about_pin(
		installer, json_pack("{s:s, s:I}", "type", "find_tools", "when", (json_int_t)when),
		pin, python, error);
	const char *text = json_get_text(answer, "tools");

	*builds = json_is_true(json_object_get(answer, "builds"));
	return answer ? manifest_from_text(text ? text : "", "the other machine's answer", error)
		      : NULL;
}

Installer *remote_installer_new(Remote *remote, const IndexOptions *index)
{
	RemoteInstaller *self = g_new(RemoteInstaller, 1);

	*self = (RemoteInstaller){ { inspect, try_build, find_tools }, remote, index, facts_new() };
	return &self->interface;
}

void remote_installer_free(Installer *installer)
{
	facts_free(((RemoteInstaller *)installer)->facts);
	g_free(installer);
}
