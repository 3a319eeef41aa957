#include "pool/pool.h"

#include "capture/capture.h"
#include "model/manifest_pins.h"
#include "pool/builder.h"
#include "pool/cache.h"
#include "pool/guard.h"
#include "pool/pip/sources.h"
#include "resolve/backend.h"

struct Pool {
	Installer installer; /* first, so that a pointer to it is one to the pool */
	Tools *tools;
	PinFacts *facts;
};

static const Builder *builder_of(const Manifest *manifest)
{
	static const Builder *const builders[BACKEND_COUNT] = {
		[BACKEND_PIP] = &pip_builder,
		[BACKEND_CONDA] = &conda_builder,
	};

	return builders[backend_of(manifest)];
}

static gboolean get_ready(Pool *pool, GError **error)
{
	return tools_start(pool->tools, error) && guard_recover(tools_context(pool->tools), error);
}

/* A copy in which all that we build is a wheel. */
static Manifest *to_wheels(Pool *pool, const Manifest *manifest, GError **error)
{
	g_autoptr(Manifest) built = sources_to_wheels(pool->tools, pool->facts, manifest, error);

	return built ? checkouts_to_wheels(tools_checkouts(pool->tools), built, error) : NULL;
}

gboolean pool_find_broken_build(Pool *pool, const Manifest *manifest, const char *const *rebuilt,
				const Package **pin, SourceBuild **broken, GError **error)
{
	return get_ready(pool, error) &&
	       sources_find_broken(pool->tools, manifest, rebuilt, pin, broken, error);
}

Lease *pool_lease(Pool *pool, const Manifest *manifest, GError **error)
{
	const Context *context = tools_context(pool->tools);

	if (!get_ready(pool, error))
		return NULL;

	g_autoptr(Manifest) wheels = to_wheels(pool, manifest, error);
	g_autoptr(Lease) lease =
		wheels ? builder_of(manifest)->lease(pool->tools, pool->facts, wheels, error)
		       : NULL;
	if (!lease || !guard_seal(context, lease, error) ||
	    (lease->changed && !cache_keep_limit(context, error)))
		return NULL;
	return g_steal_pointer(&lease);
}

gboolean pool_restore(Pool *pool, Manifest *manifest, const char *folder, GError **error)
{
	if (!get_ready(pool, error))
		return FALSE;

	g_autoptr(Manifest) wheels = to_wheels(pool, manifest, error);
	if (!wheels || !builder_of(manifest)->restore(pool->tools, wheels, folder, error))
		return FALSE;
	for (guint i = manifest->notes->len; i < wheels->notes->len; i++)
		manifest_note(manifest, "%s", (const char *)wheels->notes->pdata[i]);
	return TRUE;
}

char *pool_activation(const Manifest *manifest, const char *folder)
{
	return builder_of(manifest)->activation(folder);
}

const char *pool_bundle_note(const Manifest *manifest)
{
	return builder_of(manifest)->bundle_note;
}

/* NULL unless every one of the pins has been seen installed. */
static Manifest *recall(PinFacts *facts, const GPtrArray *pins, const char *python)
{
	g_autoptr(Manifest) all = manifest_new();

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		g_autoptr(Package) seen = facts_seen(facts, pin, python);

		if (!seen)
			return NULL;

		/* A package's own metadata may give it another name than its pin has. */
		Package *named = package_copy(seen);
		g_free(named->name);
		named->name = g_strdup(pin->name);
		manifest_put(all, named);
	}
	return g_steal_pointer(&all);
}

/* For the packages that building the environment has told nothing about. */
static gboolean ask_interpreter(Pool *pool, const Lease *lease, const GPtrArray *pins,
				const char *python, GError **error)
{
	g_autoptr(Manifest) captured =
		capture_python(tools_context(pool->tools), lease->python, error);

	for (guint i = 0; captured && i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		const Package *seen = manifest_find(captured, pin->kind, pin->name);

		facts_add_seen(pool->facts, pin, python, seen ? seen : pin);
	}
	return captured != NULL;
}

static Manifest *inspect_wheels(Pool *pool, const Manifest *manifest, const GPtrArray *pins,
				GError **error)
{
	const char *python = manifest_python(manifest);
	Manifest *seen = recall(pool->facts, pins, python);

	if (seen)
		return seen;

	g_autoptr(Lease) lease = pool_lease(pool, manifest, error);
	if (!lease)
		return NULL;
	seen = recall(pool->facts, pins, python);
	if (!seen && ask_interpreter(pool, lease, pins, python, error))
		seen = recall(pool->facts, pins, python);
	return seen;
}

/* What is known of a checkout or a source archive is known of its wheel. */
static Manifest *inspect(Installer *installer, const Manifest *manifest, const GPtrArray *pins,
			 GError **error)
{
	Pool *pool = (Pool *)installer;
	g_autoptr(Manifest) built =
		sources_to_any_wheels(pool->tools, pool->facts, manifest, error);
	g_autoptr(Manifest) wheels =
		built ? checkouts_to_wheels(tools_checkouts(pool->tools), built, error) : NULL;
	g_autoptr(Manifest) unbuilt = manifest_new();
	g_autoptr(GPtrArray) asked = g_ptr_array_new();

	if (!wheels)
		return NULL;
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		const Package *wheel = manifest_find(wheels, pin->kind, pin->name);

		if (manifest_find(manifest, pin->kind, pin->name) &&
		    !manifest_find(built, pin->kind, pin->name))
			manifest_put(unbuilt, package_new(pin->kind, pin->name, pin->version));
		else
			g_ptr_array_add(asked, (void *)(wheel ? wheel : pin));
	}

	Manifest *seen = inspect_wheels(pool, wheels, asked, error);
	if (seen)
		manifest_put_all(seen, unbuilt);
	return seen;
}

static Manifest *find_tools(Installer *installer, const Package *pin, const char *python,
			    gint64 when, gboolean *builds, GError **error)
{
	g_autoptr(SourceBuild) build =
		source_build_at(((Pool *)installer)->tools, pin, python, when, error);

	*builds = build && build->wheel;
	return build ? manifest_ref(build->told.tools) : NULL;
}

static gboolean try_build(Installer *installer, const Interpreter *interpreter, const Package *pin,
			  GError **error)
{
	Pool *pool = (Pool *)installer;

	return pin_try_build(pool->tools, pool->facts, interpreter, pin, error);
}

Pool *pool_open(Tools *tools)
{
	Pool *pool = g_new(Pool, 1);

	*pool = (Pool){ { inspect, try_build, find_tools }, tools, facts_new() };
	return pool;
}

void pool_close(Pool *pool)
{
	if (!pool)
		return;
	facts_free(pool->facts);
	g_free(pool);
}

Installer *pool_installer(Pool *pool)
{
	return &pool->installer;
}
