/*
 * The programs and the lists of releases that environments are made with, set up as the user's
 * settings for pip and uv say. Any thread may call these.
 */
#pragma once

#include "index/index.h"
#include "tools/channels.h"
#include "tools/checkout/wheel.h"

typedef struct Tools Tools;

/* Copies the options, and does no work until asked. */
Tools *tools_new(const Context *context, const IndexOptions *options);
void tools_free(Tools *tools);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tools, tools_free)

const Context *tools_context(const Tools *tools);
Channels *tools_channels(const Tools *tools);

/* Finds or fetches uv and an interpreter, and reads the settings, unless that was done before. */
gboolean tools_start(Tools *tools, GError **error);

/* These need tools_start(). */
const Uv *tools_uv(const Tools *tools);
Interpreters *tools_interpreters(const Tools *tools);
Index *tools_index(const Tools *tools);
Checkouts *tools_checkouts(const Tools *tools);

/*
 * What releases require that uv cannot build on that Python, as entries of a uv.toml. Learning it
 * takes builds, so it is kept for the next question to the resolver. The caller owns the text.
 */
char *tools_declared(Tools *tools, const char *python);
void tools_declare(Tools *tools, const char *python, const char *entry);

/* A source archive on this machine. */
typedef struct {
	char *path;
	char *sha256;
} SourceArchive;

void source_archive_clear(SourceArchive *archive);

/*
 * Finding a pin's archive takes a call of uv and perhaps a download, so it is noted for the next
 * lease. The first sets `archive`, which the caller clears, if one was noted and is still there.
 */
gboolean tools_recall_archive(Tools *tools, const char *key, SourceArchive *archive);
void tools_note_archive(Tools *tools, const char *key, const SourceArchive *archive);

/* Asks the indexes in force about one package, and names them for people if they answer. */
char *tools_probe_index(Tools *tools, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/*
 * Names the indexes and links in force, without credentials. It reads the settings, and asks no
 * index. The caller owns the result.
 */
char *tools_index_identity(Tools *tools, GError **error) G_GNUC_WARN_UNUSED_RESULT;
