/* Builds prepared manifests. Any thread may call these, and errors are as in resolve/resolver.h. */
#pragma once

#include "pool/lease.h"
#include "resolve/installer.h"
#include "resolve/pip/source.h"
#include "tools/tools.h"

typedef struct Pool Pool;

/* Borrows the tools, and does no work until asked. */
Pool *pool_open(Tools *tools);
void pool_close(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_close)

/* For resolver_new(). The pool owns it. */
Installer *pool_installer(Pool *pool);

/* Builds it in the cache, and checks the result against it. */
Lease *pool_lease(Pool *pool, const Manifest *manifest, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/*
 * Makes the builds from source that a lease needs, and those that are named in `rebuilt`, which may
 * be NULL, even if they were made before. Sets `broken` to the first that fails by itself, with its
 * pin, or to NULL. The caller owns the build.
 */
gboolean pool_find_broken_build(Pool *pool, const Manifest *manifest, const char *const *rebuilt,
				const Package **pin, SourceBuild **broken, GError **error);

/*
 * Builds it in an empty folder, whose path is absolute, from copies that share nothing with a
 * cache. Adds a note if it borrows its interpreter from the cache. A failure may leave files there.
 */
gboolean pool_restore(Pool *pool, Manifest *manifest, const char *folder, GError **error);

/* The shell command that activates it once it is restored in that folder. The caller owns it. */
char *pool_activation(const Manifest *manifest, const char *folder);

/* What a bundle that has all its wheels still lacks, as a note; or NULL. */
const char *pool_bundle_note(const Manifest *manifest);
