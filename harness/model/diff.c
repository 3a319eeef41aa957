#include "model/diff.h"

#include "model/version.h"

Change *change_new(const Package *from, const Package *to)
{
	Change *change = g_new0(Change, 1);

	change->from = from ? package_ref(from) : NULL;
	change->to = to ? package_ref(to) : NULL;
	return change;
}

void change_free(Change *change)
{
	if (!change)
		return;
	package_unref(change->from);
	package_unref(change->to);
	g_free(change);
}

const Package *change_subject(const Change *change)
{
	return change->to ? change->to : change->from;
}

gboolean change_is_rebuild(const Change *change)
{
	return change->from && change->to && *change->from->version &&
	       kind_compare_versions(change->to->kind, change->from->version,
				     change->to->version) == 0;
}

static gboolean is_minor_of(const char *minor, const char *full)
{
	const char *dot = strchr(minor, '.');

	return dot && !strchr(dot + 1, '.') &&
	       version_release_part(minor, 0) == version_release_part(full, 0) &&
	       version_release_part(minor, 1) == version_release_part(full, 1);
}

static gboolean same_release(const Package *a, const Package *b)
{
	if (package_same_pin(a, b))
		return TRUE;
	if (a->kind == KIND_PYTHON)
		return is_minor_of(a->version, b->version) || is_minor_of(b->version, a->version);
	/* One URL, and one side does not tell which version is behind it. */
	return a->source && g_strcmp0(a->source, b->source) == 0 && (!*a->version || !*b->version);
}

static gboolean builds_differ(const Package *a, const Package *b)
{
	if (a->build && b->build && !g_str_equal(a->build, b->build))
		return TRUE;
	if (!a->hash || !b->hash)
		return FALSE;
	/* The hash of an archive says nothing about the hash of its files. */
	return strncmp(a->hash, b->hash, strcspn(a->hash, ":") + 1) == 0 &&
	       !g_str_equal(a->hash, b->hash);
}

gboolean packages_differ(const Package *a, const Package *b)
{
	return a != b && (!a || !b || !same_release(a, b) || builds_differ(a, b));
}

/* Every machine has a CPU and a kernel, so a side that names none, as an image, does not know. */
static gboolean is_comparable(const Manifest *from, const Manifest *to, const Package *old,
			      const Package *new)
{
	PackageKind kind = (old ? old : new)->kind;

	return from->recorded[kind] && to->recorded[kind] && (kind != KIND_HOST || (old && new));
}

static const Package *package_at(const Manifest *manifest, guint position)
{
	return position < manifest->packages->len ? manifest->packages->pdata[position] : NULL;
}

GPtrArray *manifest_diff(const Manifest *from, const Manifest *to)
{
	GPtrArray *changes = g_ptr_array_new_with_free_func((GDestroyNotify)change_free);
	guint i = 0;
	guint j = 0;

	for (;;) {
		const Package *old = package_at(from, i);
		const Package *new = package_at(to, j);

		if (!old && !new)
			return changes;

		int order = old && new ? package_compare_names(old, new) : 0;

		if (order < 0)
			new = NULL;
		if (order > 0)
			old = NULL;
		i += old != NULL;
		j += new != NULL;

		if (is_comparable(from, to, old, new) && packages_differ(old, new))
			g_ptr_array_add(changes, change_new(old, new));
	}
}
