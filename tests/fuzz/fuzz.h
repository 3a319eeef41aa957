/* One libFuzzer program with a target for each parser, which starts from tests/samples/NAME. */
#pragma once

#include "formats/environments/readers.h"

/* A table of them ends with one that has no name. Each has one of the three functions. */
typedef struct {
	const char *name;
	void (*take_bytes)(const char *bytes, size_t size);
	void (*take_text)(const char *text); /* as text_decode() gives it */
	gboolean (*read_list)(Reading *reading, const char *text, GError **error);
} FuzzTarget;

extern const FuzzTarget fuzz_model[];
extern const FuzzTarget fuzz_environments[];
extern const FuzzTarget fuzz_files[];
extern const FuzzTarget fuzz_cases[];
extern const FuzzTarget fuzz_tools[];

/* A parser gives a result or an error, and never both. */
#define fuzz_check(result, error) g_assert_true(((result) != NULL) != ((error) != NULL))

void fuzz_run_reader(const FuzzTarget *target, const char *text);
