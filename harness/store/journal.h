/* The answers that one bisection was given, kept so that it can be played again without runs. */
#pragma once

#include "base/json.h"
#include "model/manifest.h"
#include "store/bisections.h"

/* With a NULL store it keeps nothing. */
typedef struct {
	Store *store;
	gint64 id;
} Journal;

/* Sets `answer`, which the caller owns, to NULL if the question was never answered. */
gboolean journal_get(const Journal *journal, const char *question, json_t **answer, GError **error);

/* Durable on return. */
gboolean journal_put(const Journal *journal, const char *question, const json_t *answer,
		     GError **error);

/* A manifest with its notes, as an answer. The caller owns both results. */
json_t *journal_pack_manifest(const Manifest *manifest);
Manifest *journal_unpack_manifest(const json_t *answer, GError **error);

gboolean journal_put_environment(const Journal *journal, guint number, const Manifest *manifest,
				 GError **error);

/* Sets `manifest`, which the caller owns, to NULL if no environment has that number. */
gboolean journal_get_environment(const Journal *journal, guint number, Manifest **manifest,
				 GError **error);

/* The environment of that number in the project's latest bisection. The caller owns it. */
Manifest *journal_find_environment(Store *store, guint number, GError **error);
