#include "pool/pip/slot.h"

#include "base/file.h"
#include "base/json.h"
#include "base/lock.h"
#include "model/manifest_pins.h"
#include "pool/guard.h"
#include "pool/installed.h"

#include <unistd.h>

#define STATE_FILE "contents.json"

enum {
	SLOTS_KEPT = 4, /* more are made only while all are in use */
	/* Changing a package costs as much as this, besides its size. */
	KILOBYTES_PER_CHANGE = 50,
	/* Rather than undo more than this, and a quarter of an environment, make another. */
	KILOBYTES_WORTH_KEEPING = 20 * 1024,
};

void slot_free(Slot *slot)
{
	if (!slot)
		return;
	if (slot->lock_fd >= 0)
		close(slot->lock_fd);
	g_free(slot->folder);
	venv_free(slot->venv);
	g_hash_table_unref(slot->kilobytes);
	g_free(slot);
}

static char *state_path(const Slot *slot)
{
	return g_build_filename(slot->folder, STATE_FILE, NULL);
}

static void read_state(Slot *slot)
{
	g_autofree char *path = state_path(slot);
	g_autoptr(json_t) state = json_load_file(path, 0, NULL);
	g_autoptr(Manifest) contents = manifest_new();
	const char *name;
	json_t *entry;

	json_object_foreach (state, name, entry) {
		const char *version = json_get_text(entry, "version");
		guint kilobytes = (guint)json_integer_value(json_object_get(entry, "kilobytes"));
		Package *package = package_new(KIND_PYPI, name, version ? version : "");

		package->source = g_strdup(json_get_text(entry, "source"));
		manifest_put(contents, package);
		g_hash_table_insert(slot->kilobytes, g_strdup(name), GUINT_TO_POINTER(kilobytes));
	}
	if (json_is_object(state) && !guard_is_dirty(slot->folder))
		slot->venv->contents = g_steal_pointer(&contents);
}

gboolean slot_begin(const Slot *slot, GError **error)
{
	g_autofree char *path = state_path(slot);

	return file_remove_tree(path, error) && guard_unseal(slot->folder, error);
}

static json_t *state_entry(const Package *pin, Installed *installed)
{
	if (installed)
		installed_read_files(installed);
	return json_pack("{s:s, s:s*, s:I}", "version", pin->version, "source", pin->source,
			 "kilobytes", (json_int_t)(installed ? installed->bytes / 1024 : 0));
}

gboolean slot_commit(const Slot *slot, const Manifest *contents, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(contents);
	g_autoptr(GPtrArray) on_disk = installed_list(slot->venv->site_packages);
	g_autoptr(json_t) state = json_object();

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		json_object_set_new(state, pin->name,
				    state_entry(pin, installed_find(on_disk, pin->name)));
	}

	g_autofree char *path = state_path(slot);
	g_autofree char *text = json_to_text(state, JSON_COMPACT);
	return file_write(path, text, -1, error);
}

/* NULL without an error if it is in use. */
static Slot *slot_open(Tools *tools, const char *parent, guint number,
		       const Interpreter *interpreter, GError **error)
{
	g_autofree char *lock_path = g_strdup_printf("%s/%u/lock", parent, number);
	int lock_fd = lock_try(lock_path, error);

	if (lock_fd < 0)
		return NULL;

	g_autofree char *prefix = g_strdup_printf("%s/%u/venv", parent, number);
	Slot *slot = g_new0(Slot, 1);
	slot->lock_fd = lock_fd;
	slot->folder = g_path_get_dirname(lock_path);
	slot->venv = venv_new(tools, interpreter, prefix);
	slot->kilobytes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	read_state(slot);
	return slot;
}

/* How much of a slot would stay, and how much would go, if it were turned into a manifest. */
typedef struct {
	guint64 kept, undone; /* kilobytes */
} Fit;

static Fit measure(const Slot *slot, const Manifest *manifest)
{
	Fit fit = { 0 };

	for (guint i = 0; slot->venv->contents && i < slot->venv->contents->packages->len; i++) {
		const Package *package = slot->venv->contents->packages->pdata[i];
		guint64 cost =
			GPOINTER_TO_UINT(g_hash_table_lookup(slot->kilobytes, package->name));

		*(manifest_has_pin(manifest, package) ? &fit.kept : &fit.undone) +=
			cost + KILOBYTES_PER_CHANGE;
	}
	return fit;
}

static gboolean is_worth_keeping(Fit fit)
{
	return fit.undone > KILOBYTES_WORTH_KEEPING && fit.undone > (fit.kept + fit.undone) / 4;
}

static gboolean is_nearer(Fit a, Fit b)
{
	if (is_worth_keeping(a) != is_worth_keeping(b))
		return is_worth_keeping(b);
	return a.kept != b.kept ? a.kept > b.kept : a.undone < b.undone;
}

/* One name and version can be two things on two indexes, so each has slots of its own. */
static char *slots_folder(const Tools *tools, const Interpreter *interpreter)
{
	const Settings *settings = index_settings(tools_index(tools));
	g_autofree char *indexes = settings_describe(settings);
	g_autofree char *identity =
		g_strjoin("\n", interpreter->path, settings->strategy, indexes, NULL);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);

	return g_strdup_printf("%s/environments/%s-%.12s", tools_context(tools)->cache_dir,
			       interpreter->version, hash);
}

static gboolean slot_exists(const char *parent, guint number)
{
	g_autofree char *folder = g_strdup_printf("%s/%u", parent, number);

	return g_file_test(folder, G_FILE_TEST_IS_DIR);
}

gboolean slots_hold(const Tools *tools, const Interpreter *interpreter, const Package *pin)
{
	g_autofree char *parent = slots_folder(tools, interpreter);
	gboolean held = FALSE;

	for (guint number = 0; !held && (number < SLOTS_KEPT || slot_exists(parent, number));
	     number++) {
		g_autofree char *path = g_strdup_printf("%s/%u/" STATE_FILE, parent, number);
		g_autoptr(json_t) state = json_load_file(path, 0, NULL);
		json_t *entry = json_object_get(state, pin->name);

		held = g_strcmp0(json_get_text(entry, "version"), pin->version) == 0 &&
		       g_strcmp0(json_get_text(entry, "source"), pin->source) == 0;
	}
	return held;
}

static Slot *choose(Tools *tools, const char *parent, const Interpreter *interpreter,
		    const Manifest *manifest, GError **error)
{
	g_autoptr(Slot) best = NULL;
	GError *failure = NULL;

	for (guint number = 0;; number++) {
		if (best && !slot_exists(parent, number) &&
		    (number >= SLOTS_KEPT || !is_worth_keeping(measure(best, manifest))))
			return g_steal_pointer(&best);

		g_autoptr(Slot) slot = slot_open(tools, parent, number, interpreter, &failure);
		if (failure) {
			g_propagate_error(error, failure);
			return NULL;
		}
		if (slot &&
		    (!best || is_nearer(measure(slot, manifest), measure(best, manifest)))) {
			slot_free(best);
			best = g_steal_pointer(&slot);
		}
	}
}

Slot *slot_acquire(Tools *tools, const Interpreter *interpreter, const Manifest *manifest,
		   GError **error)
{
	g_autofree char *parent = slots_folder(tools, interpreter);
	g_autofree char *lock_path = g_build_filename(parent, "lock", NULL);
	/* Choosing locks each slot for a moment, which another chooser would take for use. */
	g_auto(Descriptor) lock = lock_wait(tools_context(tools), lock_path, error);

	return lock < 0 ? NULL : choose(tools, parent, interpreter, manifest, error);
}
