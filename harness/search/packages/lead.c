#include "search/packages/lead.h"

#include "model/requirement.h"

/* The weakest first. */
typedef enum {
	GROUND_REQUIRES_OTHERS,
	GROUND_INTERPRETER,
	GROUND_ON_THE_STACK,
	GROUND_NAMED_ADD_ON,
} Ground;

typedef struct {
	Ground ground;
	double strength; /* among those with that ground */
} Title;

static const Package *package_at(const Changes *changes, guint index)
{
	return pair_subject(changes->pair, changes->ranked[index].id);
}

/* A package may list another more than once, and each counts. */
static guint count_requirements(const Package *package, const Package *of)
{
	guint count = 0;

	for (guint i = 0; package && package->dependencies && i < package->dependencies->len; i++)
		count += g_str_equal(((Requirement *)package->dependencies->pdata[i])->name,
				     of->name);
	return count;
}

/* As torch-xla is to torch. pydantic-core is no add-on, because pydantic requires it. */
static gboolean is_add_on(const Changes *changes, const Package *package, guint base_index)
{
	const Package *base = package_at(changes, base_index);
	const Package *former = mix_pin(changes->pair.before, changes->ranked[base_index].id);

	return g_str_has_prefix(package->name, base->name) &&
	       package->name[strlen(base->name)] == '-' &&
	       !package_requirement_of(base, package->name) &&
	       !package_requirement_of(former, package->name);
}

/* A framework shows in nearly every failure of its add-ons, so an add-on that shows says more. */
static gboolean is_named_add_on(const Changes *changes, guint index, guint first, guint end)
{
	const Ranked *change = &changes->ranked[index];

	for (guint i = first; (change->depth > 0 || change->mentioned) && i < end; i++) {
		if (is_add_on(changes, package_at(changes, index), i))
			return TRUE;
	}
	return FALSE;
}

static Title title_of(const Changes *changes, guint index, guint first, guint end)
{
	const Ranked *change = &changes->ranked[index];
	const Package *package = package_at(changes, index);
	double nearness = change->depth > 0 ? 1.0 / change->depth : 0;
	guint required = 0;

	if (is_named_add_on(changes, index, first, end))
		return (Title){ GROUND_NAMED_ADD_ON, nearness };
	if (change->depth > 0)
		return (Title){ GROUND_ON_THE_STACK, nearness };
	if (package_is_interpreter(package))
		return (Title){ GROUND_INTERPRETER, 0 };
	for (guint i = 0; i < changes->count; i++)
		required += count_requirements(package, package_at(changes, i));
	return (Title){ GROUND_REQUIRES_OTHERS, required + change->weight };
}

static guint lead_among(const Changes *changes, guint first, guint end)
{
	Title best = title_of(changes, first, first, end);
	guint lead = first;

	for (guint i = first + 1; i < end; i++) {
		Title title = title_of(changes, i, first, end);

		if (title.ground > best.ground ||
		    (title.ground == best.ground && title.strength > best.strength)) {
			best = title;
			lead = i;
		}
	}
	return changes->ranked[lead].id;
}

guint lead_of_changes(const Changes *changes)
{
	return lead_among(changes, 0, changes->count);
}

guint lead_of_unit(const Changes *changes, guint unit)
{
	return lead_among(changes, changes->unit_start[unit], changes->unit_start[unit + 1]);
}
