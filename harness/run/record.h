/* What the Pythons of one run told us through python/_lastgood_recorder.py. */
#pragma once

#include "run/failure.h"

typedef enum {
	STAGE_PRELUDE,
	STAGE_SCRIPT,
	STAGE_CHECK,
	STAGE_DONE,
} RunnerStage;

typedef struct {
	RunnerStage stage;
	GStrv prefixes;   /* sys.prefix of the interpreters, each once */
	GStrv loaded;     /* sorted; includes modules that were asked for in vain */
	Failure *failure; /* what ended the Python that was the last to end; or NULL */
} Record;

/* Skips lines that make no sense, such as one that a signal cut short. The caller owns it. */
Record *record_parse(const char *text);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)
