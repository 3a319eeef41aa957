#include "pool/pool.h"

#include "capture/capture.h"
#include "pool/builder.h"
#include "pool/cache.h"
#include "pool/guard.h"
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

Lease *pool_lease(Pool *pool, const Manifest *manifest, GError **error)
{
	const Context *context = tools_context(pool->tools);

	if (!get_ready(pool, error))
		return NULL;

	g_autoptr(Manifest) wheels =
		checkouts_to_wheels(tools_checkouts(pool->tools), manifest, error);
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

	g_autoptr(Manifest) wheels =
		checkouts_to_wheels(tools_checkouts(pool->tools), manifest, error);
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

/* What is known of a checkout is known of its wheel. */
static Manifest *inspect(Installer *installer, const Manifest *manifest, const GPtrArray *pins,
			 GError **error)
{
	Pool *pool = (Pool *)installer;
	g_autoptr(Manifest) wheels =
		checkouts_to_wheels(tools_checkouts(pool->tools), manifest, error);
	g_autoptr(GPtrArray) asked = g_ptr_array_new();

	for (guint i = 0; wheels && i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		const Package *wheel = manifest_find(wheels, pin->kind, pin->name);

		g_ptr_array_add(asked, (void *)(wheel ? wheel : pin));
	}
	return wheels ? inspect_wheels(pool, wheels, asked, error) : NULL;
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

	*pool = (Pool){ { inspect, try_build }, tools, facts_new() };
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
