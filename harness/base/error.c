#include "base/error.h"

gboolean error_refuse(GError **error, const char *problem)
{
	g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT, problem);
	return FALSE;
}

gboolean may_try_again(GError **failure, GError **error)
{
	if (!*failure || g_error_matches(*failure, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE))
		return TRUE;
	g_propagate_error(error, g_steal_pointer(failure));
	return FALSE;
}
