/*
 * Lists releases, resolves and builds environments. Any thread may call these, and the caller
 * owns every result.
 *
 * UNAVAILABLE is a fact about the versions asked for: no solution, no wheel, a failed build.
 * Trouble with the index, the network or the disk is INFRASTRUCTURE, after retries.
 */
#pragma once

#include "base/context.h"
#include "model/release.h"
#include "pool/lease.h"

typedef struct Provisioner Provisioner;

/* Does no work until asked. A NULL `index_url` leaves the user's pip and uv settings in force. */
Provisioner *provisioner_new(const Context *context, const char *index_url);
void provisioner_free(Provisioner *provisioner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Provisioner, provisioner_free)

/* Asks the indexes in force about one package, and names them for people if they answer. */
char *provision_probe_index(Provisioner *provisioner, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/*
 * Every Release in version order, yanked ones and pre-releases included. For KIND_PYTHON, the
 * minor versions. An unknown package has none.
 */
GPtrArray *provision_list_releases(Provisioner *provisioner, PackageKind kind, const char *name,
				   GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Likewise each build that the channel of a conda package has of it, by build number. */
GPtrArray *provision_list_builds(Provisioner *provisioner, const Package *like,
				 GError **error) G_GNUC_WARN_UNUSED_RESULT;

/*
 * The requirements as they resolved at a Unix time, or as they do now if it is 0. With a NULL
 * `python`, the python3 on PATH, or one that has wheels for them.
 */
Manifest *provision_resolve(Provisioner *provisioner, const char *const *requirements, gint64 when,
			    const char *python, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* When its newest pin was uploaded. */
gboolean provision_newest_upload(Provisioner *provisioner, const Manifest *manifest, gint64 *when,
				 GError **error);

/*
 * Turns manifests into ones that can be built exactly, with a note for each decision: the
 * interpreter is one that we have, at its full version; pins that cannot be had are left out or
 * substituted; what a partial manifest omits is filled in. Manifests that are given together get
 * the same interpreter if they name none, and the same fillings where requirements allow.
 *
 * With `needed`, only the closure of those requirements is kept. A name that no index knows, in
 * a pin that the user wrote, is INPUT.
 */
GPtrArray *provision_prepare(Provisioner *provisioner, const GPtrArray *manifests,
			     const char *const *needed, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Likewise for one, but a whole machine's is not filled in, which might mean installing it. */
Manifest *provision_settle(Provisioner *provisioner, const Manifest *manifest,
			   GError **error) G_GNUC_WARN_UNUSED_RESULT;

/*
 * From now on, what the extras of these requirements need (libtpu for "jax[tpu]") counts as
 * declared in provision_move() and provision_describe(). Not while another thread calls those.
 */
void provision_use_extras(Provisioner *provisioner, const char *const *requirements);

/* Keeps declared requirements, but for those that `from` or `towards` already breaks. */
Manifest *provision_move(Provisioner *provisioner, const Move *move,
			 GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The same top-level packages at their newest releases for that interpreter. */
Manifest *provision_newest(Provisioner *provisioner, const Manifest *manifest,
			   GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Builds a prepared manifest in the cache, and checks the result against it. */
Lease *provision_lease(Provisioner *provisioner, const Manifest *manifest,
		       GError **error) G_GNUC_WARN_UNUSED_RESULT;
/*
 * Builds a prepared manifest for which manifest_is_conda() holds, with pip's packages on top, in a
 * folder that is missing or empty. A failure may leave it half-built.
 */
gboolean provision_build_conda(Provisioner *provisioner, const Manifest *manifest,
			       const char *folder, GError **error);

/* A copy of a prepared manifest whose packages know their dependencies and modules. */
Manifest *provision_describe(Provisioner *provisioner, const Manifest *manifest,
			     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The text of a pylock.toml for a prepared manifest, on its Python and on this platform. */
char *provision_pylock(Provisioner *provisioner, const Manifest *manifest,
		       GError **error) G_GNUC_WARN_UNUSED_RESULT;

typedef struct {
	Package *pin;
	char *path; /* in the cache, or in a folder that serves as an index */
} Wheel;

/*
 * Each Wheel that can install a pin of a prepared manifest here. A pin of a repository has none.
 * Call cache_hold_wheels() first.
 */
GPtrArray *provision_wheels(Provisioner *provisioner, const Manifest *manifest,
			    GError **error) G_GNUC_WARN_UNUSED_RESULT;

/*
 * A copy of any manifest whose pins know their dependencies, as far as the index serves the
 * metadata of their wheels. Installs nothing.
 */
Manifest *provision_ask_requirements(Provisioner *provisioner, const Manifest *manifest,
				     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/*
 * Builds a prepared manifest in an empty folder, whose path is absolute, from copies that share
 * nothing with a cache. Sets `base` to the interpreter that it borrows, or to NULL if it has its
 * own. Not while another thread uses the provisioner.
 */
gboolean provision_restore(Provisioner *provisioner, const Manifest *manifest, const char *folder,
			   const char **base, GError **error);
