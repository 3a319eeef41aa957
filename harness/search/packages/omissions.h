/* Our copy of an end may fail only because it lacks a pin that could not be had here. */
#pragma once

#include "search/findings.h"

/* Gives up if an omission at either end may explain the cause. */
Step omissions_check(const Finding *finding);
