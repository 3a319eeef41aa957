#include "base/process/mounts.h"

#include "base/process/network.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FD_PATH "/proc/self/fd/%d"

/* A mount's folders, opened before any mount can hide them. */
typedef struct {
	int real;
	int upper;
	int work;
} Sources;

void mount_free(Mount *each)
{
	g_free(each->path);
	g_free(each->upper);
	g_free(each->work);
	g_free(each);
}

GVariant *mounts_pack(const GPtrArray *mounts)
{
	GVariantBuilder builder;

	g_variant_builder_init(&builder, G_VARIANT_TYPE(MOUNTS_TYPE));
	for (guint i = 0; mounts && i < mounts->len; i++) {
		const Mount *each = mounts->pdata[i];

		g_variant_builder_add(&builder, "(i^ay^ay^ay)", each->kind, each->path,
				      each->upper ? each->upper : "", each->work ? each->work : "");
	}
	return g_variant_builder_end(&builder);
}

GPtrArray *mounts_unpack(GVariant *packed)
{
	GPtrArray *mounts = g_ptr_array_new_with_free_func((GDestroyNotify)mount_free);

	for (gsize i = 0; i < g_variant_n_children(packed); i++) {
		Mount *each = g_new(Mount, 1);

		g_variant_get_child(packed, i, "(i^ay^ay^ay)", &each->kind, &each->path,
				    &each->upper, &each->work);
		g_ptr_array_add(mounts, each);
	}
	return mounts;
}

static gboolean bind_folder(int source, const char *path)
{
	g_autofree char *from = g_strdup_printf(FD_PATH, source);

	return mount(from, path, NULL, MS_BIND | MS_REC, NULL) == 0;
}

/* Without "volatile", the end of each run would wait for the whole disk to be flushed. */
static gboolean lay_over(const Sources *sources, const char *path)
{
	g_autofree char *options = g_strdup_printf("lowerdir=" FD_PATH ",upperdir=" FD_PATH
						   ",workdir=" FD_PATH ",userxattr,volatile",
						   sources->real, sources->upper, sources->work);

	return mount("lastgood", path, "overlay", 0, options) == 0;
}

/* Through mount_setattr(), which older releases of glibc do not declare. */
static gboolean set_read_only(const char *path, gboolean read_only)
{
	const struct {
		guint64 set, clear, propagation, namespace;
	} change = { .set = read_only ? MS_RDONLY : 0, .clear = read_only ? 0 : MS_RDONLY };

	return syscall(SYS_mount_setattr, AT_FDCWD, path, read_only ? AT_RECURSIVE : 0, &change,
		       sizeof(change)) == 0;
}

static gboolean make_mount(const Mount *each, const Sources *sources)
{
	switch (each->kind) {
	case MOUNT_SHARED:
		return bind_folder(sources->real, each->path);
	case MOUNT_OVERLAY:
		return lay_over(sources, each->path);
	case MOUNT_OVERLAY_IF_ABLE:
		return lay_over(sources, each->path) || bind_folder(sources->real, each->path);
	case MOUNT_REPLACED:
		return bind_folder(sources->upper, each->path);
	case MOUNT_READ_ONLY:
		return set_read_only(each->path, TRUE);
	case MOUNT_WRITABLE:
		set_read_only(each->path, FALSE);
		return TRUE;
	}
	return FALSE;
}

gboolean mounts_enter(const GPtrArray *mounts)
{
	g_autofree Sources *sources = g_new(Sources, mounts->len);
	IdentityMaps identity;

	network_prepare(&identity);
	if (!namespace_enter(CLONE_NEWNS, &identity) ||
	    mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) != 0)
		return FALSE;
	for (guint i = 0; i < mounts->len; i++) {
		const Mount *each = mounts->pdata[i];

		sources[i].real = open(each->path, O_PATH | O_CLOEXEC);
		sources[i].upper = open(each->upper, O_PATH | O_CLOEXEC);
		sources[i].work = open(each->work, O_PATH | O_CLOEXEC);
	}
	for (guint i = 0; i < mounts->len; i++) {
		if (!make_mount(mounts->pdata[i], &sources[i]))
			return FALSE;
	}
	return TRUE;
}

void mounts_refresh(const GPtrArray *mounts)
{
	for (guint i = 0; i < mounts->len; i++) {
		const Mount *each = mounts->pdata[i];

		if (each->kind == MOUNT_OVERLAY)
			mount(NULL, each->path, NULL, MS_REMOUNT, NULL);
	}
}
