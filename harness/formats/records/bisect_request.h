/* What a bisection was asked, as data that is stored with it. The caller owns every result. */
#pragma once

#include "formats/environments/lock_choice.h"
#include "formats/records/index_options.h"

/* Each field is what one option was given, and is NULL or 0 where the option was left out. */
typedef struct {
	gboolean manual; /* the user makes the runs */

	char *good; /* the ends, each an ENV as it was named */
	char *bad;
	char *broken;
	char *fixed;
	char *good_python;
	char *bad_python;

	char *subject;              /* the name or the path of a case */
	GStrv command;              /* in place of a case */
	gboolean command_is_masked; /* it was read back without its secrets, and cannot run */
	gboolean twin;
	char *target;
	char *pattern;
	double slower;
	double memory;
	GStrv compared;
	char *rtol; /* as texts, since 0 is a tolerance too */
	char *atol;
	char *junit_file;

	gboolean find_fix;
	gboolean map_stages;
	gboolean prereleases;
	gboolean whole;
	int max_runs;

	IndexOptions index;
	char *python;
	GStrv requirements;
	LockChoice lock;
	double timeout;
	int jobs;
	gboolean without_isolation;
	GStrv shared;
	GStrv executor; /* NAME=VALUE for --executor and each of its options; the last one counts */
	char *format;
} BisectRequest;

void bisect_request_free(BisectRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BisectRequest, bisect_request_free)

/* Takes over what `newer` sets. A repeatable option, but for --compare, keeps earlier values too.
 */
void bisect_request_override(BisectRequest *request, const BisectRequest *newer);

/* A JSON object, without secrets. The command of one by hand is left to the caller to mask. */
char *bisect_request_to_text(const BisectRequest *request);

/* Never NULL: what cannot be read is left out. */
BisectRequest *bisect_request_from_text(const char *text, gboolean manual);

/* Likewise from the JSON array of arguments that the first format of the store has instead. */
BisectRequest *bisect_request_from_version_1(const char *text, gboolean manual);

/* The arguments of a command that asks the same, to show to people. */
GStrv bisect_request_to_arguments(const BisectRequest *request);
