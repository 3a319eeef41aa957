/* What the Pythons of one run told us through python/_lastgood_recorder.py. */
#pragma once

#include "model/tests.h"
#include "run/failure.h"

typedef enum {
	STAGE_PRELUDE,
	STAGE_SCRIPT,
	STAGE_CHECK,
	STAGE_DONE,
} RunnerStage;

/* An import of something that the importing Python has installed. */
typedef struct {
	char *prefix;   /* that Python's */
	char *module;   /* top-level, or the first that is no namespace */
	char *importer; /* the innermost file on the stack that is not installed; or "" */
	char *site;     /* the site-packages that has it */
	char *shadow;   /* the file elsewhere that Python found first; or "" */
} InstalledImport;

/* A test, or a file or class of tests, as python/_lastgood_pytest.py saw it. */
typedef struct {
	char *id;
	TestState state; /* TEST_NOT_RUN if its process ended in the middle of it */
	double started;  /* in seconds since 1970 */
	double seconds;
	Failure *failure; /* NULL unless it failed */
} RecordedTest;

typedef struct {
	RunnerStage stage;
	GStrv prefixes;      /* sys.prefix of the interpreters, each once */
	GStrv processes;     /* their process ids */
	GStrv loaded;        /* sorted; includes modules that were asked for in vain */
	GStrv opened;        /* sorted absolute paths, of files that may not exist */
	GStrv ran;           /* sorted */
	GPtrArray *imports;  /* InstalledImport */
	GPtrArray *failures; /* of the Pythons that one ended, in the order of their ends */
	Failure *failure;    /* the last of those, if its Python was the last to end; or NULL */
	char *last_prefix;   /* of the Python that was the last to end; or NULL */
	GPtrArray *tests;    /* RecordedTest */
	double compiling;    /* the seconds that they all spent on bytecode */
} Record;

/* Skips lines that make no sense, such as one that a signal cut short. The caller owns it. */
Record *record_parse(const char *text);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)
