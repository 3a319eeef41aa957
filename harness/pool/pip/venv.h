/* A folder that uv installs pip's packages into, in the pool or outside it. */
#pragma once

#include "tools/tools.h"

typedef struct {
	const Uv *uv;
	Index *index;
	const Interpreter *interpreter;
	char *prefix;
	char *python;
	char *site_packages;
	gboolean copies_files; /* rather than linking them from uv's cache */

	/* What it is known to hold, in full; NULL if it is new or was left half-built. */
	Manifest *contents;
} Venv;

/* Borrows the tools and the interpreter, and touches no file. */
Venv *venv_new(Tools *tools, const Interpreter *interpreter, const char *prefix);
void venv_free(Venv *venv);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Venv, venv_free)

/* Makes it, with no packages, in a folder that is missing or empty. */
gboolean venv_create(Venv *venv, GError **error);

/* Fails with UNAVAILABLE unless exactly those distributions are on disk. */
gboolean venv_verify(const Venv *venv, const Manifest *manifest, GError **error);
/* Likewise for a list of Installed. */
gboolean installed_verify(const GPtrArray *on_disk, const Manifest *manifest, GError **error);

/*
 * Some wheels, such as torch_xla's, link against libpython, which a static interpreter has not
 * loaded. Gives a folder for LD_LIBRARY_PATH, which the caller owns; or NULL.
 */
char *venv_expose_libpython(const Venv *venv);

/* Turns it from its `contents`, which this does not update, into `manifest`. */
gboolean venv_sync(const Venv *venv, const Manifest *manifest, GError **error);

/* Installs the manifest's distributions over whatever another installer has put there. */
gboolean venv_overlay(const Venv *venv, const Manifest *manifest, GError **error);
