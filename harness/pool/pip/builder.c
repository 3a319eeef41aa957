#include "pool/provisioner.h"

#include "base/error.h"
#include "base/file.h"
#include "model/manifest_pins.h"
#include "pool/cache.h"
#include "pool/guard.h"
#include "pool/pip/slot.h"
#include "resolve/conda/conda.h"
#include "resolve/pip/pin.h"

#include <unistd.h>

void lease_free(Lease *lease)
{
	if (!lease)
		return;
	if (lease->lock_fd >= 0)
		close(lease->lock_fd);
	g_free(lease->prefix);
	g_free(lease->python);
	g_free(lease->library_path);
	g_free(lease);
}

const Interpreter *provisioner_interpreter(Provisioner *provisioner, const Manifest *manifest,
					   GError **error)
{
	const char *version = manifest_python(manifest);

	if (!version)
		return interpreters_default(provisioner->interpreters, error);

	const Interpreter *interpreter =
		interpreters_get(provisioner->interpreters, version, error);
	if (!interpreter || interpreter_is(interpreter, version))
		return interpreter;
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE,
		    "Python %s is not installed, and could not be fetched", version);
	return NULL;
}

static gboolean check_remembered(Provisioner *provisioner, const GPtrArray *pins,
				 const char *python, GError **error)
{
	for (guint i = 0; i < pins->len; i++) {
		g_autofree char *reason =
			provisioner_recall_failure(provisioner, pins->pdata[i], python);

		if (reason) {
			g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE,
					    reason);
			return FALSE;
		}
	}
	return TRUE;
}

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

static void remember(Provisioner *provisioner, const GPtrArray *pins, const char *python,
		     const char *reason)
{
	for (guint i = 0; i < pins->len; i++) {
		if (is_about(reason, pins->pdata[i]))
			provisioner_remember_failure(provisioner, pins->pdata[i], python, reason);
	}
}

static gboolean start_afresh(Provisioner *provisioner, Slot *slot, GError **error)
{
	const char *arguments[] = { "venv",       "--no-project",
				    "--python",   slot->interpreter->path,
				    slot->prefix, NULL };

	g_clear_pointer(&slot->contents, manifest_unref);
	if (!slot_begin(slot, error) || !file_remove_tree(slot->prefix, error) ||
	    !guard_reset(slot->folder, error) || !uv_run(provisioner->uv, arguments, NULL, error))
		return FALSE;
	slot->contents = manifest_new();
	return TRUE;
}

static gboolean holds(const Slot *slot, const GPtrArray *pins)
{
	for (guint i = 0; i < pins->len; i++) {
		if (!manifest_has_pin(slot->contents, pins->pdata[i]))
			return FALSE;
	}
	return slot->contents->packages->len == pins->len;
}

static gboolean build(Provisioner *provisioner, Slot *slot, const Manifest *manifest,
		      gboolean *changed, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);
	g_autoptr(GError) failure = NULL;

	if (!guard_recover_slot(provisioner->context, slot->folder, error))
		return FALSE;

	gboolean sound = slot->contents && !guard_is_dirty(slot->folder) &&
			 g_file_test(slot->python, G_FILE_TEST_IS_EXECUTABLE) &&
			 slot_verify(slot, slot->contents, NULL);

	*changed = !sound || !holds(slot, pins);
	if (!*changed)
		return TRUE;
	if (!(sound ? slot_begin(slot, error) : start_afresh(provisioner, slot, error)))
		return FALSE;
	if (slot_sync(provisioner, slot, manifest, &failure))
		return slot_commit(slot, manifest, error);
	if (!may_try_again(&failure, error))
		return FALSE;

	/* uv resolves and builds before it removes anything, so the venv is usually as it was. */
	if (guard_is_as_sealed(slot->folder))
		slot_commit(slot, slot->contents, NULL);
	remember(provisioner, pins, slot->interpreter->version, failure->message);
	g_propagate_error(error, g_steal_pointer(&failure));
	return FALSE;
}

static Lease *venv_lease(Provisioner *provisioner, const Manifest *manifest, GError **error)
{
	const Interpreter *interpreter = provisioner_interpreter(provisioner, manifest, error);
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);
	if (!interpreter || !check_remembered(provisioner, pins, interpreter->version, error))
		return NULL;

	g_autoptr(Slot) slot = slot_acquire(provisioner, interpreter, manifest, error);
	gboolean changed;
	if (!slot || !build(provisioner, slot, manifest, &changed, error))
		return NULL;
	slot_describe(provisioner, slot, manifest);

	Lease *lease = g_new0(Lease, 1);
	lease->prefix = g_strdup(slot->prefix);
	lease->python = g_strdup(slot->python);
	lease->changed = changed;
	lease->library_path = slot_expose_libpython(slot);
	lease->lock_fd = g_steal_fd(&slot->lock_fd);
	return lease;
}

Lease *provision_lease(Provisioner *provisioner, const Manifest *manifest, GError **error)
{
	const Context *context = provisioner->context;

	if (!provisioner_start(provisioner, error) || !guard_recover(context, error))
		return NULL;

	g_autoptr(Lease) lease = manifest_is_conda(manifest)
					 ? conda_lease(provisioner, manifest, error)
					 : venv_lease(provisioner, manifest, error);
	if (!lease)
		return NULL;
	if (!guard_seal(context, lease, error) ||
	    (lease->changed && !cache_keep_limit(context, error)))
		return NULL;
	return g_steal_pointer(&lease);
}
