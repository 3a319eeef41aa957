/* Finds and runs uv, steered by nothing but the index settings. */
#pragma once

#include "base/context.h"
#include "base/error.h"
#include "base/process/process.h"
#include "index/settings.h"
#include "model/manifest.h"

/* Older ones cannot waive one package's requirement of another. */
#define OLDEST_UV "0.12"

/*
 * Below our cache. uv never gets the user's own cache: installed files are hard links into it, so
 * a case that edited one would also edit every venv of theirs that has the file.
 */
#define UV_CACHE "uv-cache"
/* Each call of uv shares this lock, and whoever removes from the cache holds it alone. */
#define UV_CACHE_LOCK "uv-cache.lock"

typedef struct {
	const Context *context;
	char *program;
	GStrv environment;
	gboolean no_index; /* which no variable can say */
} Uv;

/* Sets `program` to a path that the caller owns, or to NULL if none is installed. */
gboolean uv_find(const Context *context, char **program, GError **error);

/* May fetch one into the cache. The caller owns the path. */
char *uv_locate(const Context *context, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* It knows no index until uv_use_settings(). */
Uv *uv_new(const Context *context, GError **error) G_GNUC_WARN_UNUSED_RESULT;
void uv_free(Uv *uv);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Uv, uv_free)

/* Asks uv and pip's files, as seen from the current folder. `python` is any interpreter. */
Settings *uv_read_settings(const Uv *uv, const char *python, const IndexOptions *index,
			   GError **error) G_GNUC_WARN_UNUSED_RESULT;
/* `certificates` is one PEM bundle, or NULL. */
void uv_use_settings(Uv *uv, const Settings *settings, const char *certificates);

/* `input` may be NULL. A failure is as uv_explain() tells it. */
gboolean uv_run(const Uv *uv, const char *const *arguments, const char *input, GError **error);

/* The value of exclude-newer that keeps all uploads up to a Unix time. The caller owns it. */
char *uv_cut_off(gint64 when);

/* What a call of `uv build` showed. */
typedef struct {
	char *log;       /* bounded, without secrets */
	Manifest *tools; /* each that it installed for the build, as KIND_BUILD */
	gboolean broke;  /* it failed by itself, and not for want of its tools or of time */
	double seconds;
} UvBuild;

void uv_build_clear(UvBuild *build);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(UvBuild, uv_build_clear)

/* As uv_run() for `uv build`. It also fills `build` in after an error of UNAVAILABLE. */
gboolean uv_build(const Uv *uv, const char *const *arguments, UvBuild *build, GError **error);

/* The values of our variables that change what a build makes, as one text. The caller owns it. */
char *uv_build_variables(void);

/* For uv_build(): the process as it ended, however that was. The caller owns it. */
ProcessResult *uv_run_process(const Uv *uv, const char *const *arguments, ProcessSpec spec,
			      GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Brings the uv.lock of a project up to date, under the user's own configuration. */
gboolean uv_lock_project(const Uv *uv, const char *folder, const IndexOptions *index,
			 GError **error);

/*
 * The caller of these holds UV_CACHE_LOCK. The first removes every release of a package from uv's
 * cache, or everything if `package` is NULL. The second removes what uv can no longer use, such as
 * the remains of a killed call. Environments keep their files.
 */
gboolean uv_cache_clean(const Uv *uv, const char *package, GError **error);
gboolean uv_cache_prune(const Uv *uv, GError **error);

/* Sets UNAVAILABLE only if uv's message is plainly about the versions, else INFRASTRUCTURE. */
void uv_explain(const char *text, gboolean timed_out, GError **error);

/* The package that an error of uv_run() says the index lacks, or lacks a pin of. NULL if none. */
char *uv_find_missing(const GError *failure);

/* The release whose build failed according to such an error, or NULL. The caller owns it. */
Package *uv_find_unbuilt(const GError *failure);

/* The path of a uv that was fetched, or sent to this machine. The caller owns the result. */
char *uv_cached_program(const Context *context);
