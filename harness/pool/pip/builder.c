/* pip's environments are venvs, and one in the pool is changed in place from lease to lease. */
#include "pool/builder.h"

#include "base/error.h"
#include "base/file.h"
#include "base/shell_word.h"
#include "capture/distribution.h"
#include "model/manifest_pins.h"
#include "pool/cache.h"
#include "pool/guard.h"
#include "pool/installed.h"
#include "pool/pip/slot.h"

/* Our messages start with the pin that they are about, and uv's first line quotes it. */
static gboolean is_about(const char *reason, const Package *pin)
{
	g_autofree char *ours = g_strdup_printf("%s %s has no wheel", pin->name, pin->version);
	g_autofree char *text = package_pin(pin);
	g_autofree char *quoted = g_strdup_printf("`%s`", text);
	const char *first_quote = strchr(reason, '`');

	return g_str_has_prefix(reason, ours) ||
	       (g_str_has_prefix(reason, "Failed to") && first_quote &&
		g_str_has_prefix(first_quote, quoted));
}

static void remember(PinFacts *facts, const GPtrArray *pins, const char *python, const char *reason)
{
	for (guint i = 0; i < pins->len; i++) {
		if (is_about(reason, pins->pdata[i]))
			facts_add_failure(facts, pins->pdata[i], python, reason);
	}
}

static gboolean start_afresh(const Slot *slot, GError **error)
{
	return slot_begin(slot, error) && file_remove_tree(slot->venv->prefix, error) &&
	       guard_reset(slot->folder, error) && venv_create(slot->venv, error);
}

static gboolean holds(const Venv *venv, const GPtrArray *pins)
{
	for (guint i = 0; i < pins->len; i++) {
		if (!manifest_has_pin(venv->contents, pins->pdata[i]))
			return FALSE;
	}
	return venv->contents->packages->len == pins->len;
}

static gboolean build(PinFacts *facts, const Slot *slot, const Manifest *manifest,
		      gboolean *changed, GError **error)
{
	const Venv *venv = slot->venv;
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);
	g_autoptr(GError) failure = NULL;

	if (!guard_recover_slot(venv->uv->context, slot->folder, error))
		return FALSE;

	gboolean sound = venv->contents && !guard_is_dirty(slot->folder) &&
			 g_file_test(venv->python, G_FILE_TEST_IS_EXECUTABLE) &&
			 venv_verify(venv, venv->contents, NULL);

	*changed = !sound || !holds(venv, pins);
	if (!*changed)
		return TRUE;
	if (!(sound ? slot_begin(slot, error) : start_afresh(slot, error)))
		return FALSE;
	if (venv_sync(venv, manifest, &failure))
		return slot_commit(slot, manifest, error);
	if (!may_try_again(&failure, error))
		return FALSE;

	/* uv resolves and builds before it removes anything, so the venv is usually as it was. */
	if (guard_is_as_sealed(slot->folder))
		slot_commit(slot, venv->contents, NULL);
	if (!index_confirm(venv->index, failure->message, error))
		return FALSE;
	remember(facts, pins, venv->interpreter->version, failure->message);
	return error_pass_on(error, &failure);
}

/* Read now, while it is installed, since describing it later would need another build. */
static void note_packages(PinFacts *facts, const Venv *venv, const Manifest *manifest)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);
	g_autoptr(GPtrArray) on_disk = installed_list(venv->site_packages);
	const Layout layout = { .version = venv->interpreter->version };
	const char *python = manifest_python(manifest) ? manifest_python(manifest) : layout.version;

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		const Installed *installed = installed_find(on_disk, pin->name);
		g_autoptr(Package) known = facts_seen(facts, pin, python);
		g_autoptr(Package) seen =
			installed && !known ? distribution_read(&layout, installed->folder) : NULL;

		if (seen)
			facts_add_seen(facts, pin, python, seen);
	}
}

static Lease *lease_venv(Tools *tools, PinFacts *facts, const Manifest *manifest, GError **error)
{
	const Interpreter *interpreter =
		interpreters_for(tools_interpreters(tools), manifest, error);
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);

	if (!interpreter)
		return NULL;
	for (guint i = 0; i < pins->len; i++) {
		if (!facts_check(facts, pins->pdata[i], interpreter->version, error))
			return NULL;
	}

	g_autoptr(Slot) slot = slot_acquire(tools, interpreter, manifest, error);
	gboolean changed;
	if (!slot || !build(facts, slot, manifest, &changed, error))
		return NULL;
	note_packages(facts, slot->venv, manifest);

	Lease *lease = g_new0(Lease, 1);
	lease->prefix = g_strdup(slot->venv->prefix);
	lease->python = g_strdup(slot->venv->python);
	lease->changed = changed;
	lease->library_path = venv_expose_libpython(slot->venv);
	lease->lock_fd = g_steal_fd(&slot->lock_fd);
	return lease;
}

/* A venv only links to its interpreter, which may be one that we fetched into the cache. */
static gboolean keep_python(const Context *context, const Venv *venv, Manifest *manifest,
			    GError **error)
{
	g_autofree char *cache = realpath(context->cache_dir, NULL);

	if (!cache || !path_below(venv->interpreter->path, cache))
		return TRUE;
	manifest_note(manifest,
		      "its Python is in %s; `lastgood gc` spares it, but do not remove that folder",
		      cache);
	return cache_lend_python(context, venv->python, error);
}

static gboolean restore(Tools *tools, Manifest *manifest, const char *folder, GError **error)
{
	const Interpreter *interpreter =
		interpreters_for(tools_interpreters(tools), manifest, error);

	if (!interpreter)
		return FALSE;

	/* People edit what they keep, and through a hard link that would reach every trial. */
	g_autoptr(Venv) venv = venv_new(tools, interpreter, folder);
	venv->copies_files = TRUE;
	if (!venv_create(venv, error) || !venv_sync(venv, manifest, error))
		return FALSE;
	g_free(venv_expose_libpython(venv));
	return keep_python(tools_context(tools), venv, manifest, error);
}

static char *activation(const char *folder)
{
	g_autofree char *script = g_build_filename(folder, "bin", "activate", NULL);
	g_autofree char *quoted = shell_word_quote(script);

	return g_strconcat(". ", quoted, NULL);
}

const Builder pip_builder = { .lease = lease_venv, .restore = restore, .activation = activation };
