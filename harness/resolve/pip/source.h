/*
 * Builds a release from its source archive with chosen build tools. We keep those wheels ourselves,
 * since uv's cache would hand out a wheel whatever tools it was built with.
 */
#pragma once

#include "tools/tools.h"

typedef enum {
	REUSE_SAME_TOOLS, /* a kept wheel serves if these tools would have built it */
	REUSE_ANY,
	REUSE_NOTHING,
} Reuse;

typedef struct {
	char *wheel;   /* its path; NULL if it did not build */
	char *failure; /* then "NAME VERSION failed to build (...)" */
	UvBuild told;  /* of a wheel that was kept, only the tools */
} SourceBuild;

void source_build_free(SourceBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceBuild, source_build_free)

/*
 * For the Python and with the build tools of a prepared manifest. A build that fails is a result,
 * and no error. The caller owns it.
 */
SourceBuild *source_build(Tools *tools, const Package *pin, const Manifest *manifest, Reuse reuse,
			  GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Likewise, with whatever tools it needs as they were at a Unix time. */
SourceBuild *source_build_at(Tools *tools, const Package *pin, const char *python, gint64 when,
			     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Gives the manifest those of the tools that it lacks, as they were at a Unix time. */
gboolean source_add_tools(Tools *tools, Manifest *manifest, const Manifest *used, gint64 when,
			  GError **error);

/* "failed to build (...)", from an error of uv. The caller owns the result. */
char *describe_build_failure(const char *message);
