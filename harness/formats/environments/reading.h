/* A manifest in the making: what the readers of all formats share. Errors are INPUT. */
#pragma once

#include "base/json.h"
#include "formats/environments/environment_text.h"
#include "model/manifest.h"

#define READING_NESTING_LIMIT 64
#define READING_LAST_MINOR 30 /* of the versions of Python 3 that are tried */

/* Parsed JSON or TOML, with the means to find the line of one of its entries. */
typedef struct {
	const char *text;
	json_t *root;
	guint (*line_of)(const char *text, const json_t *root, const json_t *entry);
} Document;

typedef struct {
	const EnvironmentText *input;
	Manifest *manifest; /* gets the packages in reading_finish() */
	GTree *packages;    /* until then */
	const char *where;  /* the file that notes and errors name */
	guint line;         /* and its line, or 0 */
	char *guess;        /* of the version of Python, once it was asked for */
	gboolean guess_used;
	gboolean choice_used; /* of extras and groups */
	GHashTable *indexes;  /* those of a lock that have their note */

	const Document *document; /* or NULL */
	const json_t *entry;      /* of that, whose line errors name; or NULL */
} Reading;

void reading_init(Reading *reading, const EnvironmentText *input);
void reading_clear(Reading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

/* A partial manifest, unless a reader said otherwise. Fails if it is empty. The caller owns it. */
Manifest *reading_finish(Reading *reading, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* These three name the file and line, and show no credentials. The last two give FALSE. */
void reading_note(Reading *reading, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean reading_refuse(const Reading *reading, GError **error, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
gboolean reading_blame(const Reading *reading, GError **error);

/* Notes, once for each, that the index which a lock has for a package is not used. NULL is none. */
void reading_ignore_index(Reading *reading, const char *index, const char *package);

/* For each lock: fails if an extra or a group was asked for that is not in these lists. */
gboolean reading_offer(Reading *reading, char *const *extras, char *const *groups, GError **error);

/* The editable pin of the project at a path, from the file or else from here; or NULL. */
Package *reading_find_project(const Reading *reading, const char *path);
/* Likewise of the project around the current folder, if it has that name. */
Package *reading_find_own_project(const Reading *reading, const char *name);
/* Adds the project beside a lock that does not list it, as its tool installs that too. */
gboolean reading_add_project(Reading *reading, GError **error);
/* Points a pin at that project, if it is one. `path` may be NULL. */
void reading_locate_project(const Reading *reading, Package *package, const char *path);

/* Takes the package. Fails if it is malformed, or contradicts an earlier one. */
gboolean reading_add(Reading *reading, Package *package, GError **error);
/* Takes a requirement that no pin meets, for preparing to choose a release. */
void reading_add_unpinned(Reading *reading, Requirement *requirement);
gboolean reading_add_python(Reading *reading, const char *version, GError **error);
const Package *reading_find(const Reading *reading, PackageKind kind, const char *name);

/* Whether it has any besides the interpreter. */
gboolean reading_has_packages(const Reading *reading);

/* The version to judge for. Where there is none, NULL with UNAVAILABLE. */
const char *reading_python(Reading *reading, const char *package, GError **error);

/* Sets `holds` for the marker of a package, which may be NULL. */
gboolean reading_judge(Reading *reading, const char *package, const char *marker, gboolean *holds,
		       GError **error);

/* The same, and notes that the package is left out if it does not hold. */
gboolean reading_admit(Reading *reading, const char *package, const char *marker, gboolean *holds,
		       GError **error);

/* Keeps the version of Python to a specifier, which may be NULL. */
gboolean reading_require_python(Reading *reading, const char *specifier, GError **error);
