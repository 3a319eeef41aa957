#include "workflow/environment/form.h"

#include "base/installation.h"
#include "capture/capture.h"
#include "capture/image.h"
#include "model/day.h"
#include "workflow/environment/colab.h"
#include "workflow/history/history.h"

#include <stdio.h>

#define MANIFESTS "manifests/"
#define SHORT_COMMIT 10

/* On some file systems every file is executable, so its first bytes decide. */
static gboolean is_program(const char *path)
{
	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
	    !g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
		return FALSE;

	g_autofree char *name = g_path_get_basename(path);
	FILE *file = fopen(path, "rbe");
	char start[5] = "";

	if (!file)
		return FALSE;
	gboolean complete = fread(start, 1, 4, file) == 4;
	fclose(file);
	/* A script is run only if it is named like an interpreter, as pyenv's shims are. */
	return complete && (g_str_equal(start, "\177ELF") ||
			    (g_str_has_prefix(start, "#!") && g_str_has_prefix(name, "python") &&
			     !g_str_has_suffix(name, ".py")));
}

static char *find_recorded(const char *folder, const char *name)
{
	static const char *const suffixes[] = { ".json", ".txt", "" };

	for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
		g_autofree char *path = g_strconcat(folder, name, suffixes[i], NULL);

		if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
			return g_steal_pointer(&path);
	}
	return NULL;
}

/* The project's own come before those that ship. */
static char *find_in_manifests(const char *name)
{
	g_autofree char *shipped = installation_path(MANIFESTS);
	char *own = find_recorded(MANIFESTS, name);

	return own || strchr(name, '/') ? own : find_recorded(shipped, name);
}

Form form_of(const char *argument, char **location)
{
	gboolean is_folder = g_file_test(argument, G_FILE_TEST_IS_DIR);
	g_autofree char *python = is_folder ? capture_find_python(argument, NULL) : NULL;

	if (python || is_program(argument)) {
		*location = g_strdup(argument);
		return FORM_LIVE;
	}
	if (capture_is_image(argument)) {
		*location = g_strdup(argument);
		return FORM_IMAGE;
	}
	if (!is_folder && g_file_test(argument, G_FILE_TEST_EXISTS))
		*location = g_strdup(argument);
	else
		*location = find_in_manifests(argument);
	if (*location)
		return FORM_FILE;
	if (g_str_has_prefix(argument, "python") && !strchr(argument, '/'))
		*location = g_find_program_in_path(argument);
	if (*location)
		return FORM_LIVE;

	*location = g_strdup(argument);
	if (colab_recognise(argument))
		return FORM_COLAB;
	if (day_has_shape(argument))
		return FORM_DATE;
	if (g_regex_match_simple("^" TRIAL_PREFIX "\\d{1,9}\\z", argument, G_REGEX_RAW, 0))
		return FORM_TRIAL;
	if (is_folder)
		return FORM_LIVE;
	return strchr(argument, ':') && !strstr(argument, "://") ? FORM_REVISION : FORM_UNKNOWN;
}

gboolean form_is(const char *argument, Form form)
{
	g_autofree char *location = NULL;

	return argument && form_of(argument, &location) == form;
}

static char *label_recorded(const char *file)
{
	if (g_str_has_suffix(file, ".json") || g_str_has_suffix(file, ".txt"))
		return g_strndup(file, strrchr(file, '.') - file);
	return g_strdup(file);
}

char *form_label_path(const char *path)
{
	g_autofree char *here = g_get_current_dir();
	g_autofree char *absolute = g_canonicalize_filename(path, here);
	g_autofree char *shipped = installation_path(MANIFESTS);
	size_t length = strlen(here);

	if (g_str_has_prefix(absolute, shipped))
		return label_recorded(absolute + strlen(shipped));
	if (strncmp(absolute, here, length) != 0 || absolute[length] != '/')
		return g_strdup(path);

	const char *relative = absolute + length + 1;
	if (!g_str_has_prefix(relative, MANIFESTS))
		return g_strdup(relative);
	return label_recorded(relative + strlen(MANIFESTS));
}

char *form_label_revision(const char *argument)
{
	size_t digits = strspn(argument, "0123456789abcdef");

	if (digits < 40 || argument[digits] != ':')
		return g_strdup(argument);
	return g_strdup_printf("%.*s%s", SHORT_COMMIT, argument, argument + digits);
}
