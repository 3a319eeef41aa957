/*
 * A bisection as a pure machine: it asks, and its driver answers. The same answers always lead to
 * the same questions, so resuming is answering from a journal.
 */
#pragma once

#include "model/bisection.h"
#include "model/commit.h"
#include "model/release.h"

/* For a search of the commits between two neighbouring releases, which are its ends. */
typedef struct {
	/*
	 * By WhichRelease, the environment to lay files in: that end's, with any package that only
	 * the other end has.
	 */
	const Manifest *bases[2];
	const Code *releases[2]; /* the commit of each; NULL if there is no repository */
	gboolean deviates[2];    /* the wheel has other code than that commit */
	const char *test;        /* of a suite, the one to judge by; or NULL */
	gboolean in_company;     /* that test fails only in a run of the whole suite */
	gboolean is_coupled;     /* the package is not the culprit, so spend fewer runs */
} UpstreamOptions;

typedef struct {
	/* The end that should pass. If NULL, waypoints are tried in turn until one does. */
	const Manifest *good;
	const Manifest *bad;
	/* Environments between the ends, oldest first; or, without `good`, ever older ones. */
	guint waypoints;

	gboolean seeks_fix;  /* from bad to good, with every failure counting as broken */
	gboolean map_stages; /* also find where the way it is broken changes */
	gboolean find_fix;   /* also search the releases after the bad one */
	gboolean prereleases;
	gboolean has_twin;
	gboolean judges_builds; /* a bad end that does not build has failed */
	gboolean installs_only; /* there is no case, and a run passes if all builds */
	gboolean from_dates; /* the ends are dates, the bad one later, and can be resolved afresh */
	gboolean by_test;    /* runs tell what each test did, and can be limited to some */
	gboolean always_whole; /* or they tell that, but cannot be limited */
	const char *signature; /* of the failure to look for; NULL learns it from the bad end */
	Measure measure;       /* by which a pass may count as a failure */

	const char *const *hints;    /* modules or packages that the case uses; may be NULL */
	const GPtrArray *favourites; /* Change to try first; may be NULL */
	/* Each Change between the user's own ends that cannot be rebuilt here; may be NULL. */
	const GPtrArray *unswappable;
	gboolean dry_run;   /* only rank the suspects */
	gboolean impatient; /* give up early on ends that do not differ */
	guint width;        /* runs to ask for at once; 0 is 1 */
	guint max_runs;     /* 0 takes the default */

	const UpstreamOptions *upstream; /* NULL in a search among packages and releases */
} SearchOptions;

typedef enum {
	REQUEST_RUN,      /* answer with search_answer_run() */
	REQUEST_RELEASES, /* answer with search_answer_list(): each Release, in version order */
	REQUEST_DESCRIBE, /* these three with search_answer_manifest() */
	REQUEST_MOVE,
	REQUEST_WAYPOINT,
	/* Answer these three with search_answer_list(). */
	REQUEST_PATH,   /* each Commit from `from` to `to` */
	REQUEST_BRANCH, /* likewise, but from where the histories of the two fork */
	REQUEST_HUNKS,  /* each Hunk between the two, by file and in order */
} RequestKind;

/* The search owns it, and all that it points to, for as long as the search lives. */
typedef struct {
	RequestKind kind;
	const Manifest *manifest; /* to run or describe */
	const Package *package;   /* whose releases to list */
	Move move;
	guint waypoint;
	const char *from; /* names of Code */
	const char *to;

	/* Of a run. */
	const Laying *laying; /* NULL runs the manifest as it is */
	Script script;
	guint repeat;           /* how often this script has run in this environment before */
	GStrv tests;            /* the only ones to run; NULL for all */
	gboolean judges_builds; /* as in a Job */
	GStrv rebuilt;
	guint environment;
	const char *label;
	Purpose purpose;
} Request;

typedef struct Search Search;

/* Borrows what the options point to. The ends are prepared, and tell their omissions. */
Search *search_new(const SearchOptions *options);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

/*
 * Each Request that is still open; they may be answered in any order. New ones come once all are
 * answered, and none means that the search has ended. The caller owns the array alone.
 */
GPtrArray *search_next(Search *search);

/* Returns the record of the run, which the search owns. */
const Trial *search_answer_run(Search *search, const Request *request, const Outcome *outcome);
/* For a run that was made before the user last had a chance to mend something. */
void search_recall_run(Search *search, const Request *request, const Outcome *outcome);
/* Before the first step: a run of an end that an earlier search made. It counts as no run. */
void search_inherit_run(Search *search, gboolean at_good_end, Script script,
			const Outcome *outcome);
void search_answer_list(Search *search, const Request *request, GPtrArray *list);
/* A NULL manifest means that there is none, for the given reason. */
void search_answer_manifest(Search *search, const Request *request, const Manifest *manifest,
			    const char *reason);

/* Withdraws the open runs and asks for no more. The search ends with what it has confirmed. */
void search_stop(Search *search);

/* Each Request for a run so far, open or answered. The caller owns the array alone. */
GPtrArray *search_list_runs(const Search *search);

/* Each Trial so far, which the search owns. */
const GPtrArray *search_trials(const Search *search);

/*
 * For each way in which an open run is likely to end, a Search that has been told so. They borrow
 * the same options, and may go to another thread. The caller owns the result.
 */
GPtrArray *search_predict(const Search *search, const Request *running);

/* An estimate, which includes the open requests. */
guint search_runs_left(const Search *search);

/* For a search that has ended. The caller owns the result. */
Bisection *search_result(Search *search);
/* Likewise for one that was given UpstreamOptions. It tells neither the package nor links. */
Upstream *search_upstream_result(Search *search);
