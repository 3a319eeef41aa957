#include "model/package.h"

#include "model/conda_names.h"
#include "model/conda_version.h"
#include "model/version.h"

static const struct {
	const char *name;
	gboolean rebuildable;
	int (*compare)(const char *a, const char *b);
} kinds[KIND_COUNT] = {
	[KIND_PYTHON] = { "python", TRUE, version_compare },
	[KIND_PYPI] = { "pypi", TRUE, version_compare },
	[KIND_CONDA] = { "conda", TRUE, conda_version_compare },
	[KIND_BUILD] = { "build", TRUE, version_compare },
	[KIND_VARIABLE] = { "variable", TRUE, strcmp },
	[KIND_ACCELERATOR] = { "accelerator", FALSE, strverscmp },
	[KIND_HOST] = { "host", FALSE, strverscmp },
	[KIND_DEB] = { "deb", FALSE, strverscmp },
};

static const char *const origins[ORIGIN_COUNT] = {
	[ORIGIN_INDEX] = "index", [ORIGIN_URL] = "url",           [ORIGIN_VCS] = "vcs",
	[ORIGIN_LOCAL] = "local", [ORIGIN_EDITABLE] = "editable", [ORIGIN_SYSTEM] = "system",
};

Package *package_new(PackageKind kind, const char *name, const char *version)
{
	Package *package = g_atomic_rc_box_new0(Package);

	package->kind = kind;
	package->name = g_strdup(name);
	package->version = g_strdup(version);
	return package;
}

Package *package_copy(const Package *package)
{
	Package *copy = package_new(package->kind, package->name, package->version);

	copy->origin = package->origin;
	copy->source = g_strdup(package->source);
	copy->build = g_strdup(package->build);
	copy->hash = g_strdup(package->hash);
	copy->filled_in = package->filled_in;
	copy->dependencies = package->dependencies ? g_ptr_array_ref(package->dependencies) : NULL;
	copy->optional = package->optional ? g_ptr_array_ref(package->optional) : NULL;
	copy->modules = g_strdupv(package->modules);
	copy->provides = g_strdupv(package->provides);
	return copy;
}

Package *package_ref(const Package *package)
{
	return g_atomic_rc_box_acquire((Package *)package);
}

static void package_clear(void *data)
{
	Package *package = data;

	g_free(package->name);
	g_free(package->version);
	g_free(package->source);
	g_free(package->build);
	g_free(package->hash);
	g_clear_pointer(&package->dependencies, g_ptr_array_unref);
	g_clear_pointer(&package->optional, g_ptr_array_unref);
	g_strfreev(package->modules);
	g_strfreev(package->provides);
}

void package_unref(Package *package)
{
	if (package)
		g_atomic_rc_box_release_full(package, package_clear);
}

int package_compare_names(const Package *a, const Package *b)
{
	if (a->kind != b->kind)
		return a->kind < b->kind ? -1 : 1;
	return strcmp(a->name, b->name);
}

gboolean package_same_pin(const Package *a, const Package *b)
{
	if (!a || !b || a == b)
		return a == b;
	if (g_strcmp0(a->source, b->source) != 0)
		return FALSE;
	if (a->kind == KIND_CONDA && a->build && b->build && strcmp(a->build, b->build) != 0)
		return FALSE;
	return strcmp(a->version, b->version) == 0 ||
	       kind_compare_versions(a->kind, a->version, b->version) == 0;
}

static char *conda_pin(const Package *package)
{
	g_autofree char *release = package_release(package);

	return g_strconcat(package->source ? package->source : "", package->source ? "::" : "",
			   package->name, package->build ? "=" : "==", release, NULL);
}

char *package_pin(const Package *package)
{
	if (package->kind == KIND_VARIABLE)
		return g_strconcat(package->name, "=", package->version, NULL);
	if (package->kind == KIND_CONDA)
		return conda_pin(package);
	if (package->kind == KIND_BUILD)
		return g_strconcat(package->name, package->build ? ">=" : "<=", package->version,
				   NULL);
	if (package->source)
		return g_strconcat(package->name, " @ ", package->source, NULL);
	return g_strconcat(package->name, "==", package->version, NULL);
}

char *package_release(const Package *package)
{
	return g_strjoin("=", package->version, package->kind == KIND_CONDA ? package->build : NULL,
			 NULL);
}

char *package_describe_release(const Package *package)
{
	g_autoptr(GMatchInfo) match = NULL;

	if (!package->source || !g_str_has_prefix(package->source, "git+"))
		return package_release(package);

	g_autoptr(GRegex) commit =
		g_regex_new("@([0-9a-f]{10})[0-9a-f]{30,}(#|$)", G_REGEX_RAW, 0, NULL);
	if (!g_regex_match(commit, package->source, 0, &match))
		return package_release(package);

	g_autofree char *id = g_match_info_fetch(match, 1);
	return g_strconcat(package->version, *package->version ? "@" : "", id, NULL);
}

Package *package_at_release(const Package *like, const char *release)
{
	Package *pin = package_new(like->kind, like->name, release);
	char *build = strchr(pin->version, '=');

	if (package_may_be_built(like))
		pin->build = g_strdup(BUILD_FROM_SOURCE);
	if (like->kind != KIND_CONDA)
		return pin;
	pin->source = g_strdup(like->source);
	if (build) {
		pin->build = g_strdup(build + 1);
		*build = '\0';
	}
	return pin;
}

int package_compare_releases(const Package *a, const Package *b)
{
	if (a->kind == KIND_CONDA)
		return conda_release_compare(a->version, a->build, b->version, b->build);
	return kind_compare_versions(a->kind, a->version, b->version);
}

gboolean package_provides(const Package *package, const char *distribution)
{
	if (package->kind != KIND_CONDA)
		return FALSE;
	if (package->provides)
		return g_strv_contains((const char *const *)package->provides, distribution);

	/* Without a list of its files, only the name tells. */
	g_autofree char *held = conda_name_to_distribution(package->name);
	return g_strcmp0(held, distribution) == 0;
}

gboolean package_may_be_built(const Package *package)
{
	return package->kind == KIND_PYPI && g_strcmp0(package->build, BUILD_FROM_SOURCE) == 0;
}

Package *package_to_be_built(const Package *package)
{
	Package *copy = package_copy(package);

	g_free(copy->build);
	copy->build = g_strdup(BUILD_FROM_SOURCE);
	return copy;
}

gboolean package_is_interpreter(const Package *package)
{
	return package->kind == KIND_PYTHON ||
	       (package->kind == KIND_CONDA && strcmp(package->name, "python") == 0);
}

const char *kind_name(PackageKind kind)
{
	return kinds[kind].name;
}

gboolean kind_from_name(const char *name, PackageKind *kind)
{
	for (PackageKind each = 0; each < KIND_COUNT; each++) {
		if (g_strcmp0(name, kinds[each].name) == 0) {
			*kind = each;
			return TRUE;
		}
	}
	return FALSE;
}

gboolean kind_is_rebuildable(PackageKind kind)
{
	return kinds[kind].rebuildable;
}

int kind_compare_versions(PackageKind kind, const char *a, const char *b)
{
	return kinds[kind].compare(a, b);
}

const char *origin_name(PackageOrigin origin)
{
	return origins[origin];
}

gboolean origin_from_name(const char *name, PackageOrigin *origin)
{
	for (PackageOrigin each = 0; each < ORIGIN_COUNT; each++) {
		if (g_strcmp0(name, origins[each]) == 0) {
			*origin = each;
			return TRUE;
		}
	}
	return FALSE;
}
