/* All that one run needs, as plain data that can be sent to another machine. */
#pragma once

#include "model/manifest.h"
#include "model/outcome.h"

#define JOB_DEFAULT_TIMEOUT 600.0

/* The reason of the untestable outcome of a confined job, where the system gives it no view. */
#define JOB_NO_VIEW "a run cannot have a private view of the files here"

/* In the project. */
#define STORE_FOLDER ".lastgood"

/* Where a job's files lie on this machine, as absolute paths. Only `shared` is part of its hash. */
typedef struct {
	char *folder;        /* of `files` */
	char *target_folder; /* of `target_files`; NULL for a built-in target */
	char *directory;     /* where it runs; NULL asks for an empty folder */
	char *live_python;   /* run in this environment as it is; NULL builds the manifest */

	/* These paths have no symbolic links. Without a project, a run just uses the real folders.
	 */
	char *project;
	GStrv shared;       /* what all runs see and change together; or NULL */
	char *label;        /* the name under which what it writes is kept; or NULL */
	gint64 since;       /* when the user's command began, in nanoseconds since 1970 */
	const char *mirror; /* on another machine, the folder that holds all these; borrowed */
} JobPlace;

/* It owns all that it points to, and is not changed once it is submitted. */
typedef struct {
	char *name;         /* the case's, for messages */
	Manifest *manifest; /* prepared; for a live environment, what it holds, or NULL */
	char *script;       /* one of `files`; NULL if there is a command */
	GStrv command;
	char *pattern;  /* a failure that matches has this as its signature; or NULL */
	double timeout; /* seconds */
	/* Where its pins come from, if that is to tell two jobs apart. Only its hash reads this. */
	char *sources;

	/* A build that fails is a failure of the run. Otherwise the run is untestable. */
	gboolean judges_builds;
	GStrv rebuilt; /* the packages to build once more, even if their wheels are kept; or NULL */

	gboolean by_test; /* the command is pytest, and each test is to have its own result */
	GStrv tests;      /* the IDs of the only ones to run; NULL for all */
	const GPtrArray *tests_done; /* TestResult, lent by run/ while it goes on after a crash */

	/* To be read once it has run: paths from where it runs. Either may be NULL. */
	GStrv compared; /* or READOUT_STDOUT */
	char *junit_file;

	/* Its outcome lists the files that were read. That slows Python, and decides nothing. */
	gboolean lists_opened;
	gboolean traces; /* likewise, the functions of installed packages that ran */

	/*
	 * Laid over the built environment for this run: the GBytes of each file, or NULL to take it
	 * away, by its path from site-packages. NULL if there are none.
	 */
	GTree *laid;
	/* It runs in a view or not at all, and nothing that it writes reaches a real folder. */
	gboolean confined;

	char *target; /* its name */
	char *target_hash;
	int devices;                /* that it is to provide; or 0 */
	gboolean without_isolation; /* the target asks for isolation, and the user declined */

	/*
	 * The SHA-256 of each of the user's files, or the size and time of a large one, by its path
	 * from the folder in `place`.
	 */
	GTree *files;
	GTree *target_files;
	JobPlace place;
} Job;

/* An empty tree that owns a text for each path. */
GTree *job_files_new(void);

/* An empty tree for Job's `laid`, which owns its paths and their contents. */
GTree *job_laid_new(void);

/* Whether a file can be laid there: a relative path that stays below site-packages. */
gboolean job_can_lay(const char *path);

/* Empty, with the default timeout. */
Job *job_new(const char *name);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/*
 * Equal for two jobs that do the same, wherever their files lie and whatever their names. It leaves
 * out the timeout, since most outcomes hold under many: see job_timeout_allows(). The caller owns
 * it.
 */
char *job_hash(const Job *job);

/* Whether a run that had that outcome would have ended the same way under this job's timeout. */
gboolean job_timeout_allows(const Job *job, const Outcome *outcome);

/* Where its script lies here; NULL for a command. The caller owns it. */
char *job_script_path(const Job *job);
