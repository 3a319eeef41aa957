#include "report/text/measured.h"

const char *measured_status(const Trial *trial)
{
	if (!trial->worse)
		return status_name(trial->outcome->status);
	if (strcmp(trial->worse, SIGNATURE_SLOWDOWN) == 0)
		return "slow";
	return strcmp(trial->worse, SIGNATURE_MEMORY) == 0 ? "large" : "changed";
}

void measured_append(GString *line, const Trial *trial)
{
	g_autofree char *text = trial->measured ? measurement_to_text(trial->measured) : NULL;

	if (text)
		g_string_append_printf(line, ", %s", text);
}
