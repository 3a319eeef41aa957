/* A bundle's table of contents, and the limits that its writer and its reader share. */
#pragma once

#include <glib.h>

#define BUNDLE_ROOT "bundle/"
#define BUNDLE_CONTENTS "contents.json"

enum {
	BUNDLE_MOST_FILES = 50000,
	BUNDLE_MOST_GIB = 64,
	BUNDLE_CONTENTS_MIB = 16,
	BUNDLE_LONGEST_PATH = 1024,
};

typedef struct {
	char *path;
	gint64 size;
	char *sha256;
} BundleMember;

/* A tree that owns each BundleMember, by path. */
GTree *bundle_contents_new(void);
void bundle_contents_add(GTree *contents, const char *path, gint64 size, const char *sha256);
gint64 bundle_contents_size(GTree *contents);

/* Fails with INPUT if it is over a limit, or its paths cannot all be files below one folder. */
gboolean bundle_contents_check(GTree *contents, GError **error);

/* The caller owns both results. What is read has been checked. */
char *bundle_contents_to_text(GTree *contents);
GTree *bundle_contents_from_text(const char *text, size_t size,
				 GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Relative, in UTF-8, and with no ".", "..", backslash or control character. */
gboolean bundle_path_is_safe(const char *path);
