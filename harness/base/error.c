#include "base/error.h"

gboolean error_refuse(GError **error, const char *problem)
{
	g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT, problem);
	return FALSE;
}
