/* The JSON record of one conda package, as conda-meta, a channel and micromamba have it. */
#pragma once

#include "base/json.h"
#include "model/package.h"

/*
 * A KIND_CONDA package with its build, hash, channel and dependencies, and, if the record lists
 * its files, its modules and distributions. NULL if it lacks a usable name, version or build. The
 * caller owns the result.
 */
Package *conda_record_read(const json_t *record);

/*
 * What a package keeps as its `source`, given a channel's name or URL: that without credentials
 * and platform, or NULL for conda-forge and its mirrors. The caller owns the result.
 */
char *conda_channel_source(const char *channel);

/* Whether it can stand as a name, version, build or channel in what we tell micromamba. */
gboolean conda_word_is_valid(const char *word);
