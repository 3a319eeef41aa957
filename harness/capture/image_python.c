#include "capture/image_python.h"

#include "base/text_find.h"
#include "capture/disk.h"
#include "capture/files.h"
#include "formats/environments/pin.h"

#define NEWEST_MINOR 30

void image_python_free(ImagePython *python)
{
	if (!python)
		return;
	g_free(python->path);
	g_free(python->series);
	g_free(python->library);
	g_free(python->prefix);
	g_free(python->base);
	g_free(python->settings);
	g_free(python);
}

/* Python finds its prefix by the same landmark. */
static gboolean has_standard_library(const FileTree *tree, const char *prefix, const char *library)
{
	g_autofree char *usual = g_build_filename("lib", library, "os.py", NULL);
	g_autofree char *fedora = g_build_filename("lib64", library, "os.py", NULL);

	return files_have(tree, prefix, usual) || files_have(tree, prefix, fedora);
}

/* For a copy or a hard link, whose name does not tell. */
static char *find_only_library(const FileTree *tree, const char *prefix)
{
	g_autofree char *found = NULL;

	for (int minor = 0; minor <= NEWEST_MINOR; minor++) {
		g_autofree char *library = g_strdup_printf("python3.%d", minor);

		if (!has_standard_library(tree, prefix, library))
			continue;
		if (found)
			return NULL;
		found = g_steal_pointer(&library);
	}
	return g_steal_pointer(&found);
}

static char *venv_version(const ImagePython *python)
{
	return text_first_group("(?m)^version(?:_info)? *= *(3\\.\\d+(?:\\.\\d+)?)",
				python->settings);
}

static char *find_library(const FileTree *tree, const ImagePython *python, const char *binary)
{
	char *named = text_first_group("/(python3\\.\\d+t?)[dm]*\\z", binary);
	g_autofree char *version = venv_version(python);
	g_autofree char *series = text_first_group("^(3\\.\\d+)", version);

	if (named)
		return named;
	if (series)
		return g_strconcat("python", series, NULL);
	if (!binary || g_regex_match_simple("/python2[^/]*\\z", binary, G_REGEX_RAW, 0))
		return NULL;
	return find_only_library(tree, python->base);
}

ImagePython *image_python_identify(const FileTree *tree, const char *path)
{
	if (!file_tree_has(tree, path))
		return NULL;

	g_autoptr(ImagePython) python = g_new0(ImagePython, 1);
	g_autofree char *binary = file_tree_resolve(tree, path);
	g_autofree char *above = g_canonicalize_filename("../..", path);

	python->path = g_strdup(path);
	python->settings = files_read(tree, above, "pyvenv.cfg");

	g_autofree char *home = text_field(python->settings, "home", '=');
	gboolean is_copy = home && *home == '/' && (!binary || g_str_has_prefix(binary, above));

	if (is_copy)
		python->base = g_canonicalize_filename("..", home);
	else if (binary)
		python->base = g_canonicalize_filename("../..", binary);

	python->library = find_library(tree, python, binary);
	if (!python->library)
		return NULL;
	if (python->base && !has_standard_library(tree, python->base, python->library))
		g_clear_pointer(&python->base, g_free);
	if (!python->base && !python->settings)
		return NULL;
	python->series = text_first_group("(3\\.\\d+)", python->library);
	python->prefix = g_strdup(python->settings ? above : python->base);
	return g_steal_pointer(&python);
}

static char *version_from_header(const FileTree *tree, const ImagePython *python)
{
	/* Until 3.7 the folder's name ended in "m". */
	g_autofree char *usual = g_strdup_printf("include/%s/patchlevel.h", python->library);
	g_autofree char *old = g_strdup_printf("include/%sm/patchlevel.h", python->library);
	g_autofree char *text =
		files_read(tree, python->base, files_have(tree, python->base, usual) ? usual : old);

	return text_first_group("\"(3\\.\\w+\\.\\w+)", text);
}

static char *version_from_conda(const FileTree *tree, const ImagePython *python)
{
	g_autofree char *folder = g_build_filename(python->base, "conda-meta", NULL);
	g_auto(GStrv) names = file_tree_list(tree, folder);

	for (char **name = names; *name; name++) {
		if (g_str_has_prefix(*name, "python-3."))
			return text_first_group("^python-([\\w.]+)-", *name);
	}
	return NULL;
}

static char *version_from_dpkg(const ImagePython *python, const Manifest *system)
{
	g_autofree char *name = g_strdup_printf("libpython%s-minimal", python->series);
	const Package *deb = manifest_find(system, KIND_DEB, name);

	if (!deb || !g_str_equal(python->base, "/usr"))
		return NULL;

	/* "3.11.0~rc1-1~22.04" */
	g_autofree char *upstream = text_first_group("^([\\w.]+(?:~\\w+)?)", deb->version);
	g_auto(GStrv) parts = g_strsplit(upstream ? upstream : "", "~", -1);

	return g_strjoinv("", parts);
}

char *image_python_version(const FileTree *tree, const ImagePython *python, const Manifest *system)
{
	g_autofree char *start = g_strconcat(python->series, ".", NULL);
	/* The venv comes last, since its base may have been upgraded. */
	char *claims[] = {
		python->base ? version_from_header(tree, python) : NULL,
		python->base ? version_from_conda(tree, python) : NULL,
		python->base ? version_from_dpkg(python, system) : NULL,
		venv_version(python),
	};
	char *version = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(claims); i++) {
		if (!version && claims[i] && g_str_has_prefix(claims[i], start) &&
		    pin_python_is_valid(claims[i]))
			version = g_steal_pointer(&claims[i]);
		g_free(claims[i]);
	}
	return version ? version : g_strdup(python->series);
}
