#include "resolve/resolver.h"

#include "formats/environments/project.h"
#include "model/version.h"
#include "resolve/conda/conda.h"
#include "resolve/pip/extras.h"
#include "resolve/pip/pip.h"

struct Resolver {
	Resources lent;
};

static const Backend *const backends[BACKEND_COUNT] = {
	[BACKEND_PIP] = &pip_backend,
	[BACKEND_CONDA] = &conda_backend,
};

Resolver *resolver_new(Tools *tools, Installer *installer)
{
	Resolver *resolver = g_new(Resolver, 1);

	resolver->lent = (Resources){
		.tools = tools,
		.installer = installer,
		.extras = extras_new(NULL),
		.checkouts = manifest_new(),
	};
	return resolver;
}

void resolver_free(Resolver *resolver)
{
	if (!resolver)
		return;
	g_ptr_array_unref(resolver->lent.extras);
	manifest_unref(resolver->lent.checkouts);
	g_free(resolver);
}

void resolver_use_extras(Resolver *resolver, const char *const *requirements)
{
	g_ptr_array_unref(resolver->lent.extras);
	resolver->lent.extras = extras_new(requirements);
}

void resolver_use_checkouts(Resolver *resolver, const Manifest *manifest)
{
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *pin = manifest->packages->pdata[i];
		g_autofree char *folder = project_folder_of(pin);

		if (folder)
			manifest_put(resolver->lent.checkouts, package_ref(pin));
	}
}

void resolver_use_prereleases(Resolver *resolver, gboolean wanted)
{
	resolver->lent.prereleases = wanted;
}

void resolver_keep_unbuildable(Resolver *resolver, gboolean kept)
{
	resolver->lent.keeps_unbuildable = kept;
}

GPtrArray *resolver_list_releases(Resolver *resolver, const Package *package, GError **error)
{
	if (!tools_start(resolver->lent.tools, error))
		return NULL;
	return backends[backend_of_package(package)]->list_releases(resolver->lent.tools, package,
								    error);
}

gboolean resolver_newest_upload(Resolver *resolver, const Manifest *manifest, gint64 *when,
				GError **error)
{
	if (!tools_start(resolver->lent.tools, error))
		return FALSE;
	return backends[backend_of(manifest)]->newest_upload(resolver->lent.tools, manifest, when,
							     error);
}

Manifest *resolver_resolve(Resolver *resolver, const char *const *requirements, gint64 when,
			   const char *python, GError **error)
{
	if (!tools_start(resolver->lent.tools, error))
		return NULL;
	return pip_resolve(&resolver->lent, requirements, when, python, error);
}

Manifest *resolver_resolve_around(Resolver *resolver, const char *const *requirements, gint64 when,
				  const char *python, const Move *move, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(Manifest) undated = manifest_new();
	Resources resources = resolver->lent;

	g_strv_builder_addv(builder, (const char **)requirements);
	for (guint i = 0; i < move->pins->len; i++) {
		const Package *pin = move->pins->pdata[i];
		gboolean exact = move->way == MOVE_AFRESH;
		g_autofree char *version = version_public(pin->version);
		g_autofree char *text = g_strconcat(pin->name, exact ? "==" : ">=", version, NULL);

		g_strv_builder_add(builder, text);
		if (exact)
			manifest_put(undated, package_ref(pin));
	}
	resources.undated = undated;
	resources.keeps_unbuildable = TRUE;

	g_auto(GStrv) all = g_strv_builder_end(builder);
	if (!tools_start(resources.tools, error))
		return NULL;
	return pip_resolve(&resources, (const char *const *)all, when, python, error);
}

/* pip's back end serves only if it can serve them all. */
static GPtrArray *prepare(Resolver *resolver, const GPtrArray *manifests,
			  const PrepareOptions *options, GError **error)
{
	BackendId shared = BACKEND_PIP;

	if (!tools_start(resolver->lent.tools, error))
		return NULL;
	for (guint i = 0; i < manifests->len && shared == BACKEND_PIP; i++)
		shared = backend_of(manifests->pdata[i]);
	return backends[shared]->prepare(&resolver->lent, manifests, options, error);
}

GPtrArray *resolver_prepare(Resolver *resolver, const GPtrArray *manifests,
			    const char *const *needed, GError **error)
{
	const PrepareOptions options = { .needed = needed };

	return prepare(resolver, manifests, &options, error);
}

Manifest *resolver_prepare_for_export(Resolver *resolver, const Manifest *manifest, GError **error)
{
	const PrepareOptions options = { .for_export = TRUE };
	g_autoptr(GPtrArray) given = g_ptr_array_new();

	g_ptr_array_add(given, (void *)manifest);

	g_autoptr(GPtrArray) prepared = prepare(resolver, given, &options, error);
	return prepared ? manifest_ref(prepared->pdata[0]) : NULL;
}

Manifest *resolver_describe(Resolver *resolver, const Manifest *manifest, GError **error)
{
	if (!tools_start(resolver->lent.tools, error))
		return NULL;
	return backends[backend_of(manifest)]->describe(&resolver->lent, manifest, error);
}

Manifest *resolver_move(Resolver *resolver, const Move *move, GError **error)
{
	if (!tools_start(resolver->lent.tools, error))
		return NULL;
	return backends[backend_of(move->from)]->move(&resolver->lent, move, error);
}

Manifest *resolver_newest(Resolver *resolver, const Manifest *manifest, GError **error)
{
	if (!tools_start(resolver->lent.tools, error))
		return NULL;
	return backends[backend_of(manifest)]->newest(&resolver->lent, manifest, error);
}
