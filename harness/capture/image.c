#include "capture/image.h"

#include "base/error.h"
#include "base/json.h"
#include "capture/capture.h"
#include "capture/distribution.h"
#include "capture/image_layout.h"
#include "capture/record.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static char *keep_all(char *text)
{
	return g_strdup(text);
}

static char *keep_headers(char *text)
{
	return g_strdup(distribution_cut_description(text));
}

static char *keep_version(char *text)
{
	const char *line = strstr(text, "#define PY_VERSION ");

	return line ? g_strndup(line, strcspn(line, "\n")) : g_strdup("");
}

/* Of the paths in a list, only those of Python's metadata are asked for. */
static void thin_out(json_t *object, const char *key)
{
	const json_t *files = json_object_get(object, key);
	json_t *kept = json_array();

	for (size_t i = 0; i < json_array_size(files); i++) {
		json_t *file = json_array_get(files, i);
		const char *path = json_is_string(file) ? json_string_value(file)
							: json_get_text(file, "_path");

		if (path && (strstr(path, ".dist-info") || strstr(path, ".egg-info")))
			json_array_append(kept, file);
	}
	json_object_set_new(object, key, kept);
}

static char *keep_conda_record(char *text)
{
	g_autoptr(json_t) record = json_loads(text, 0, NULL);

	if (!json_is_object(record))
		return g_strdup("");
	thin_out(record, "files");
	thin_out(json_object_get(record, "paths_data"), "paths");
	return json_to_text(record, JSON_COMPACT);
}

/* All that capture/ reads. The folder does not matter, since a link may lead anywhere. */
static const KeptFile kept_files[] = {
	{ "*-info/METADATA", keep_headers },
	{ "*-info/PKG-INFO", keep_headers },
	{ "*.egg-info", keep_headers },
	{ "*-info/RECORD", record_summarise },
	{ "*-info/WHEEL", keep_all },
	{ "*-info/INSTALLER", keep_all },
	{ "*-info/direct_url.json", keep_all },
	{ "*-info/top_level.txt", keep_all },
	{ "*-info/requires.txt", keep_all },
	{ "*/EGG-INFO/PKG-INFO", keep_headers },
	{ "*/EGG-INFO/*.txt", keep_all },
	{ "*/pyvenv.cfg", keep_all },
	{ "*/conda-meta/*.json", keep_conda_record },
	{ "*/patchlevel.h", keep_version },
	{ "*/os-release", keep_all },
	{ "*/etc/passwd", keep_all },
	{ "*/dpkg/status", keep_all },
	{ "*/dpkg/status.d/*", keep_all },
	/* Deeper down, such a file is PyTorch's weights. */
	{ "*/site-packages/*/*.pth", NULL },
	{ "*/dist-packages/*/*.pth", NULL },
	{ "*/site-packages/*.pth", keep_all },
	{ "*/dist-packages/*.pth", keep_all },
	{ "*/os.py", NULL },
	{ "*/python", NULL },
	{ "*/bin/python*", NULL },
	{ "*/python3", NULL },
	{ 0 },
};

/* The file's name may itself hold a '#'. */
static char *find_archive(const char *argument)
{
	g_autofree char *path = g_strdup(argument);

	while (!g_file_test(path, G_FILE_TEST_EXISTS) && strchr(path, '#'))
		*strrchr(path, '#') = '\0';
	return g_steal_pointer(&path);
}

gboolean capture_is_image(const char *argument)
{
	g_autofree char *path = find_archive(argument);

	return tar_stream_recognises(path);
}

/* Gives the choices of an image, and sets that of an environment. */
static GStrv split_choices(const char *text, char **environment)
{
	g_auto(GStrv) words = g_strsplit(text, "#", -1);
	g_autoptr(GStrvBuilder) choices = g_strv_builder_new();

	for (char **word = words; *word; word++) {
		if (**word == '/') {
			g_free(*environment);
			*environment = g_canonicalize_filename(*word, "/");
		} else if (**word) {
			g_strv_builder_add(choices, *word);
		}
	}
	return g_strv_builder_end(choices);
}

Manifest *capture_image_from(const Context *context, int fd, const char *choices, GError **error)
{
	g_autofree char *environment = NULL;
	g_auto(GStrv) names = split_choices(choices, &environment);
	g_autoptr(Image) image =
		image_archive_read(context, fd, kept_files, (const char *const *)names, error);
	if (!image)
		return NULL;

	g_autoptr(Manifest) manifest = manifest_new();

	if (image->others > 0 && !names[0])
		manifest_note(manifest, "took %s of %u images; add #PLATFORM for another",
			      image->name, image->others + 1);
	capture_system(manifest, image->tree, "/");

	g_autoptr(Layout) layout = image_layout_choose(image, environment, manifest, error);
	if (!layout)
		return NULL;
	capture_layout(manifest, layout);
	if (image->variables)
		capture_variables(manifest, (const char *const *)image->variables);
	return g_steal_pointer(&manifest);
}

Manifest *capture_image(const Context *context, const char *argument, GError **error)
{
	g_autofree char *path = find_archive(argument);
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		error_refuse(error, "cannot read %s: %s", path, g_strerror(errno));
		return NULL;
	}
	context_report(context, PROGRESS_ACTIVITY, "reading %s", path);

	Manifest *manifest = capture_image_from(context, fd, argument + strlen(path), error);

	close(fd);
	if (!manifest)
		g_prefix_error(error, "%s: ", path);
	for (guint i = 0; manifest && i < manifest->notes->len; i++) {
		g_autofree char *note = manifest->notes->pdata[i];

		manifest->notes->pdata[i] = g_strdup_printf("%s: %s", path, note);
	}
	return manifest;
}
