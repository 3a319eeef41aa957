/* The Python program in python/, which knows the syntax and writes each candidate. */
#pragma once

#include "base/file.h"
#include "base/json.h"
#include "workflow/workspace.h"

typedef struct {
	const Context *context;
	const char *python;
	char *folder; /* of the candidates, in the project so that a cluster's nodes see it */
	Descriptor lock;
} Helper;

/* Its Python reads the syntax of both environments. Freeing it removes the folder. */
Helper *helper_new(Workspace *workspace, const Manifest *one, const Manifest *other,
		   GError **error) G_GNUC_WARN_UNUSED_RESULT;
void helper_free(Helper *helper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Helper, helper_free)

/* Takes the message, and gives the answer of python/main.py. A refusal is an INPUT error. */
json_t *helper_ask(const Helper *helper, json_t *message, GError **error) G_GNUC_WARN_UNUSED_RESULT;
