/* The environments that a search has thought of, each held once, with the runs made in it. */
#pragma once

#include "model/case.h"
#include "model/outcome.h"

/* Every name has a slot, and every pin one Package, so that pointers can be compared. */
typedef struct {
	const Package **pins; /* by slot; use mix_pin() */
	guint size;
	guint id;

	guint number; /* as users see it; 0 until it is to be run */
	char *label;
	GPtrArray *outcomes[2]; /* by Script, oldest first */
	guint recalled;         /* how many of the failing script's came from a journal */
	Manifest *manifest;     /* made on demand */
} Mix;

/* Two environments, of which `after` shows what the search is looking for and `before` does not. */
typedef struct {
	Mix *before;
	Mix *after;
} Pair;

/* Owns every mix and package that it returns. */
typedef struct MixPool MixPool;

MixPool *pool_new(void);
void pool_free(MixPool *pool);

/* Also learns the dependencies and modules of any package that comes with them. */
Mix *pool_intern(MixPool *pool, const Manifest *manifest);

/* `base`, with the pins that `donor` has, or lacks, in the given slots. */
Mix *pool_blend(MixPool *pool, const Mix *base, const Mix *donor, const guint *slots, guint count);

gboolean pool_find_slot(const MixPool *pool, PackageKind kind, const char *name, guint *slot);
Manifest *pool_manifest(MixPool *pool, Mix *mix);

/* NULL if the mix has nothing of that name. */
const Package *mix_pin(const Mix *mix, guint slot);

/* The slots (guint) in which two mixes differ. The caller owns the array. */
GArray *mix_differences(const Mix *a, const Mix *b);
guint mix_distance(const Mix *a, const Mix *b);

gboolean pair_equal(Pair a, Pair b);
/* The package in a slot where the pair differs, from whichever side has one. */
const Package *pair_subject(Pair pair, guint slot);

/* "name version", with conda's build. The caller owns it. */
char *pin_label(const Package *pin);
