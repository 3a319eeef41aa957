/*
 * Notices when something other than the environment makes runs fail: a file has gone, a service is
 * down, the machine is stuck. The good end is the control. If it keeps failing although it used to
 * pass, the runs since the last pass say nothing about their candidates, and are taken back.
 */
#pragma once

#include "search/state.h"

/*
 * Begins each step. Asks for a control run if the latest runs look like an outage. If one does not
 * end, it leaves the search at an impasse, and is done.
 */
Step outage_check(Search *search);

/* For a run that later ones have shown to be no fact about its candidate. */
void outage_take_back(Search *search, const Run *run);

/* How many runs were taken back. Sets `failure` to the last failure among them, or to NULL. */
guint outage_count_taken_back(const Search *search, const Outcome **failure);
