#include "report/text/measured.h"

const char *measured_status(const Trial *trial)
{
	if (!trial->worse)
		return status_name(trial->outcome->status);
	if (strcmp(trial->worse, SIGNATURE_SLOWDOWN) == 0)
		return "slow";
	return strcmp(trial->worse, SIGNATURE_MEMORY) == 0 ? "large" : "changed";
}

void measured_append(GString *out, const char *before, const Measurement *measurement,
		     const char *after)
{
	g_autofree char *text = measurement ? measurement_to_text(measurement) : NULL;

	if (text)
		g_string_append_printf(out, "%s%s%s", before, text, after);
}
