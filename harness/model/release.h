/* Releases on an index, and moving an environment to one of them. */
#pragma once

#include "model/manifest.h"

typedef struct {
	char *version;   /* as package_release() writes it */
	gint64 uploaded; /* Unix time of its first file; 0 if the index does not tell */
	gboolean yanked;
} Release;

Release *release_new(const char *version, gint64 uploaded, gboolean yanked);
void release_free(Release *release);

/* When that Release of the list was uploaded; 0 if it is not there, or the index does not tell. */
gint64 releases_find_upload(const GPtrArray *releases, const char *version);

/* Names the list of the package's releases. The caller owns it. */
char *release_list_name(const Package *package);

typedef enum {
	MOVE_NEARBY,   /* the others move as little as the resolver allows */
	MOVE_IN_TIME,  /* they go to the releases of the pins' day, as far as `towards` */
	MOVE_AFRESH,   /* `from` is a date, and is resolved again around the pins */
	MOVE_AT_LEAST, /* likewise, but a later release of a pin will do */
} MoveWay;

/* "`from`, but with these pins." */
typedef struct {
	MoveWay way;
	Manifest *from;
	/* Others that must move stay between their two versions if they can. May be NULL. */
	Manifest *towards;
	GPtrArray *pins; /* Package, of KIND_PYPI, KIND_CONDA, KIND_BUILD or KIND_PYTHON */
} Move;

/* Whether it starts again from the requirements, and not from the packages of `from`. */
gboolean move_is_afresh(const Move *move);

/* Whether one of its pins has that kind and name. */
gboolean move_has_pin(const Move *move, const Package *package);
