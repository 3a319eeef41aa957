/* Two environments side by side, for someone who wants to know what matters. */
#pragma once

#include "model/diff.h"
#include "model/open_changes.h"
#include "model/requirement.h"

/* How likely a change is to matter, the likeliest first. */
typedef enum {
	WEIGHT_INTERPRETER,
	WEIGHT_ACCELERATOR, /* devices, drivers, and the frameworks that compile for them */
	WEIGHT_VARIABLE,
	WEIGHT_MAJOR,
	WEIGHT_DOWNGRADE,
	WEIGHT_REBUILD,
	WEIGHT_ORDINARY,
} Weight;

Weight change_weight(const Change *change);
const char *weight_name(Weight weight);

/* Of the interpreter and of Python and conda packages; FALSE for all else. */
gboolean change_is_downgrade(const Change *change);
/* The first number rises, and was no year. */
gboolean change_is_major(const Change *change);

enum {
	SIDE_FROM,
	SIDE_TO,
};

/* A declared requirement that one side does not meet. It borrows from that side's manifest. */
typedef struct {
	const Package *package;
	const Requirement *requirement;
	const Package *found; /* NULL if it is not there */
	int side;
	gboolean on_both; /* the other side breaks what that package requires of this one too */
} Conflict;

typedef struct {
	const Manifest *sides[2];
	GPtrArray *changes;      /* Change, in manifest order */
	GPtrArray *open_changes; /* OpenChange, whose packages have no Change */
	GPtrArray
		*conflicts; /* Conflict, of SIDE_TO first; one that is on both is listed for that */
	guint unchecked[2]; /* packages whose requirements are not known */
	guint checked[2];
	gboolean asked; /* for the caller to set: the index was asked what they require */
} Comparison;

/* Borrows the manifests. A distribution that moved between conda and pip is one change, or none. */
Comparison *comparison_new(const Manifest *from, const Manifest *to);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
