/* The JUnit XML in which a test runner tells what each test did. */
#pragma once

#include "model/tests.h"

#define JUNIT_LIMIT_MIB 64

typedef struct {
	char *id; /* "classname::name" */
	TestState state;
	double seconds;

	/* Of its first failure or error; NULL unless it failed. */
	char *type;
	char *message;
	GString *details;
} JunitCase;

/* Each JunitCase. Errors are INPUT, and do not name the file. The caller owns the result. */
GPtrArray *junit_parse(const char *text, GError **error) G_GNUC_WARN_UNUSED_RESULT;
