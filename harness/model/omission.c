#include "model/omission.h"

static const char *const reason_names[] = {
	[OMITTED_UNNEEDED] = "unneeded",
	[OMITTED_OWN_PROJECT] = "own-project",
	[OMITTED_UNOBTAINABLE] = "unobtainable",
	[OMITTED_UNNAMED] = "unnamed",
};

Omission *omission_new(const Package *pin, OmissionReason reason)
{
	Omission *omission = g_new(Omission, 1);

	*omission = (Omission){ package_ref(pin), reason };
	return omission;
}

void omission_free(Omission *omission)
{
	package_unref(omission->pin);
	g_free(omission);
}

OmissionReason omission_reason_of_lost(const Package *pin)
{
	if (pin->origin == ORIGIN_EDITABLE || pin->origin == ORIGIN_LOCAL)
		return OMITTED_OWN_PROJECT;
	return OMITTED_UNOBTAINABLE;
}

const char *omission_reason_name(OmissionReason reason)
{
	return reason_names[reason];
}

gboolean omission_reason_from_name(const char *name, OmissionReason *reason)
{
	for (size_t i = 0; i < G_N_ELEMENTS(reason_names); i++) {
		if (g_strcmp0(name, reason_names[i]) == 0) {
			*reason = (OmissionReason)i;
			return TRUE;
		}
	}
	return FALSE;
}
