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

/* Each sets an error and gives FALSE. The codes are INPUT, INFRASTRUCTURE and UNAVAILABLE. */
gboolean error_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean error_infrastructure(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean error_unavailable(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Moves `*failure` to `error`, and gives FALSE. */
gboolean error_pass_on(GError **error, GError **failure);

/*
 * For trying one thing after another: TRUE if `failure` is unset or UNAVAILABLE. Any other error
 * is moved to `error`.
 */
gboolean may_try_again(GError **failure, GError **error);
