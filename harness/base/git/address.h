/* Where git would really fetch from. */
#pragma once

#include <glib.h>

/* With the user's "url.BASE.insteadOf" settings applied. Call git_start() first. The caller owns
 * it. */
char *git_rewrite_address(const char *url);
