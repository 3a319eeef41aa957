/*
 * A checkout is built in a copy, into a wheel that points back at it: runs import its Python files
 * where they are, and only what the build made lies in the environment. Any thread may call these.
 */
#pragma once

#include "tools/interpreter.h"

/* Below our cache. Whoever uses a build shares a lock on its folder. */
#define CHECKOUT_BUILDS "checkouts"

typedef struct Checkouts Checkouts;

/* Borrows both. */
Checkouts *checkouts_new(const Uv *uv, Interpreters *interpreters);
void checkouts_free(Checkouts *checkouts);

/*
 * The pin of the wheel for that Python, with the name and the version that the build gave it. The
 * folder is looked at once. Fails with UNAVAILABLE if it does not build. The caller owns the pin.
 */
Package *checkouts_build(Checkouts *checkouts, const char *folder, const char *python,
			 GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* A copy in which each checkout is its wheel, as an installer needs it. The caller owns it. */
Manifest *checkouts_to_wheels(Checkouts *checkouts, const Manifest *manifest,
			      GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The folder that was built into the wheel at this URL, which the caller owns; or NULL. */
char *checkouts_find_folder(Checkouts *checkouts, const char *url);
