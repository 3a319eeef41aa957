#include "formats/environments/lock_choice.h"

#include "base/error.h"
#include "model/version.h"

LockChoice lock_choice_copy(const LockChoice *choice)
{
	LockChoice copy = *choice;

	copy.extra = g_strdupv(choice->extra);
	copy.group = g_strdupv(choice->group);
	copy.only_group = g_strdupv(choice->only_group);
	copy.no_group = g_strdupv(choice->no_group);
	return copy;
}

void lock_choice_clear(LockChoice *choice)
{
	g_strfreev(choice->extra);
	g_strfreev(choice->group);
	g_strfreev(choice->only_group);
	g_strfreev(choice->no_group);
	*choice = (LockChoice){ 0 };
}

gboolean lock_choice_is_default(const LockChoice *choice)
{
	return !choice->extra && !choice->all_extras && !choice->group && !choice->only_group &&
	       !choice->no_group && !choice->all_groups && !choice->no_default_groups &&
	       !choice->no_dev;
}

gboolean lock_names_contain(char *const *names, const char *name)
{
	g_autofree char *wanted = name_normalise(name);

	for (; names && *names; names++) {
		g_autofree char *normal = name_normalise(*names);

		if (g_str_equal(normal, wanted))
			return TRUE;
	}
	return FALSE;
}

gboolean lock_choice_has_project(const LockChoice *choice)
{
	return !choice->only_group;
}

gboolean lock_choice_has_extra(const LockChoice *choice, const char *extra)
{
	return lock_choice_has_project(choice) &&
	       (choice->all_extras || lock_names_contain(choice->extra, extra));
}

gboolean lock_choice_has_group(const LockChoice *choice, const char *group, gboolean is_default)
{
	if (lock_names_contain(choice->no_group, group) ||
	    (choice->no_dev && g_str_equal(group, "dev")))
		return FALSE;
	if (choice->all_groups || lock_names_contain(choice->group, group) ||
	    lock_names_contain(choice->only_group, group))
		return TRUE;
	return is_default && !choice->no_default_groups && !choice->only_group;
}

static gboolean check_names(char *const *asked, char *const *known, const char *what,
			    GError **error)
{
	for (; asked && *asked; asked++) {
		if (lock_names_contain(known, *asked))
			continue;
		if (!known || !*known)
			return error_refuse(
				error, "this lock file has no %ss; remove '%s' from the options",
				what, *asked);

		g_autofree char *names = g_strjoinv(", ", (char **)known);
		return error_refuse(error, "this lock has no %s '%s'; choose from %s", what, *asked,
				    names);
	}
	return TRUE;
}

gboolean lock_choice_check(const LockChoice *choice, char *const *extras, char *const *groups,
			   GError **error)
{
	return check_names(choice->extra, extras, "extra", error) &&
	       check_names(choice->group, groups, "group", error) &&
	       check_names(choice->only_group, groups, "group", error) &&
	       check_names(choice->no_group, groups, "group", error);
}
