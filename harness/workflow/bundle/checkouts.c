#include "workflow/bundle/checkouts.h"

#include "base/error.h"
#include "base/file.h"
#include "base/temp_folder.h"
#include "formats/archives/bundle_contents.h"
#include "formats/environments/project.h"
#include "formats/environments/pypi_package.h"
#include "formats/records/manifest_json.h"
#include "model/manifest_pins.h"
#include "run/files/copy.h"
#include "tools/checkout/tree.h"

#include <errno.h>

/* Besides the packages at its top. */
#define FOR_THE_BUILD                                                                             \
	"^(src|lib|python|csrc|include|LICENSES|requirements)/|^[^/]*\\.(py|toml|cfg|in|build)$|" \
	"^(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|VERSION|CMakeLists|Cargo|requirements)[^/]*$"
#define NO_PART_OF_IT "^(tests?|docs?|examples?|benchmarks?)$"

/* One that is inside the case's folder keeps its place. */
static char *place_of(const Gathering *gathering, const Package *pin, const char *folder)
{
	return path_below(folder, gathering->root) ? gathering_member(gathering, folder)
						   : g_build_filename("checkouts", pin->name, NULL);
}

static gboolean is_for_the_build(const char *folder, const char *path)
{
	g_autofree char *top = g_strndup(path, strcspn(path, "/"));
	g_autofree char *marker = g_build_filename(folder, top, "__init__.py", NULL);

	if (*path == '.' || strstr(path, "/."))
		return FALSE;
	return g_regex_match_simple(FOR_THE_BUILD, path, G_REGEX_RAW, 0) ||
	       (g_file_test(marker, G_FILE_TEST_EXISTS) &&
		!g_regex_match_simple(NO_PART_OF_IT, top, G_REGEX_RAW, 0));
}

static gboolean gather(Gathering *gathering, const Context *context, GError **error)
{
	g_autoptr(SourceTree) tree = source_tree_list(context, gathering->root);

	for (guint i = 0; i < tree->paths->len; i++) {
		g_autofree char *path = g_build_filename(tree->top, tree->paths->pdata[i], NULL);
		const char *relative = path_below(path, gathering->root);

		if (relative && is_for_the_build(gathering->root, relative) &&
		    !gathering_add_found(gathering, path, error))
			return FALSE;
	}
	return TRUE;
}

/* As in a source archive, this tells the version where there is no history to tell it. */
static char *describe(const Package *pin)
{
	return g_strdup_printf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n", pin->name,
			       pin->version);
}

gboolean bundle_gather_checkouts(Gathering *gathering, const Context *context,
				 const Manifest *manifest, GError **error)
{
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *pin = manifest->packages->pdata[i];
		g_autofree char *folder = project_folder_of(pin);

		if (pin->origin != ORIGIN_EDITABLE)
			continue;
		if (!folder)
			return error_refuse(error,
					    "the checkout of %s is no longer at %s; put it back",
					    pin->name, pin->source);

		g_autofree char *place = place_of(gathering, pin, folder);
		g_autofree char *member = g_build_filename(place, "PKG-INFO", NULL);
		g_autofree char *description = describe(pin);
		/* Its modules are all there, so their imports need not be followed. */
		g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func(g_free);
		Gathering own = *gathering;

		own.root = folder;
		own.destination = place;
		own.scripts = scripts;
		if (!gather(&own, context, error))
			return FALSE;
		if (!bundle_has(gathering->writer, member))
			bundle_add_text(gathering->writer, member, description);
	}
	return TRUE;
}

static gboolean copy_members(const BundleWriter *writer, const char *place, const Package *pin,
			     const char *to, GError **error)
{
	g_autofree char *folder = project_folder_of(pin);
	g_auto(GStrv) members = bundle_list(writer);
	g_autofree char *description = describe(pin);
	g_autofree char *description_path = g_build_filename(to, "PKG-INFO", NULL);

	for (char **member = members; *member; member++) {
		const char *relative = path_below(*member, place);
		g_autofree char *path = relative ? g_build_filename(folder, relative, NULL) : NULL;
		g_autofree char *real = path ? realpath(path, NULL) : NULL;
		g_autofree char *copy = g_build_filename(to, relative, NULL);

		if (real && !copy_file(real, copy))
			return error_infrastructure(error, "cannot copy %s: %s", path,
						    g_strerror(errno));
	}
	return file_write(description_path, description, -1, error);
}

static gboolean check(const Gathering *gathering, Tools *tools, const Package *pin,
		      const char *place, const char *python, GError **error)
{
	g_autoptr(TempFolder) scratch = temp_folder_new(error);
	g_autoptr(GError) failure = NULL;

	if (!scratch || !tools_start(tools, error) ||
	    !copy_members(gathering->writer, place, pin, scratch, error))
		return FALSE;

	g_autoptr(Package) wheel =
		checkouts_build(tools_checkouts(tools), scratch, python, &failure);

	if (wheel || !may_try_again(&failure, error))
		return wheel != NULL;
	return error_refuse(error,
			    "the checkout of %s does not build from the files in the bundle (%s); "
			    "add the missing files with --include",
			    pin->name, failure->message);
}

gboolean bundle_check_checkouts(const Gathering *gathering, Tools *tools, const Manifest *manifest,
				json_t *paths, GError **error)
{
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *pin = manifest->packages->pdata[i];
		g_autofree char *folder = project_folder_of(pin);
		g_autofree char *place = folder ? place_of(gathering, pin, folder) : NULL;

		if (!place)
			continue;
		if (!check(gathering, tools, pin, place, manifest_python(manifest), error))
			return FALSE;
		json_object_set_new(paths, pin->name, json_text(place));
	}
	return TRUE;
}

GPtrArray *bundle_resolve_build_tools(Resolver *resolver, const Manifest *manifest, GError **error)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)manifest_unref);

	for (guint i = 0; i < manifest->packages->len; i++) {
		g_autofree char *folder = project_folder_of(manifest->packages->pdata[i]);
		g_auto(GStrv) needs = folder ? project_build_requirements(folder) : NULL;

		if (!needs || !needs[0])
			continue;

		Manifest *tools = resolver_resolve(resolver, (const char *const *)needs, 0,
						   manifest_python(manifest), error);
		if (!tools)
			return NULL;
		g_ptr_array_add(all, tools);
	}
	return g_steal_pointer(&all);
}

gboolean bundle_redirect_checkouts(json_t *paths, const char *folder, const char *path,
				   GError **error)
{
	g_autofree char *text = file_read_text(path, error);
	g_autoptr(Manifest) manifest = text ? manifest_from_text(text, path, error) : NULL;
	const char *name;
	json_t *place;

	if (!manifest)
		return FALSE;
	json_object_foreach (paths, name, place) {
		const Package *pin = manifest_distribution(manifest, name);

		if (!json_is_string(place) || !bundle_path_is_safe(json_string_value(place)))
			return error_refuse(error, "a checkout must have a path inside the bundle");
		if (!pin || pin->origin != ORIGIN_EDITABLE)
			continue;

		g_autofree char *unpacked =
			g_build_filename(folder, json_string_value(place), NULL);
		Package *moved = package_copy(pin);

		pypi_package_locate(moved, unpacked, NULL);
		moved->origin = ORIGIN_EDITABLE;
		manifest_put(manifest, moved);
	}

	g_autofree char *redirected = manifest_to_text(manifest);
	return file_write(path, redirected, -1, error);
}
