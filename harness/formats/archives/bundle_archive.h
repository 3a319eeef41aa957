/*
 * The container of a bundle: a gzipped tar of plain files below bundle/, whose first member,
 * contents.json, gives the format's version and the size and SHA-256 of every other.
 */
#pragma once

#include "base/context.h"

typedef struct BundleWriter BundleWriter;

BundleWriter *bundle_writer_new(void);
void bundle_writer_free(BundleWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BundleWriter, bundle_writer_free)

/* `path` is the member's, and replaces an earlier one. A `source` is read when it is written. */
void bundle_add_text(BundleWriter *writer, const char *path, const char *text);
void bundle_add_file(BundleWriter *writer, const char *path, const char *source);
gboolean bundle_has(const BundleWriter *writer, const char *path);

/* The paths of its members, in order. The caller owns the result. */
GStrv bundle_list(const BundleWriter *writer);

/*
 * Replaces `output` atomically, with bytes that depend on nothing but the members' paths, content
 * and executable bits. Fails with INPUT for what a reader would refuse.
 */
gboolean bundle_write(const BundleWriter *writer, const Context *context, const char *output,
		      GError **error);

/* Whether the file starts as an archive does. One that a browser has decompressed counts. */
gboolean bundle_is_archive(const char *path);

typedef struct BundleReader BundleReader;

/* Reads no further than the table of contents. What is wrong with the file is INPUT. */
BundleReader *bundle_reader_open(const char *path, GError **error) G_GNUC_WARN_UNUSED_RESULT;
void bundle_reader_free(BundleReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BundleReader, bundle_reader_free)

/* Identifies all that it holds. */
const char *bundle_reader_digest(const BundleReader *reader);

/*
 * Once only: checks every member, and writes it into `folder`, which must be empty. With a NULL
 * folder it only checks. After an error the caller removes what is there.
 */
gboolean bundle_reader_unpack(BundleReader *reader, const Context *context, const char *folder,
			      GError **error);
