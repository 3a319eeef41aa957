#include "capture/layout.h"

#include "base/error.h"
#include "base/process/process.h"
#include "base/text_find.h"
#include "capture/capture.h"
#include "capture/disk.h"
#include "capture/files.h"
#include "formats/environments/pin.h"

#include <sys/stat.h>

#define ANSWER_SECONDS 60

/* Imports only what is built in, so that no file in the current folder can stand in for it. */
static const char question[] = "import sys\n"
			       "print('\\nversion=' + sys.version.split()[0].rstrip('+'))\n"
			       "print('implementation=' + sys.implementation.name)\n"
			       "print('prefix=' + sys.prefix)\n"
			       "for folder in filter(None, sys.path): print('folder=' + folder)\n";

void layout_free(Layout *layout)
{
	if (!layout)
		return;
	g_free(layout->version);
	g_free(layout->implementation);
	g_free(layout->prefix);
	g_strfreev(layout->folders);
	g_free(layout);
}

/* A link whose target is gone counts: the venv can still be read. */
static char *find_in_folder(const char *folder, GError **error)
{
	static const char *const names[] = { "bin/python", "bin/python3" };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *python = g_build_filename(folder, names[i], NULL);

		if (g_file_test(python, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_SYMLINK))
			return g_canonicalize_filename(python, NULL);
	}
	error_refuse(error,
		     "%s has no bin/python; name the top folder of a venv or a conda environment",
		     folder);
	return NULL;
}

static char *find_current(GError **error)
{
	static const char *const variables[] = { "VIRTUAL_ENV", "CONDA_PREFIX" };

	for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
		const char *folder = g_getenv(variables[i]);
		char *python = folder && *folder ? find_in_folder(folder, NULL) : NULL;

		if (python)
			return python;
	}

	g_autofree char *python = g_find_program_in_path("python3");
	if (python)
		return g_canonicalize_filename(python, NULL);
	error_refuse(error, "no environment is active and PATH has no python3; "
			    "name a venv or an interpreter");
	return NULL;
}

char *capture_find_python(const char *path, GError **error)
{
	if (!path)
		return find_current(error);
	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		return find_in_folder(path, error);
	if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
		return g_canonicalize_filename(path, NULL);
	error_refuse(error, "%s is neither a Python interpreter nor the folder of an environment",
		     path);
	return NULL;
}

void layout_add_site(GStrvBuilder *folders, const FileTree *tree, const char *site)
{
	g_auto(GStrv) names = files_list(tree, site);

	g_strv_builder_add(folders, site);
	for (char **name = names; *name; name++) {
		g_autofree char *text =
			g_str_has_suffix(*name, ".pth") ? files_read(tree, site, *name) : NULL;

		for (char *rest = text; rest;) {
			const char *line = g_strstrip(strsep(&rest, "\n"));
			g_autofree char *folder = g_canonicalize_filename(line, site);

			if (*line && files_have_folder(tree, folder))
				g_strv_builder_add(folders, folder);
		}
	}
}

/* The system may have upgraded the interpreter under a venv. */
static gboolean replaced_since(const char *python, const char *path)
{
	struct stat binary;
	struct stat written;

	return stat(python, &binary) == 0 && stat(path, &written) == 0 &&
	       binary.st_ctime > written.st_mtime;
}

/* NULL unless pyvenv.cfg tells all, and can be trusted. */
static Layout *read_venv(const char *python)
{
	g_autofree char *prefix = g_canonicalize_filename("../..", python);
	g_autofree char *path = g_build_filename(prefix, "pyvenv.cfg", NULL);
	g_autofree char *settings = disk_read(path, NULL);
	g_autofree char *shared = text_field(settings, "include-system-site-packages", '=');
	g_autofree char *version = text_field(settings, "version_info", '=');

	if (!version)
		version = text_field(settings, "version", '=');
	if (!version || !shared || g_ascii_strcasecmp(shared, "false") != 0 ||
	    replaced_since(python, path))
		return NULL;

	g_auto(GStrv) parts = g_strsplit(version, ".", -1); /* virtualenv writes 3.8.10.final.0 */
	if (g_strv_length(parts) < 3)
		return NULL;

	g_autofree char *release = g_strjoin(".", parts[0], parts[1], parts[2], NULL);
	g_autofree char *site =
		g_strdup_printf("%s/lib/python%s.%s/site-packages", prefix, parts[0], parts[1]);
	if (!pin_python_is_valid(release) || !g_file_test(site, G_FILE_TEST_IS_DIR))
		return NULL;

	g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
	layout_add_site(folders, NULL, site);

	Layout *layout = g_new0(Layout, 1);
	layout->version = g_steal_pointer(&release);
	layout->implementation = g_strdup("cpython"); /* others name their lib/ differently */
	layout->prefix = g_steal_pointer(&prefix);
	layout->folders = g_strv_builder_end(folders);
	return layout;
}

static Layout *ask(const Context *context, const char *python, GError **error)
{
	const char *argv[] = { python, "-B", "-E", "-c", question, NULL };
	const ProcessSpec spec = { .argv = argv, .timeout = ANSWER_SECONDS };
	g_autoptr(ProcessResult) result = process_run(context, &spec, error);

	if (!result)
		return NULL;

	g_autoptr(Layout) layout = g_new0(Layout, 1);
	layout->version = text_field(result->out, "version", '=');
	layout->implementation = text_field(result->out, "implementation", '=');
	layout->prefix = text_field(result->out, "prefix", '=');
	layout->folders = text_fields(result->out, "folder", '=');
	if (result->exit_status == 0 && layout->prefix && layout->version &&
	    pin_python_is_valid(layout->version))
		return g_steal_pointer(&layout);

	const char *complaint = text_last_line(result->err);
	error_refuse(error, "%s is not a working Python 3%s%s", python, *complaint ? ": " : "",
		     complaint);
	return NULL;
}

Layout *layout_inspect(const Context *context, const char *python, GError **error)
{
	g_autofree char *absolute = g_canonicalize_filename(python, NULL);
	Layout *layout = read_venv(absolute);

	return layout ? layout : ask(context, absolute, error);
}

char *layout_version_on_path(const Context *context)
{
	g_autofree char *python = g_find_program_in_path("python3");
	g_autoptr(Layout) found = python ? layout_inspect(context, python, NULL) : NULL;

	return found ? g_strdup(found->version) : NULL;
}
