/* Tells the user what a call of uv is downloading and building. */
#pragma once

#include "base/context.h"

typedef struct UvProgress UvProgress;

UvProgress *uv_progress_new(const Context *context);
void uv_progress_free(UvProgress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UvProgress, uv_progress_free)

/* A ProcessSpec's `listen`, whose data is a UvProgress. */
void uv_progress_listen(const char *bytes, size_t size, void *data);
