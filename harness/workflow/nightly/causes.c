#include "workflow/nightly/causes.h"

/* Only the new release counts, since two tracks may reach it from different old ones. */
static gboolean same_end(const void *a, const void *b)
{
	return package_compare_names(change_subject(a), change_subject(b)) == 0 &&
	       package_same_pin(((const Change *)a)->to, ((const Change *)b)->to);
}

static gboolean has_ends(GPtrArray *whole, const GPtrArray *part)
{
	for (guint i = 0; i < part->len; i++) {
		if (!g_ptr_array_find_with_equal_func(whole, part->pdata[i], same_end, NULL))
			return FALSE;
	}
	return TRUE;
}

static gboolean same_ends(GPtrArray *a, GPtrArray *b)
{
	return a->len == b->len && has_ends(a, b);
}

static void add_change(GPtrArray *changes, const Change *change)
{
	g_ptr_array_add(changes, change_new(change->from, change->to));
}

static void add_changes(GPtrArray *changes, const GPtrArray *more)
{
	for (guint i = 0; i < more->len; i++)
		add_change(changes, more->pdata[i]);
}

/*
 * The cases of a cause show one pin: the first that was seen to pass, or else the first. One that
 * passed and only adds to it takes its place, since it also suits a case that installs more.
 */
static void offer_pins(NightCause *cause, const NightCause *found)
{
	gboolean is_better = found->pins_seen
				     ? !cause->pins_seen || has_ends(found->pins, cause->pins)
				     : cause->pins->len == 0;

	cause->pins_verified &= found->pins_verified && same_ends(cause->pins, found->pins);
	if (!is_better)
		return;
	g_ptr_array_set_size(cause->pins, 0);
	add_changes(cause->pins, found->pins);
	cause->pins_seen = found->pins_seen;
}

/* Lets the result share the night's cause with those culprits, which is made if there is none. */
static void attribute(Night *night, NightResult *result, const NightCause *found)
{
	for (guint i = 0; i < night->causes->len; i++) {
		NightCause *cause = night->causes->pdata[i];

		if (!same_ends(cause->culprits, found->culprits))
			continue;
		offer_pins(cause, found);
		g_ptr_array_add(result->causes, cause);
		return;
	}

	NightCause *cause = night_add_cause(night);

	add_changes(cause->culprits, found->culprits);
	add_changes(cause->coupled, found->coupled);
	add_changes(cause->pins, found->pins);
	cause->pins_verified = found->pins_verified;
	cause->pins_seen = found->pins_seen;
	g_ptr_array_add(result->causes, cause);
}

/* A pin that no cause blames comes along with one of them, so each cause has it. */
static gboolean needs_pin(const Bisection *bisection, const Cause *cause, const Change *pin)
{
	for (guint i = 0; i < bisection->causes->len; i++) {
		if (cause_blames(bisection->causes->pdata[i], change_subject(pin)))
			return cause_blames(cause, change_subject(pin));
	}
	return TRUE;
}

static void take_cause(Night *night, NightResult *result, const Bisection *bisection,
		       const Cause *cause)
{
	g_autoptr(GPtrArray) culprits = g_ptr_array_new();
	g_autoptr(GPtrArray) coupled = g_ptr_array_new();
	g_autoptr(GPtrArray) pins = g_ptr_array_new();
	const NightCause found = { .culprits = culprits,
				   .coupled = coupled,
				   .pins = pins,
				   .pins_verified = bisection->pins_verified,
				   .pins_seen = bisection->pins_verified };

	for (guint i = 0; i < cause->blames->len; i++) {
		const Blame *blame = cause->blames->pdata[i];

		g_ptr_array_add(blame->coupled ? coupled : culprits, blame->change);
	}
	for (guint i = 0; i < bisection->pins->len; i++) {
		if (needs_pin(bisection, cause, bisection->pins->pdata[i]))
			g_ptr_array_add(pins, bisection->pins->pdata[i]);
	}
	attribute(night, result, &found);
}

static gboolean has_cause(const void *result, const void *cause)
{
	return g_ptr_array_find(((const NightResult *)result)->causes, cause, NULL);
}

static void forget_causes(Night *night, NightResult *result)
{
	while (result->causes->len > 0) {
		NightCause *cause = g_ptr_array_remove_index(result->causes, 0);

		if (!g_ptr_array_find_with_equal_func(night->results, cause, has_cause, NULL))
			g_ptr_array_remove(night->causes, cause);
	}
}

static int compare_ids(const void *id, const void *entry)
{
	return strcmp(id, *(char *const *)entry);
}

static gboolean breaks(const Cause *cause, const char *test)
{
	return cause->tests && bsearch(test, (const void *)cause->tests,
				       g_strv_length(cause->tests), sizeof(char *), compare_ids);
}

void nightly_take_causes(Night *night, NightResult *result, const Bisection *bisection)
{
	forget_causes(night, result);
	for (guint i = 0; i < bisection->causes->len; i++) {
		const Cause *cause = bisection->causes->pdata[i];

		if (!result->test || breaks(cause, result->test))
			take_cause(night, result, bisection, cause);
	}
}

void nightly_inherit_causes(Night *night, NightResult *result, const NightResult *earlier)
{
	for (guint i = 0; i < earlier->causes->len; i++)
		attribute(night, result, earlier->causes->pdata[i]);
	result->bisection = earlier->bisection;
	result->unexplained = g_strdup(earlier->unexplained);
	result->pending = earlier->pending;
}

GPtrArray *nightly_list_culprits(const Night *night)
{
	GPtrArray *culprits = g_ptr_array_new();

	for (guint i = 0; i < night->causes->len; i++)
		g_ptr_array_extend(culprits, ((NightCause *)night->causes->pdata[i])->culprits,
				   NULL, NULL);
	return culprits;
}
