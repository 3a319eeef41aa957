/* Which of a lock's extras and groups to install, as the options of `uv sync` tell. */
#pragma once

#include <glib.h>

/* Each field is what the option of that name was given. All zero is the lock's own default. */
typedef struct {
	GStrv extra;
	gboolean all_extras;
	GStrv group;
	GStrv only_group;
	GStrv no_group;
	gboolean all_groups;
	gboolean no_default_groups;
	gboolean no_dev;
} LockChoice;

LockChoice lock_choice_copy(const LockChoice *choice);
void lock_choice_clear(LockChoice *choice);

gboolean lock_choice_is_default(const LockChoice *choice);

/* Whether what the project itself needs is installed. */
gboolean lock_choice_has_project(const LockChoice *choice);
gboolean lock_choice_has_extra(const LockChoice *choice, const char *extra);
gboolean lock_choice_has_group(const LockChoice *choice, const char *group, gboolean is_default);

/* Whether the list, which may be NULL, has the name in any spelling. */
gboolean lock_names_contain(char *const *names, const char *name);

/* Fails with INPUT if it names one that the lock lacks. Either list may be NULL. */
gboolean lock_choice_check(const LockChoice *choice, char *const *extras, char *const *groups,
			   GError **error);
