/* Tables of texts that describe an environment, each read as the file "f.txt". */
#pragma once

#include "model/manifest.h"

typedef struct {
	const char *label, *text;
	const char *packages; /* as describe() gives them */
	guint notes;
} Sample;

typedef struct {
	const char *label, *text;
	const char *message; /* its start */
} Refusal;

/*
 * "[kind:]name version [build] [origin source] [hash]" and then "?requirement" for what is
 * unpinned, joined by "; ". The caller owns it.
 */
char *describe(const Manifest *manifest);

/* The text of a file in tests/samples/. The caller owns it. */
char *sample_read(const char *name);

void samples_add(const char *format, const Sample *samples, size_t count);
void refusals_add(const char *format, const Refusal *refusals, size_t count);
