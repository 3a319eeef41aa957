/*
 * The candidates that are mixes of packages, each held once. Every package name has a small number,
 * its id, and every pin has one Package, so that pins can be compared as pointers.
 */
#pragma once

#include "search/evidence/candidate.h"

/* Owns every mix and package that it returns. */
typedef struct MixTable MixTable;

MixTable *mixes_new(void);
void mixes_free(MixTable *mixes);

/* Also learns the dependencies and modules of any package that comes with them. */
Candidate *mixes_intern(MixTable *mixes, const Manifest *manifest);

/* `base`, with the pins that `donor` has, or lacks, for the given ids (guint). */
Candidate *mixes_blend(MixTable *mixes, const Candidate *base, const Candidate *donor,
		       const GArray *ids);

gboolean mixes_find_id(const MixTable *mixes, PackageKind kind, const char *name, guint *id);

/* Every id that it has a pin for is below this. */
guint mix_size(const Candidate *mix);

/* NULL if the mix has nothing of that name. */
const Package *mix_pin(const Candidate *mix, guint id);

/* The ids (guint) in which two mixes differ. The caller owns the array. */
GArray *mix_differences(const Candidate *a, const Candidate *b);
guint mix_distance(const Candidate *a, const Candidate *b);

/* The names of the package and of all that it requires there. The caller owns the array alone. */
GPtrArray *mix_list_needs(Candidate *mix, const Package *package);

/* The package of an id in which the pair differs, from whichever side has one. */
const Package *pair_subject(Pair pair, guint id);

/* Whether the pin, which may be NULL, is known to have that module. */
gboolean pin_has_module(const Package *pin, const char *module);

/* "name version", with conda's build. The caller owns it. */
char *pin_label(const Package *pin);
