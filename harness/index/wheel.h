/* What the name of a file on an index says, and which Pythons of this machine can install it. */
#pragma once

#include <glib.h>

/* A set of CPython 3 minor versions: bit 10 stands for 3.10. */
typedef guint32 Minors;

#define MINOR_LIMIT 32
#define MINORS_ALL G_MAXUINT32

typedef struct {
	char *machine;   /* "x86_64" */
	int glibc_minor; /* 35 for glibc 2.35 */
} Platform;

typedef struct {
	char *version;
	gboolean is_wheel;
	Minors minors;
} Distribution;

void platform_detect(Platform *platform);
void platform_clear(Platform *platform);

/* NULL unless it is a wheel or a source archive of `name`. The caller owns the result. */
Distribution *distribution_parse(const char *filename, const char *name, const Platform *platform);
void distribution_free(Distribution *distribution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Distribution, distribution_free)

/* Those with a patch release that a Requires-Python specifier admits. */
Minors minors_allowed_by(const char *specifier);

gboolean minors_contain(Minors minors, const char *python_version);
