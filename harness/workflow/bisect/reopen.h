/* A finished bisection, taken up again to go on from its causes. */
#pragma once

#include "store/journal.h"
#include "workflow/bisect/bisect.h"

typedef struct {
	Workspace *workspace;
	Journal journal;
	char *id; /* "bisection:N" */
	Bisection *result;
	BisectRequest *request;
	Case *subject;
	Target *target;
	BisectOptions options;
	gboolean runs_stand; /* lastgood made them, and the case's files are as they were */
} Reopened;

/* What it was asked. A NULL `id` is the latest bisection. The caller owns the result. */
BisectRequest *reopen_request(Workspace *workspace, const char *id,
			      GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Fails with INPUT unless it found a cause, with a case that can run here. */
Reopened *reopen_bisection(Workspace *workspace, const char *id,
			   GError **error) G_GNUC_WARN_UNUSED_RESULT;
void reopened_free(Reopened *reopened);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reopened, reopened_free)

/* The two environments that proved a culprit. */
typedef struct {
	Manifest *passing;
	Manifest *failing;
	char *test;          /* of a suite, one that shows the cause; or NULL */
	gboolean in_company; /* that was seen to fail only in runs of the whole suite */
} Proof;

gboolean proof_load(Proof *proof, const Journal *journal, const Cause *cause, const Blame *blame,
		    GError **error);
void proof_clear(Proof *proof);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Proof, proof_clear)
