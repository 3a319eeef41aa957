/*
 * Finds cases: the project's own in cases/, and those that ship with lastgood. One of the latter
 * costs gigabytes to run, so it is run only by its name. The caller owns every result.
 */
#pragma once

#include "model/case.h"

#define CORPUS_FOLDER "cases"

/* Of the folders in cases/ that are meant as cases, valid or not; sorted. */
GStrv corpus_names(GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* A case's folder, a lone script, a name in cases/, or else that of a case that ships. */
Case *corpus_find(const char *argument, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Likewise, for a case that is to be changed: one that ships is refused. */
Case *corpus_find_own(const char *argument, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Every Case in cases/, by name. */
GPtrArray *corpus_list(GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Every Case that ships, by name. */
GPtrArray *corpus_list_shipped(GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Those in cases/, and then those that ship under other names. */
GPtrArray *corpus_list_known(GError **error) G_GNUC_WARN_UNUSED_RESULT;
