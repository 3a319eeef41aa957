/*
 * To call two failures the same can blame the wrong release, while to call them different only
 * widens a range. So in doubt they are different.
 */
#include "model/same_failure.h"

#include "model/signature.h"
#include "model/wording.h"

/* A message as short as "division by zero" could come from anywhere. */
#define TELLING_MESSAGE_LENGTH 24
#define NO_ATTRIBUTE "has no attribute '"

static gboolean known_equal(const char *a, const char *b)
{
	return a && b && strcmp(a, b) == 0;
}

static gboolean known_to_differ(const char *a, const char *b)
{
	return a && b && strcmp(a, b) != 0;
}

/* Its message names something in the code, which says it all and is never random. */
static gboolean is_about_a_name(const Root *root)
{
	static const char *const types[] = { "ModuleNotFoundError", "ImportError", "AttributeError",
					     "NameError" };

	for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
		if (signature_same_type(root->signature, types[i]))
			return TRUE;
	}
	return FALSE;
}

/* A module that fails on import does so for whichever line imports it first. */
static gboolean reached_alike(const Root *a, const Root *b)
{
	return !known_to_differ(a->user_lines, b->user_lines) ||
	       known_equal(a->importing, b->importing);
}

static gboolean in_one_function(const Root *a, const Root *b)
{
	return known_equal(a->function, b->function) && g_strcmp0(a->package, b->package) == 0;
}

static gboolean is_telling(const Root *root)
{
	const char *message = signature_message(root->signature);

	return !message || strlen(message) >= TELLING_MESSAGE_LENGTH;
}

/* For messages that match. A release may move a `raise` within its package. */
static gboolean raised_alike(const Root *a, const Root *b)
{
	if (is_about_a_name(a))
		return TRUE;
	if (known_to_differ(a->package, b->package))
		return FALSE;
	return !known_to_differ(a->function, b->function) ||
	       known_equal(a->statement, b->statement) || (is_telling(a) && is_telling(b));
}

/* If the other release still has the statement, the two are separate checks. */
static gboolean was_replaced(const Root *root, const Root *other)
{
	return root->statement && root->nearby && other->nearby &&
	       strstr(root->nearby, root->statement) && !strstr(other->nearby, root->statement);
}

static gboolean differ_by_chance(const Root *a, const Root *b, const char *first,
				 const char *second)
{
	return signature_same_type(first, second) &&
	       wording_differs_by_chance(first, second, a->statement, b->statement);
}

static gboolean handled_alike(const Root *a, const Root *b)
{
	return !a->handled || !b->handled || signature_matches(a->handled, b->handled) ||
	       differ_by_chance(a, b, a->handled, b->handled);
}

/*
 * For some releases a library says that a name was removed, and later only that there is no such
 * attribute.
 */
static gboolean tells_of_removal(const Root *notice, const Root *plain)
{
	const char *quoted = strstr(plain->signature, NO_ATTRIBUTE);

	if (!quoted || strstr(notice->signature, NO_ATTRIBUTE))
		return FALSE;
	quoted += strlen(NO_ATTRIBUTE);

	g_autofree char *name = g_regex_escape_string(quoted, (int)strcspn(quoted, "'"));
	g_autofree char *as_word = g_strdup_printf("\\b%s\\b", name);
	return g_regex_match_simple(as_word, notice->signature, G_REGEX_RAW, 0);
}

static gboolean same_root(const void *first, const void *second)
{
	const Root *a = first;
	const Root *b = second;

	if (!reached_alike(a, b) || !handled_alike(a, b))
		return FALSE;
	if (signature_matches(a->signature, b->signature))
		return raised_alike(a, b);
	if (!in_one_function(a, b) || !signature_same_type(a->signature, b->signature))
		return FALSE;
	if (tells_of_removal(a, b) || tells_of_removal(b, a))
		return TRUE;
	if (was_replaced(a, b) && was_replaced(b, a))
		return wording_overlaps(signature_message(a->signature),
					signature_message(b->signature));
	return !is_about_a_name(a) && differ_by_chance(a, b, a->signature, b->signature);
}

static gboolean has_all(GPtrArray *roots, const GPtrArray *wanted)
{
	for (guint i = 0; i < wanted->len; i++) {
		if (!g_ptr_array_find_with_equal_func(roots, wanted->pdata[i], same_root, NULL))
			return FALSE;
	}
	return TRUE;
}

gboolean same_failure(const Outcome *a, const Outcome *b)
{
	if (g_strcmp0(a->unbuilt, b->unbuilt) != 0)
		return FALSE;
	if (!a->roots || !b->roots || a->by_pattern || b->by_pattern)
		return signature_matches(a->signature, b->signature);
	if (a->roots->len == 1 && b->roots->len == 1)
		return same_root(a->roots->pdata[0], b->roots->pdata[0]);
	return has_all(a->roots, b->roots) && has_all(b->roots, a->roots);
}

gboolean same_failure_but_for_words(const Outcome *a, const Outcome *b)
{
	if (known_equal(a->unbuilt, b->unbuilt))
		return !a->by_pattern && !b->by_pattern;
	if (!a->roots || !b->roots || a->roots->len != 1 || b->roots->len != 1 || a->by_pattern ||
	    b->by_pattern)
		return FALSE;

	const Root *one = a->roots->pdata[0];
	const Root *other = b->roots->pdata[0];
	return known_equal(one->user_lines, other->user_lines) && in_one_function(one, other) &&
	       signature_same_type(one->signature, other->signature) && handled_alike(one, other) &&
	       was_replaced(one, other) && was_replaced(other, one);
}

static gboolean is_raised_by_user(const Root *root)
{
	return root->user_place && g_strcmp0(root->user_statement, root->statement) == 0;
}

/* Without the statement that stands in for a message, or pytest's account of an assertion. */
static char *strip_statement(const char *signature)
{
	g_auto(GStrv) parts =
		g_regex_split_simple("(:? at `.*`|: assert .*)$", signature, G_REGEX_RAW, 0);

	return g_strdup(parts[0]);
}

static gboolean same_root_once_edited(const void *first, const void *second)
{
	Root a = *(const Root *)first;
	Root b = *(const Root *)second;
	g_autofree char *bare_a = strip_statement(a.signature);
	g_autofree char *bare_b = strip_statement(b.signature);

	if (is_raised_by_user(&a) || is_raised_by_user(&b)) {
		a = (Root){ .signature = bare_a, .handled = a.handled };
		b = (Root){ .signature = bare_b, .handled = b.handled };
	}
	/* A message may quote the data, which has been cut down too. */
	if (in_one_function(&a, &b) && known_equal(a.statement, b.statement) &&
	    signature_same_type(a.signature, b.signature) && !is_about_a_name(&a))
		return TRUE;
	a.user_lines = b.user_lines = NULL;
	return same_root(&a, &b);
}

gboolean same_failure_once_edited(const Outcome *original, const Outcome *edited)
{
	if (!original->roots || !edited->roots || original->by_pattern || edited->by_pattern)
		return same_failure(original, edited);
	for (guint i = 0; i < edited->roots->len; i++) {
		if (!g_ptr_array_find_with_equal_func(original->roots, edited->roots->pdata[i],
						      same_root_once_edited, NULL))
			return FALSE;
	}
	return TRUE;
}
