/* Finds a package's repository: the one that the user names, or else that of its metadata. */
#pragma once

#include "base/file.h"
#include "workflow/upstream/code.h"
#include "workflow/upstream/upstream.h"

typedef struct {
	char *home;      /* its page on the web; or NULL */
	char *absence;   /* why there is none, a sentence; or NULL */
	Descriptor hold; /* keeps a clone in the cache */
} Source;

#define SOURCE_INIT        \
	{                  \
		.hold = -1 \
	}

void source_clear(Source *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

/* Gives the code its repository, if there is one. That there is none is no error. */
gboolean source_find(Source *source, const Context *context, const UpstreamRequest *request,
		     const char *name, PackageCode *code, GError **error);

/* The normalised NAME of a NAME=PATH_OR_URL, which the caller owns. */
char *source_name_of(const char *setting);
