/* Finds or fetches CPython. Any thread may call these, and the set owns every Interpreter. */
#pragma once

#include "model/manifest.h"
#include "tools/uv.h"

enum {
	OLDEST_MINOR = 7,
	NEWEST_MINOR = 14, /* newer ones work when they are named, or are the default */
};

typedef struct {
	char *version; /* "3.10.13" */
	char *path;    /* outside any venv, with symbolic links resolved */
} Interpreter;

typedef struct Interpreters Interpreters;

Interpreters *interpreters_new(const Uv *uv);
void interpreters_free(Interpreters *interpreters);

/* The python3 on PATH, else the newest that is installed. */
const Interpreter *interpreters_default(Interpreters *interpreters, GError **error);

/* "3.7" is any 3.7. NULL if none is installed. */
const Interpreter *interpreters_find(Interpreters *interpreters, const char *version);

/* Fetches it if need be. For a patch release that cannot be had, the nearest of its minor. */
const Interpreter *interpreters_get(Interpreters *interpreters, const char *version,
				    GError **error);

/* Exactly the one that a prepared manifest names, or the default if it names none. */
const Interpreter *interpreters_for(Interpreters *interpreters, const Manifest *manifest,
				    GError **error);

/* Adds the arguments that make uv resolve for that version, which need not be installed. */
gboolean interpreters_pass(Interpreters *interpreters, const char *version, GStrvBuilder *arguments,
			   GError **error);

/* Other minor versions to try: the installed ones, then the rest, each nearest to `first` first. */
GStrv interpreters_alternatives(Interpreters *interpreters, const char *first);

/* Whether `version`, which may lack its patch number, names this one. */
gboolean interpreter_is(const Interpreter *interpreter, const char *version);

/* Installs below `folder`, where a finished one is a link "python-VERSION" to its prefix. */
gboolean interpreter_fetch(const Uv *uv, const char *folder, const char *version, GError **error);
