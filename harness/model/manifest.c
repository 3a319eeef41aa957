#include "model/manifest.h"

#include "model/checksum.h"
#include "model/conda_names.h"

Manifest *manifest_new(void)
{
	Manifest *manifest = g_atomic_rc_box_new0(Manifest);

	manifest->packages = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);
	manifest->unpinned = g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free);
	manifest->notes = g_ptr_array_new_with_free_func(g_free);
	manifest->omissions = g_ptr_array_new_with_free_func((GDestroyNotify)omission_free);
	return manifest;
}

Manifest *manifest_copy(const Manifest *manifest)
{
	Manifest *copy = manifest_new();

	copy->description = g_strdup(manifest->description);
	copy->partial = manifest->partial;
	copy->paste = manifest->paste;
	copy->from_freeze = manifest->from_freeze;
	copy->date = manifest->date;
	copy->may_not_build = manifest->may_not_build;
	memcpy(copy->recorded, manifest->recorded, sizeof(copy->recorded));
	for (guint i = 0; i < manifest->packages->len; i++)
		g_ptr_array_add(copy->packages, package_ref(manifest->packages->pdata[i]));
	for (guint i = 0; i < manifest->unpinned->len; i++)
		g_ptr_array_add(copy->unpinned, requirement_copy(manifest->unpinned->pdata[i]));
	for (guint i = 0; i < manifest->notes->len; i++)
		g_ptr_array_add(copy->notes, g_strdup(manifest->notes->pdata[i]));
	for (guint i = 0; i < manifest->omissions->len; i++) {
		const Omission *omission = manifest->omissions->pdata[i];

		g_ptr_array_add(copy->omissions, omission_new(omission->pin, omission->reason));
	}
	return copy;
}

Manifest *manifest_ref(const Manifest *manifest)
{
	return g_atomic_rc_box_acquire((Manifest *)manifest);
}

static void manifest_clear(void *data)
{
	Manifest *manifest = data;

	g_free(manifest->description);
	g_ptr_array_unref(manifest->packages);
	g_ptr_array_unref(manifest->unpinned);
	g_ptr_array_unref(manifest->notes);
	g_ptr_array_unref(manifest->omissions);
}

void manifest_unref(Manifest *manifest)
{
	if (manifest)
		g_atomic_rc_box_release_full(manifest, manifest_clear);
}

/* Gives the position where the package is, or where it would go. */
static gboolean locate(const Manifest *manifest, PackageKind kind, const char *name, guint *at)
{
	const Package wanted = { .kind = kind, .name = (char *)name };
	guint low = 0;
	guint high = manifest->packages->len;

	while (low < high) {
		guint middle = low + (high - low) / 2;
		int order = package_compare_names(manifest->packages->pdata[middle], &wanted);

		if (order == 0) {
			*at = middle;
			return TRUE;
		}
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	*at = low;
	return FALSE;
}

void manifest_put(Manifest *manifest, Package *package)
{
	guint at;

	manifest->recorded[package->kind] = TRUE;
	if (locate(manifest, package->kind, package->name, &at)) {
		package_unref(manifest->packages->pdata[at]);
		manifest->packages->pdata[at] = package;
	} else {
		g_ptr_array_insert(manifest->packages, (int)at, package);
	}
}

void manifest_remove(Manifest *manifest, PackageKind kind, const char *name)
{
	guint at;

	if (locate(manifest, kind, name, &at))
		g_ptr_array_remove_index(manifest->packages, at);
}

void manifest_omit(Manifest *manifest, const Package *pin, OmissionReason reason)
{
	g_ptr_array_add(manifest->omissions, omission_new(pin, reason));
	manifest_remove(manifest, pin->kind, pin->name);
}

const Omission *manifest_find_omission(const Manifest *manifest, PackageKind kind, const char *name)
{
	if (manifest_find(manifest, kind, name))
		return NULL;
	for (guint i = 0; i < manifest->omissions->len; i++) {
		const Omission *omission = manifest->omissions->pdata[i];

		if (omission->pin->kind == kind && strcmp(omission->pin->name, name) == 0)
			return omission;
	}
	return NULL;
}

void manifest_note(Manifest *manifest, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_ptr_array_add(manifest->notes, g_strdup_vprintf(format, arguments));
	va_end(arguments);
}

guint manifest_count(const Manifest *manifest, PackageKind kind)
{
	guint first;
	guint end;

	locate(manifest, kind, "", &first);
	locate(manifest, kind + 1, "", &end);
	return end - first;
}

const Package *manifest_find(const Manifest *manifest, PackageKind kind, const char *name)
{
	guint at;

	return locate(manifest, kind, name, &at) ? manifest->packages->pdata[at] : NULL;
}

const Package *manifest_find_distribution(const Manifest *manifest, const char *name)
{
	const Package *found = manifest_find(manifest, KIND_PYPI, name);
	guint at;

	for (locate(manifest, KIND_CONDA, "", &at); !found && at < manifest->packages->len; at++) {
		const Package *package = manifest->packages->pdata[at];

		if (package->kind != KIND_CONDA)
			break;
		if (package_provides(package, name))
			found = package;
	}
	if (found)
		return found;

	/* Such as conda's matplotlib, which has no files and only requires matplotlib-base. */
	g_autofree char *held = conda_name_to_distribution(name);
	return held ? manifest_find(manifest, KIND_CONDA, name) : NULL;
}

gboolean manifest_is_conda(const Manifest *manifest)
{
	for (guint i = 0; i < manifest->unpinned->len; i++) {
		if (((const Requirement *)manifest->unpinned->pdata[i])->conda)
			return TRUE;
	}
	return manifest_count(manifest, KIND_CONDA) > 0;
}

const Package *manifest_interpreter(const Manifest *manifest)
{
	const Package *python = manifest_find(manifest, KIND_PYTHON, "python");

	return python ? python : manifest_find(manifest, KIND_CONDA, "python");
}

const char *manifest_python(const Manifest *manifest)
{
	const Package *python = manifest_interpreter(manifest);

	return python ? python->version : NULL;
}

static char *hash_layers(const Manifest *manifest, gboolean rebuildable)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (kind_is_rebuildable(package->kind) != rebuildable)
			continue;
		checksum_add_text(checksum, kind_name(package->kind));
		checksum_add_text(checksum, package->name);
		checksum_add_text(checksum, package->version);
		checksum_add_text(checksum, package->source);
		if (package->kind == KIND_CONDA)
			checksum_add_text(checksum, package->build);
	}
	for (guint i = 0; rebuildable && i < manifest->unpinned->len; i++) {
		const Requirement *requirement = manifest->unpinned->pdata[i];
		g_autofree char *text = requirement_to_text(requirement);

		checksum_add_text(checksum, kind_name(requirement_kind(requirement)));
		checksum_add_text(checksum, text);
	}
	return g_strdup(g_checksum_get_string(checksum));
}

char *manifest_hash(const Manifest *manifest)
{
	return hash_layers(manifest, TRUE);
}

char *manifest_host_hash(const Manifest *manifest)
{
	return hash_layers(manifest, FALSE);
}
