/* Something to run: a case folder, a lone script, or a command. */
#pragma once

#include "model/manifest.h"
#include "model/outcome.h"

typedef enum {
	SCRIPT_FAILING,
	SCRIPT_TWIN, /* the workaround, and the control */
} Script;

typedef struct {
	GStrv when; /* requirements that all hold; " or " separates alternatives within one */
	char *kind; /* error, wrong-result, crash, hang, slowdown, memory or fallback */
	char *pattern;
	char *mentions; /* what tells its log from others that match the pattern; or NULL */
} KnownFailure;

typedef struct {
	char *passes; /* absolute paths of manifests or freeze files */
	char *fails;
	char *change;
	char *commit; /* the upstream one that made the change; or NULL, as are the next two */
	char *subject;
	char *link;
	char *signature; /* of the failure, where a bisection measured it; or NULL */
	char *test;      /* of a suite, the one that shows it; or NULL */
} Boundary;

/* Strings may be NULL and lists empty, but for the name, the target and the hash. */
typedef struct {
	char *name;
	char *title;
	char *source;
	GStrv tags;
	GStrv requirements;
	gboolean requirements_on_top; /* of what its platform has, as a notebook's are */
	GStrv notes;                  /* what was left out of a notebook; or NULL */
	char *python;
	char *pythons;  /* a specifier, from a script's requires-python */
	char *target;   /* a built-in name, or the absolute path of a target's folder */
	double timeout; /* seconds; 0 if it does not say */
	int devices;    /* that its target is to provide; 0 if it does not say */
	char *pattern;  /* a failure that matches has this as its signature */
	char *workaround;
	GPtrArray *known_failures;
	GPtrArray *boundaries;

	char *folder;     /* absolute; NULL for a lone script or a command */
	char *scripts[2]; /* absolute paths, by Script; NULL where there is none */
	GStrv command;    /* in place of the scripts; NULL for a case that has them */
	char *directory;  /* absolute; where a lone script or a command runs. NULL: a scratch one */
	char *hash; /* of all that decides a result: scripts or command, pattern, timeout... */
} Case;

/* Empty, with the target "cpu". */
Case *case_new(const char *name);
void case_free(Case *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_free)

gboolean known_failure_applies(const KnownFailure *known, const Manifest *manifest);

/* The first known failure that applies to the environment, or NULL if it should pass there. */
const KnownFailure *case_known_failure(const Case *subject, const Manifest *manifest);

/* Whether the outcome is that failure: by its pattern, or by its kind if it has none. */
gboolean known_failure_matches(const KnownFailure *known, const Outcome *outcome);

/* Whether a regular expression is found in a failure's signature, its reason or its log. */
gboolean failure_matches_pattern(const Outcome *outcome, const char *pattern);

/* The requirements of one entry of `when`, of which any may hold. The caller owns them. */
GStrv condition_alternatives(const char *condition);

/* The package of the manifest that makes one entry of `when` hold, or NULL. */
const Package *condition_witness(const char *condition, const Manifest *manifest);

/* Fails with INPUT unless it is a regular expression. */
gboolean pattern_check(const char *pattern, GError **error);

/* Checks and sets the pattern, and gives the case a new hash. */
gboolean case_set_pattern(Case *subject, const char *pattern, GError **error);

/* Whether a word of a command counts as an input. Others may name its output, or gigabytes of data.
 */
gboolean word_names_script(const char *word);

const char *script_name(Script script); /* "failing" or "twin" */
