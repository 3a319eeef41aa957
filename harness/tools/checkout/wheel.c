#include "tools/checkout/wheel.h"

#include "base/asset.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/process/process.h"
#include "base/temp_folder.h"
#include "base/text_find.h"
#include "base/walk.h"
#include "formats/environments/project.h"
#include "formats/environments/pypi_package.h"
#include "model/checksum.h"
#include "model/version.h"
#include "tools/checkout/tree.h"

#define LINKER "tools/checkout/link.py"
#define FINDER "tools/checkout/finder.py"

typedef struct {
	char *folder;
	guint64 minor;
	Package *wheel;  /* or NULL */
	GError *failure; /* if there is none */
	int lock;        /* keeps the wheel in the cache; or -1 */
} Build;

struct Checkouts {
	const Uv *uv;
	Interpreters *interpreters;
	GMutex mutex;
	GPtrArray *builds;
};

typedef struct {
	const Uv *uv;
	const Interpreter *python;
	const char *folder;
	const SourceTree *tree;
	/* Where the wheel is kept: if it holds nothing that runs could read from the checkout... */
	char *linked;
	char *whole; /* ...and if it does, so that any edit outdates it. */
} Order;

static void build_free(Build *build)
{
	g_free(build->folder);
	package_unref(build->wheel);
	g_clear_error(&build->failure);
	if (build->lock >= 0)
		close(build->lock);
	g_free(build);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

Checkouts *checkouts_new(const Uv *uv, Interpreters *interpreters)
{
	Checkouts *checkouts = g_new0(Checkouts, 1);

	checkouts->uv = uv;
	checkouts->interpreters = interpreters;
	g_mutex_init(&checkouts->mutex);
	checkouts->builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_free);
	return checkouts;
}

void checkouts_free(Checkouts *checkouts)
{
	g_mutex_clear(&checkouts->mutex);
	g_ptr_array_unref(checkouts->builds);
	g_free(checkouts);
}

static char *name_place(const Order *order, gboolean every_file)
{
	g_autofree char *variables = uv_build_variables();
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

	checksum_add_text(checksum, every_file ? "whole" : "linked");
	checksum_add_text(checksum, order->folder);
	checksum_add_text(checksum, order->python->path);
	checksum_add_text(checksum, order->python->version);
	checksum_add_text(checksum, asset_find(LINKER)->data);
	checksum_add_text(checksum, asset_find(FINDER)->data);
	checksum_add_text(checksum, variables);
	source_tree_hash(order->tree, every_file, checksum);
	return g_strdup_printf("%s/" CHECKOUT_BUILDS "/%.32s", order->uv->context->cache_dir,
			       g_checksum_get_string(checksum));
}

static gboolean take_wheel(Build *build, const char *place)
{
	g_auto(Descriptor) lock = lock_existing(place, LOCK_SH);
	g_auto(GStrv) found = walk_matches(place, "*.whl");

	if (lock < 0 || !found[0])
		return FALSE;

	g_autofree char *file = g_path_get_basename(found[0]);
	g_auto(GStrv) parts = g_strsplit(file, "-", 3);
	g_autofree char *path = g_canonicalize_filename(found[0], NULL);

	build->wheel = pypi_package_new(parts[0], parts[1]);
	pypi_package_locate(build->wheel, path, NULL);
	build->lock = g_steal_fd(&lock);
	return TRUE;
}

static gboolean link_wheel(const Order *order, const char *built, const char *copy, GError **error)
{
	const char *argv[] = {
		order->python->path,
		"-I",
		"-c",
		asset_find(LINKER)->data,
		built,
		copy,
		order->folder,
		order->linked,
		order->whole,
		NULL,
	};
	const ProcessSpec spec = { .argv = argv, .input = asset_find(FINDER)->data };
	g_autoptr(ProcessResult) result = process_run(order->uv->context, &spec, error);

	if (!result || result->exit_status == 0)
		return result != NULL;
	return error_infrastructure(error, "cannot keep the build of %s: %s", order->folder,
				    text_last_line(result->err));
}

static gboolean make_wheel(const Order *order, GError **error)
{
	g_autoptr(TempFolder) scratch = temp_folder_new(error);

	if (!scratch)
		return FALSE;

	g_autofree char *name = g_path_get_basename(order->tree->top);
	g_autofree char *top = g_build_filename(scratch, "source", name, NULL);
	g_autofree char *copy = g_build_filename(top, order->tree->project, NULL);
	g_autofree char *built = g_build_filename(scratch, "built", NULL);
	const char *arguments[] = { "build",     "--wheel", "--python", order->python->path,
				    "--out-dir", built,     copy,       NULL };

	context_report(order->uv->context, PROGRESS_ACTIVITY, "building %s for Python %s",
		       order->folder, order->python->version);
	if (source_tree_copy(order->tree, top, error) && uv_run(order->uv, arguments, NULL, error))
		return link_wheel(order, built, copy, error);
	if (error && *error) {
		g_autoptr(GString) message = g_string_new((*error)->message);

		g_string_replace(message, top, order->tree->top, 0);
		g_free((*error)->message);
		(*error)->message = g_strdup(message->str);
	}
	return FALSE;
}

/* Commands take turns, so that the second finds what the first has built. */
static gboolean obtain_wheel(const Uv *uv, const Interpreter *python, Build *build, GError **error)
{
	g_autoptr(SourceTree) tree = source_tree_list(uv->context, build->folder);
	Order order = { uv, python, build->folder, tree, NULL, NULL };
	g_autofree char *linked = order.linked = name_place(&order, FALSE);

	if (take_wheel(build, linked))
		return TRUE;

	g_autofree char *whole = order.whole = name_place(&order, TRUE);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, build->folder, -1);
	g_autofree char *turn =
		g_strdup_printf("%s/" CHECKOUT_BUILDS "/%.16s.lock", uv->context->cache_dir, hash);
	g_auto(Descriptor) lock = lock_wait(uv->context, turn, error);

	if (lock < 0)
		return FALSE;
	if (take_wheel(build, linked) || take_wheel(build, whole))
		return TRUE;
	return make_wheel(&order, error) &&
	       (take_wheel(build, linked) || take_wheel(build, whole) ||
		error_infrastructure(
			error, "the wheel built from %s was removed from the cache; try again",
			build->folder));
}

static const Build *find_build(Checkouts *checkouts, const char *folder, const char *python,
			       GError **error)
{
	guint64 minor = version_release_part(python, 1);

	for (guint i = 0; i < checkouts->builds->len; i++) {
		const Build *build = checkouts->builds->pdata[i];

		if (build->minor == minor && g_str_equal(build->folder, folder))
			return build;
	}

	/* A conda environment's own Python is not there yet, and any of its minor will do. */
	g_autofree char *any = g_strdup_printf("3.%u", (guint)minor);
	const Interpreter *interpreter = interpreters_find(checkouts->interpreters, python);

	if (!interpreter)
		interpreter = interpreters_get(checkouts->interpreters, any, error);
	if (!interpreter)
		return NULL;

	g_autoptr(Build) build = g_new(Build, 1);

	*build = (Build){ .folder = g_strdup(folder), .minor = minor, .lock = -1 };
	if (!obtain_wheel(checkouts->uv, interpreter, build, &build->failure) &&
	    !may_try_again(&build->failure, error))
		return NULL;
	g_ptr_array_add(checkouts->builds, build);
	return g_steal_pointer(&build);
}

Package *checkouts_build(Checkouts *checkouts, const char *folder, const char *python,
			 GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checkouts->mutex);
	const Build *build = find_build(checkouts, folder, python, error);

	if (build && !build->wheel)
		g_propagate_error(error, g_error_copy(build->failure));
	return build && build->wheel ? package_ref(build->wheel) : NULL;
}

Manifest *checkouts_to_wheels(Checkouts *checkouts, const Manifest *manifest, GError **error)
{
	g_autoptr(Manifest) copy = manifest_copy(manifest);
	const char *python = manifest_python(manifest);

	for (guint i = 0; python && i < manifest->packages->len; i++) {
		const Package *pin = manifest->packages->pdata[i];
		g_autofree char *folder = project_folder_of(pin);

		if (!folder)
			continue;

		Package *wheel = checkouts_build(checkouts, folder, python, error);
		if (!wheel)
			return NULL;
		manifest_remove(copy, KIND_PYPI, pin->name);
		manifest_put(copy, wheel);
	}
	return g_steal_pointer(&copy);
}

char *checkouts_find_folder(Checkouts *checkouts, const char *url)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checkouts->mutex);
	const char *place = strstr(url, "/" CHECKOUT_BUILDS "/");
	g_autofree char *end = place ? g_uri_unescape_string(place, NULL) : NULL;

	for (guint i = 0; end && i < checkouts->builds->len; i++) {
		const Build *build = checkouts->builds->pdata[i];
		g_autofree char *path =
			build->wheel ? g_filename_from_uri(build->wheel->source, NULL, NULL) : NULL;

		if (path && g_str_has_suffix(path, end))
			return g_strdup(build->folder);
	}
	return NULL;
}
