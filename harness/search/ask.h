/* Puts questions to the driver. All but runs are asked once, and then remembered. */
#pragma once

#include "search/state.h"

/* Always FALSE, for the caller to return. */
gboolean ask_run(Search *search, Mix *mix, Script script, Purpose purpose);

/* Ends the search until the user has done what the text says. Always FALSE likewise. */
gboolean ask_user(Search *search, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Until the dependencies and modules of the mix's packages are known, or known not to be. */
gboolean ask_description(Search *search, Mix *mix);

/* Each of these returns NULL until the answer is there. */
const GPtrArray *ask_releases(Search *search, const Package *package);
const Inquiry *ask_waypoint(Search *search, guint index);
const Inquiry *ask_move(Search *search, Mix *from, Mix *towards, GPtrArray *pins);

void inquiry_free(Inquiry *inquiry);
