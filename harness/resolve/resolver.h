/*
 * Lists releases and chooses versions. Any thread may call these, and the caller owns every result.
 *
 * UNAVAILABLE is a fact about the versions asked for: no solution, no wheel, a failed build.
 * Trouble with the index, the network or the disk is INFRASTRUCTURE, after retries.
 */
#pragma once

#include "model/release.h"
#include "resolve/installer.h"
#include "tools/tools.h"

typedef struct Resolver Resolver;

/* Borrows both, and does no work until asked. */
Resolver *resolver_new(Tools *tools, Installer *installer);
void resolver_free(Resolver *resolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resolver, resolver_free)

/*
 * From now on, what the extras of these requirements need (libtpu for "jax[tpu]") counts as
 * declared in resolver_move() and resolver_describe(). Not while another thread calls those.
 */
void resolver_use_extras(Resolver *resolver, const char *const *requirements);

/*
 * From now on, resolver_resolve() takes the manifest's checkouts from their folders, and always
 * includes the current folder's. Not while another thread calls that.
 */
void resolver_use_checkouts(Resolver *resolver, const Manifest *manifest);

/*
 * Whether resolver_resolve() takes pre-releases, as pip's --pre. Not while another thread resolves.
 */
void resolver_use_prereleases(Resolver *resolver, gboolean wanted);

/*
 * Whether a date keeps a release that has no wheel for its Python and does not build. Otherwise it
 * takes one with a wheel, if it can, and records the omission. Not while another thread resolves.
 */
void resolver_keep_unbuildable(Resolver *resolver, gboolean kept);

/*
 * Every Release of it in version order, yanked ones and pre-releases included: for the interpreter
 * the minor versions and the patch releases before its own, and for a conda package each build. An
 * unknown package has none.
 */
GPtrArray *resolver_list_releases(Resolver *resolver, const Package *package,
				  GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* When its newest pin was uploaded. */
gboolean resolver_newest_upload(Resolver *resolver, const Manifest *manifest, gint64 *when,
				GError **error);

/*
 * The requirements as they resolved at a Unix time, or as they do now if it is 0. With a NULL
 * `python`, the python3 on PATH, or one that has wheels for them. One may be a project's folder,
 * such as ".[test]".
 */
Manifest *resolver_resolve(Resolver *resolver, const char *const *requirements, gint64 when,
			   const char *python, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Likewise, with the pins of a move that is afresh. Exact ones may be of a later date. */
Manifest *resolver_resolve_around(Resolver *resolver, const char *const *requirements, gint64 when,
				  const char *python, const Move *move,
				  GError **error) G_GNUC_WARN_UNUSED_RESULT;

/*
 * Turns manifests into ones that can be built exactly, with a note for each decision and an
 * omission for each pin that is left out: the interpreter is one that we have, at its full version;
 * pins that cannot be had are left out or substituted; what a partial manifest lacks is filled in.
 * Manifests that are given together get the same back end, the same interpreter if they name none,
 * the same fillings where requirements allow, and build tools of the same names.
 *
 * With `needed`, only the closure of those requirements is kept. A name that no index knows, in
 * a pin that the user wrote, is INPUT.
 */
GPtrArray *resolver_prepare(Resolver *resolver, const GPtrArray *manifests,
			    const char *const *needed, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Likewise for one, but a whole machine's is not filled in, which might mean installing it. */
Manifest *resolver_prepare_for_export(Resolver *resolver, const Manifest *manifest,
				      GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* A copy of a prepared manifest whose packages know their dependencies and modules. */
Manifest *resolver_describe(Resolver *resolver, const Manifest *manifest,
			    GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Keeps declared requirements, but for those that `from` or `towards` already breaks. */
Manifest *resolver_move(Resolver *resolver, const Move *move,
			GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The same top-level packages at their newest releases for that interpreter. */
Manifest *resolver_newest(Resolver *resolver, const Manifest *manifest,
			  GError **error) G_GNUC_WARN_UNUSED_RESULT;
