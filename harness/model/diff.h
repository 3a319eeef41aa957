/* What differs between two manifests. */
#pragma once

#include "model/manifest.h"

typedef struct {
	Package *from; /* NULL if it was added */
	Package *to;   /* NULL if it was removed */
} Change;

Change *change_new(const Package *from, const Package *to);
void change_free(Change *change);

/* Whichever side is there, for its kind and name. */
const Package *change_subject(const Change *change);

/* Whether both sides have the same version, and differ only in source, build or hash. */
gboolean change_is_rebuild(const Change *change);

/* Whether manifest_diff() makes a change of two packages of one name. Either may be NULL. */
gboolean packages_differ(const Package *a, const Package *b);

/*
 * An array that owns its changes, in manifest order. Another build of the same version is a
 * change where both sides tell their build. A layer that one side never recorded has none, and
 * Python "3.7" is no change from "3.7.16".
 */
GPtrArray *manifest_diff(const Manifest *from, const Manifest *to);
