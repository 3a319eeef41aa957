#include "capture/capture.h"

#include "capture/accelerator.h"
#include "capture/disk.h"
#include "capture/files.h"

#include <unistd.h>

/* Takes the value, which may be NULL. */
static void add_fact(Manifest *manifest, const char *name, char *value)
{
	if (value)
		manifest_put(manifest, package_new(KIND_HOST, name, value));
	g_free(value);
}

/* NULL for a package that is only known, or removed but for its settings. */
static Package *read_deb(const char *paragraph)
{
	g_autofree char *status = text_field(paragraph, "Status", ':');
	g_autofree char *name = text_field(paragraph, "Package", ':');
	g_autofree char *version = text_field(paragraph, "Version", ':');

	if (!name || !version)
		return NULL;
	if (status &&
	    (g_str_has_suffix(status, "not-installed") || g_str_has_suffix(status, "config-files")))
		return NULL;

	Package *package = package_new(KIND_DEB, name, version);
	package->build = text_field(paragraph, "Architecture", ':');
	return package;
}

static void add_status(Manifest *manifest, const FileTree *tree, const char *folder,
		       const char *file)
{
	g_autofree char *status = files_read(tree, folder, file);
	g_auto(GStrv) paragraphs =
		g_regex_split_simple("\n\n", status ? status : "", G_REGEX_RAW, 0);

	for (char **paragraph = paragraphs; *paragraph; paragraph++) {
		Package *package = read_deb(*paragraph);

		if (!package)
			continue;
		/* A library may be there once for each architecture. */
		if (manifest_find(manifest, KIND_DEB, package->name)) {
			g_autofree char *name = package->name;

			package->name = g_strconcat(name, ":", package->build, NULL);
		}
		manifest_put(manifest, package);
	}
}

static void add_debs(Manifest *manifest, const FileTree *tree, const char *root)
{
	/* Distroless images have a file for each package. */
	g_autofree char *parts = g_build_filename(root, "var/lib/dpkg/status.d", NULL);
	g_auto(GStrv) names = files_list(tree, parts);

	add_status(manifest, tree, root, "var/lib/dpkg/status");
	for (char **name = names; *name; name++)
		add_status(manifest, tree, parts, *name);
}

static char *read_os(const FileTree *tree, const char *root)
{
	g_autofree char *text = files_read(tree, root, "etc/os-release");

	if (!text)
		text = files_read(tree, root, "usr/lib/os-release");

	g_autofree char *quoted = text_field(text, "PRETTY_NAME", '=');
	return quoted ? g_shell_unquote(quoted, NULL) : NULL;
}

static char *read_cpu(const char *root)
{
	g_autofree char *text = disk_read(root, "proc/cpuinfo");
	char *model = text_field(text, "model name", ':');

	return model ? model : text_field(text, "CPU part", ':'); /* all that Arm tells */
}

static char *read_libc(const Manifest *manifest, gboolean is_this_machine)
{
	const Package *deb = manifest_find(manifest, KIND_DEB, "libc6");
	char name[64];

	if (deb)
		return g_strdup_printf("glibc %.*s", (int)strcspn(deb->version, "-"), deb->version);
	if (is_this_machine && confstr(_CS_GNU_LIBC_VERSION, name, sizeof(name)) > 0)
		return g_strdup(name);
	return NULL;
}

void capture_system(Manifest *manifest, const FileTree *tree, const char *root)
{
	add_debs(manifest, tree, root);
	add_fact(manifest, "os", read_os(tree, root));
	add_fact(manifest, "libc", read_libc(manifest, !tree && g_str_equal(root, "/")));
}

void capture_host(Manifest *manifest, const char *root, const char *const *envp)
{
	capture_system(manifest, NULL, root);
	manifest->recorded[KIND_HOST] = TRUE;
	add_fact(manifest, "kernel", disk_read(root, "proc/sys/kernel/osrelease"));
	add_fact(manifest, "cpu", read_cpu(root));
	accelerator_capture(manifest, root, envp);
}
