/* One error domain for the whole program: callers act on whose fault it was, not on the module. */
#pragma once

#include <glib.h>

#define LASTGOOD_ERROR (g_quark_from_static_string("lastgood-error"))

/* Messages say what went wrong, where, and what to do, and never hold a credential. */
enum lastgood_error {
	LASTGOOD_ERROR_INPUT,          /* the user's arguments or files */
	LASTGOOD_ERROR_INFRASTRUCTURE, /* the index, the disk, a tool: never a verdict */
	LASTGOOD_ERROR_UNAVAILABLE, /* these versions cannot be resolved, installed or run here */
	LASTGOOD_ERROR_CANCELLED,
};

/* Sets an INPUT error, and gives FALSE. */
gboolean error_refuse(GError **error, const char *problem);

/*
 * For trying one thing after another: TRUE if `failure` is unset or UNAVAILABLE. Any other error
 * is moved to `error`.
 */
gboolean may_try_again(GError **failure, GError **error);
