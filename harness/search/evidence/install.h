/* Where the bad end does not install, a build that fails is a failure like any other. */
#pragma once

#include "search/state.h"

/* Sets `judges_builds` and `rebuilt` in the request for a run of the candidate. */
void install_shape_request(const Search *search, const Candidate *candidate, Request *request);
