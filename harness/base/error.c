#include "base/error.h"

gboolean error_refuse(GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(
		error, g_error_new_valist(LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT, format, arguments));
	va_end(arguments);
	return FALSE;
}

gboolean error_infrastructure(GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE,
						    format, arguments));
	va_end(arguments);
	return FALSE;
}

gboolean error_unavailable(GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE,
						    format, arguments));
	va_end(arguments);
	return FALSE;
}

gboolean error_pass_on(GError **error, GError **failure)
{
	g_propagate_error(error, g_steal_pointer(failure));
	return FALSE;
}

gboolean may_try_again(GError **failure, GError **error)
{
	if (!*failure || g_error_matches(*failure, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE))
		return TRUE;
	return error_pass_on(error, failure);
}
