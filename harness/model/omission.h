/* A pin that an environment was given with, and is built without. */
#pragma once

#include "model/package.h"

typedef enum {
	OMITTED_UNNEEDED,     /* the environment was narrowed to what the case requires */
	OMITTED_OWN_PROJECT,  /* it is local or editable, and on no index: the user's own code */
	OMITTED_UNOBTAINABLE, /* no index has it, its address is gone, or it does not build here */
	OMITTED_UNNAMED,      /* another end has it, and this one's report does not tell */
} OmissionReason;

typedef struct {
	Package *pin;
	OmissionReason reason;
} Omission;

Omission *omission_new(const Package *pin, OmissionReason reason);
void omission_free(Omission *omission);

/* The reason for a pin that could not be installed. */
OmissionReason omission_reason_of_lost(const Package *pin);

const char *omission_reason_name(OmissionReason reason);
/* `name` may be NULL. */
gboolean omission_reason_from_name(const char *name, OmissionReason *reason);
