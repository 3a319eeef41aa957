/*
 * Hears from the kernel which folders of an environment were written in, which spares us from
 * looking at all the others. It only ever saves work: in any doubt it vouches for nothing.
 */
#pragma once

#include <glib.h>

typedef struct Watch Watch;

Watch *watch_new(const char *prefix);
void watch_free(Watch *watch);

/* Call it before asking. This and the others take a NULL watch, which hears nothing. */
void watch_catch_up(Watch *watch);

/* From now on. `folder` is a path from the prefix, and `edition` tells it from an earlier one. */
void watch_add(Watch *watch, const char *folder, guint64 edition);

/* Whether it was added in that edition, and neither it nor a file in it was touched since. */
gboolean watch_is_quiet(const Watch *watch, const char *folder, guint64 edition);
