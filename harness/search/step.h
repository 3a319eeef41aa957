/* How far a planning function got with the answers that it has. */
#pragma once

typedef enum {
	STEP_DONE,    /* its results are set */
	STEP_WAITING, /* it has asked for something, and is called again once that is answered */
	STEP_GAVE_UP, /* the findings hold a verdict without a cause, and the reason for it */
} Step;
