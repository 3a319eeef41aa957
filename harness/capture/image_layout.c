#include "capture/image_layout.h"

#include "base/error.h"
#include "base/text_find.h"
#include "capture/disk.h"
#include "capture/files.h"
#include "capture/image_python.h"

#define DEFAULT_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
#define SURVEY_LIMIT 1000

static const char *variable(const Image *image, const char *name)
{
	return variable_value((const char *const *)image->variables, name);
}

static gboolean is_interpreter_name(const char *name)
{
	return g_str_has_prefix(name, "python") &&
	       !name[strlen("python") + strspn(name + strlen("python"), G_CSET_DIGITS ".t")];
}

static gboolean same_environment(const void *a, const void *b)
{
	const ImagePython *first = a;
	const ImagePython *second = b;

	return g_str_equal(first->prefix, second->prefix) &&
	       g_str_equal(first->library, second->library);
}

/* One ImagePython for each environment, but for the copies that installers keep. */
static GPtrArray *survey(const FileTree *tree)
{
	g_auto(GStrv) paths = file_tree_find(tree, is_interpreter_name);
	GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)image_python_free);

	for (size_t i = 0; paths[i] && i < SURVEY_LIMIT; i++) {
		if (!strstr(paths[i], "/bin/python") || strstr(paths[i], "/pkgs/") ||
		    strstr(paths[i], "/.cache/"))
			continue;

		g_autoptr(ImagePython) python = image_python_identify(tree, paths[i]);

		if (python &&
		    !g_ptr_array_find_with_equal_func(found, python, same_environment, NULL))
			g_ptr_array_add(found, g_steal_pointer(&python));
	}
	return found;
}

/* But for `taken`, which may be NULL. */
static char *list_interpreters(const GPtrArray *all, const ImagePython *taken)
{
	GString *list = g_string_new(NULL);

	for (guint i = 0; i < all->len; i++) {
		const ImagePython *python = all->pdata[i];

		if (!taken || !same_environment(python, taken))
			g_string_append_printf(list, "%s%s (%s)", list->len > 0 ? ", " : "",
					       python->path, python->series);
	}
	return g_string_free(list, FALSE);
}

static ImagePython *find_in_folder(const FileTree *tree, const char *folder, Manifest *manifest)
{
	static const char *const names[] = { "python3", "python" };
	g_autofree char *passed_over = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *path = g_build_filename(folder, names[i], NULL);
		ImagePython *python = image_python_identify(tree, path);

		if (python)
			return python;
		if (!passed_over && file_tree_has(tree, path))
			passed_over = g_steal_pointer(&path);
	}
	if (passed_over)
		manifest_note(manifest, "skipped %s, which is a wrapper script or not CPython 3",
			      passed_over);
	return NULL;
}

static ImagePython *find_on_path(const Image *image, Manifest *manifest)
{
	const char *path = variable(image, "PATH");
	g_auto(GStrv) folders = g_strsplit(path ? path : DEFAULT_PATH, ":", SURVEY_LIMIT);
	ImagePython *python = NULL;

	for (char **folder = folders; *folder && !python; folder++) {
		if (**folder == '/')
			python = find_in_folder(image->tree, *folder, manifest);
	}
	return python;
}

static ImagePython *find_wanted(const FileTree *tree, const char *wanted, Manifest *manifest)
{
	g_autofree char *folder = g_build_filename(wanted, "bin", NULL);

	if (file_tree_has_folder(tree, wanted))
		return find_in_folder(tree, folder, manifest);
	return image_python_identify(tree, wanted);
}

static ImagePython *choose(const Image *image, const char *wanted, Manifest *manifest,
			   GError **error)
{
	g_autoptr(GPtrArray) all = survey(image->tree);
	ImagePython *python =
		wanted ? find_wanted(image->tree, wanted, manifest) : find_on_path(image, manifest);
	g_autofree char *others = list_interpreters(all, python);

	if (python && *others && !wanted)
		manifest_note(
			manifest,
			"took %s (%s), the first Python on %s PATH; it also has %s: add #/PATH "
			"to choose",
			python->path, python->series, variable(image, "PATH") ? "its" : "the usual",
			others);
	if (python)
		return python;
	if (!wanted && all->len == 1) {
		manifest_note(manifest, "took %s, its only Python, which is not on PATH", others);
		return g_ptr_array_steal_index(all, 0);
	}
	if (all->len == 0)
		error_refuse(error, "it holds no CPython 3; give an image or a root file system "
				    "that has one");
	else
		error_refuse(error, "it has no Python %s %s, but has %s; add #/PATH to choose one",
			     wanted ? "at" : "on", wanted ? wanted : "PATH", others);
	return NULL;
}

/* The image's user is a name or a number, perhaps with a group. */
static char *find_home(const Image *image)
{
	const char *given = image->user && *image->user ? image->user : "root";
	g_autofree char *user = g_strndup(given, strcspn(given, ":"));
	g_autofree char *accounts = files_read(image->tree, "/etc", "passwd");

	if (variable(image, "HOME"))
		return g_strdup(variable(image, "HOME"));
	for (char *rest = accounts; rest;) {
		g_auto(GStrv) fields = g_strsplit(strsep(&rest, "\n"), ":", 7);

		if (g_strv_length(fields) == 7 &&
		    (g_str_equal(fields[0], user) || g_str_equal(fields[2], user)))
			return g_strdup(fields[5]);
	}
	return g_strdup(g_str_equal(user, "root") || g_str_equal(user, "0") ? "/root" : "/");
}

typedef struct {
	const FileTree *tree;
	const ImagePython *python;
	GStrvBuilder *folders;
} Search;

static void add_site(const Search *search, const char *prefix, const char *lib, const char *name)
{
	g_autofree char *site = g_build_filename(prefix, lib, search->python->library, name, NULL);

	layout_add_site(search->folders, search->tree, site);
}

static void add_prefix(const Search *search, const char *prefix)
{
	g_autofree char *lib64 = g_build_filename(prefix, "lib64", NULL);
	g_autofree char *real = file_tree_resolve(search->tree, lib64);

	if (real && g_str_has_suffix(real, "/lib64"))
		add_site(search, prefix, "lib64", "site-packages");
	add_site(search, prefix, "lib", "site-packages");
}

static void add_user_site(const Search *search, const Image *image)
{
	const char *base = variable(image, "PYTHONUSERBASE");
	g_autofree char *home = find_home(image);
	g_autofree char *usual = g_build_filename("/", home, ".local", NULL);

	if (!variable(image, "PYTHONNOUSERSITE"))
		add_site(search, base && *base == '/' ? base : usual, "lib", "site-packages");
}

/* Debian and Fedora each patch where their own Python looks. */
static void add_base(const Search *search, const Manifest *system)
{
	const char *base = search->python->base;
	gboolean is_system = g_str_equal(base, "/usr");

	if (is_system && system->recorded[KIND_DEB]) {
		add_site(search, "/usr/local", "lib", "dist-packages");
		layout_add_site(search->folders, search->tree, "/usr/lib/python3/dist-packages");
		add_site(search, "/usr", "lib", "dist-packages");
		return;
	}
	if (is_system && file_tree_has(search->tree, "/usr/lib64"))
		add_prefix(search, "/usr/local");
	add_prefix(search, base);
}

/* In the order of Python's `site` module. */
static GStrv find_folders(const Image *image, const ImagePython *python, const Manifest *system)
{
	g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
	const Search search = { image->tree, python, folders };
	const char *extra = variable(image, "PYTHONPATH");
	g_auto(GStrv) extra_folders = g_strsplit(extra ? extra : "", ":", SURVEY_LIMIT);
	g_autofree char *shared = text_field(python->settings, "include-system-site-packages", '=');

	for (char **folder = extra_folders; *folder; folder++) {
		if (**folder == '/')
			g_strv_builder_add(folders, *folder);
	}
	if (python->settings)
		add_prefix(&search, python->prefix);
	if (python->base && (!shared || g_ascii_strcasecmp(shared, "true") == 0)) {
		add_user_site(&search, image);
		add_base(&search, system);
	}
	return g_strv_builder_end(folders);
}

Layout *image_layout_choose(const Image *image, const char *wanted, Manifest *manifest,
			    GError **error)
{
	g_autoptr(ImagePython) python = choose(image, wanted, manifest, error);

	if (!python)
		return NULL;

	Layout *layout = g_new0(Layout, 1);

	layout->tree = image->tree;
	layout->version = image_python_version(image->tree, python, manifest);
	layout->implementation = g_strdup("cpython");
	layout->prefix = g_strdup(python->prefix);
	layout->folders = find_folders(image, python, manifest);
	if (g_str_equal(layout->version, python->series))
		manifest_note(manifest,
			      "cannot tell which patch release of Python %s the image has",
			      python->series);
	return layout;
}
