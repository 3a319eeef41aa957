/*
 * What a command needs to know of an installed environment, where another machine builds them.
 * Each file has both halves: the asking, and the answering on that machine.
 */
#pragma once

#include "executors/remote/far/server.h"
#include "workflow/upstream/wheels.h"
#include "workflow/workspace.h"

/* `lastgood worker --serve`: answers these and runs jobs, until the connection ends. */
void questions_serve(const Context *context);

/* Borrows both arguments. */
Installer *remote_installer_new(Remote *remote, const IndexOptions *index);
void remote_installer_free(Installer *installer);
json_t *answer_inspect(const Inquiry *inquiry, GError **error);
json_t *answer_try_build(const Inquiry *inquiry, GError **error);
json_t *answer_find_tools(const Inquiry *inquiry, GError **error);

/* As overlaps_find(), in the manifest's environment, wherever the workspace builds it. */
gboolean ask_overlaps(const Workspace *workspace, const Manifest *manifest,
		      const char *const *names, GPtrArray *overlaps, GError **error);
json_t *answer_overlaps(const Inquiry *inquiry, GError **error);

/* Likewise for wheel_files_read(). */
WheelFiles *ask_wheel_files(const Workspace *workspace, const Manifest *manifest,
			    const Package *package, GError **error) G_GNUC_WARN_UNUSED_RESULT;
json_t *answer_wheel_files(const Inquiry *inquiry, GError **error);

/* Of the machine that makes the workspace's runs. The caller owns it. */
char *ask_host_hash(const Workspace *workspace, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The live environment at that path of the other machine, or for NULL its usual one. */
Manifest *ask_snapshot(const Workspace *workspace, const char *path,
		       GError **error) G_GNUC_WARN_UNUSED_RESULT;
json_t *answer_snapshot(const Inquiry *inquiry, GError **error);
