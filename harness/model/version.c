#include "model/version.h"

#include "model/version_parts.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* A spelling comes before any that is its prefix. */
static const struct {
	const char *word;
	Phase phase;
} phase_words[] = {
	{ "alpha", PHASE_ALPHA },  { "a", PHASE_ALPHA },           { "beta", PHASE_BETA },
	{ "b", PHASE_BETA },       { "preview", PHASE_CANDIDATE }, { "pre", PHASE_CANDIDATE },
	{ "rc", PHASE_CANDIDATE }, { "c", PHASE_CANDIDATE },
};

static gboolean is_separator(char c)
{
	return c == '.' || c == '-' || c == '_';
}

static char peek(const Span *rest, size_t offset)
{
	return (char)(offset < rest->length ? rest->start[offset] : '\0');
}

static Span take(Span *rest, size_t length)
{
	Span taken = { rest->start, length };

	rest->start += length;
	rest->length -= length;
	return taken;
}

static Span take_digits(Span *rest)
{
	size_t length = 0;

	while (g_ascii_isdigit(peek(rest, length)))
		length++;
	return take(rest, length);
}

static void skip_separator(Span *rest)
{
	if (is_separator(peek(rest, 0)))
		take(rest, 1);
}

/* Takes the next part of a release or of a local version, with the separator after it. */
static Span take_segment(Span *rest)
{
	size_t length = 0;

	while (g_ascii_isalnum(peek(rest, length)))
		length++;

	Span segment = take(rest, length);
	skip_separator(rest);
	return segment;
}

/* Takes a suffix such as ".post1", "post" or "-post_1", if it is next. */
static gboolean take_suffix(Span *rest, const char *word, Span *number)
{
	if (rest->length == 0)
		return FALSE;

	Span ahead = *rest;
	size_t length = strlen(word);

	skip_separator(&ahead);
	if (ahead.length < length || g_ascii_strncasecmp(ahead.start, word, length) != 0)
		return FALSE;
	take(&ahead, length);
	skip_separator(&ahead);
	*number = take_digits(&ahead);
	*rest = ahead;
	return TRUE;
}

static Span take_release(Span *rest)
{
	const char *start = rest->start;

	if (take_digits(rest).length > 0) {
		while (peek(rest, 0) == '.' && g_ascii_isdigit(peek(rest, 1))) {
			take(rest, 1);
			take_digits(rest);
		}
	}
	return (Span){ start, (size_t)(rest->start - start) };
}

static gboolean take_post(Span *rest, Span *number)
{
	if (peek(rest, 0) == '-' && g_ascii_isdigit(peek(rest, 1))) {
		take(rest, 1);
		*number = take_digits(rest);
		return TRUE;
	}
	return take_suffix(rest, "post", number) || take_suffix(rest, "rev", number) ||
	       take_suffix(rest, "r", number);
}

static gboolean local_is_valid(Span local)
{
	if (local.length == 0 || !g_ascii_isalnum(local.start[local.length - 1]))
		return FALSE;
	while (local.length > 0) {
		if (take_segment(&local).length == 0)
			return FALSE;
	}
	return TRUE;
}

Span span_strip(Span span)
{
	while (g_ascii_isspace(peek(&span, 0)))
		take(&span, 1);
	while (span.length > 0 && g_ascii_isspace(span.start[span.length - 1]))
		span.length--;
	return span;
}

gboolean version_parts_parse(Span text, VersionParts *parts)
{
	Span rest = span_strip(text);

	*parts = (VersionParts){ .phase = PHASE_FINAL };
	if (peek(&rest, 0) == 'v' || peek(&rest, 0) == 'V')
		take(&rest, 1);

	Span ahead = rest;
	Span epoch = take_digits(&ahead);
	if (epoch.length > 0 && peek(&ahead, 0) == '!') {
		parts->epoch = epoch;
		take(&rest, epoch.length + 1);
	}

	parts->release = take_release(&rest);
	if (parts->release.length == 0)
		return FALSE;
	if (rest.length == 0)
		return TRUE;

	for (size_t i = 0; i < G_N_ELEMENTS(phase_words) && parts->phase == PHASE_FINAL; i++) {
		if (take_suffix(&rest, phase_words[i].word, &parts->phase_number))
			parts->phase = phase_words[i].phase;
	}
	parts->is_post = take_post(&rest, &parts->post);
	parts->is_dev = take_suffix(&rest, "dev", &parts->dev);
	if (peek(&rest, 0) != '+')
		return rest.length == 0;
	take(&rest, 1);
	parts->local = rest;
	return local_is_valid(rest);
}

static int compare_numbers(Span a, Span b)
{
	while (peek(&a, 0) == '0')
		take(&a, 1);
	while (peek(&b, 0) == '0')
		take(&b, 1);
	if (a.length != b.length || a.length == 0)
		return ORDER(a.length, b.length);
	return memcmp(a.start, b.start, a.length);
}

int version_parts_compare_release(const VersionParts *a, const VersionParts *b, guint count)
{
	Span left = a->release;
	Span right = b->release;
	int order = compare_numbers(a->epoch, b->epoch);

	for (guint i = 0; order == 0 && i < count && (left.length > 0 || right.length > 0); i++)
		order = compare_numbers(take_segment(&left), take_segment(&right));
	return order;
}

static gboolean is_number(Span segment)
{
	take_digits(&segment);
	return segment.length == 0;
}

static int compare_local_segments(Span a, Span b)
{
	if (is_number(a) != is_number(b))
		return is_number(a) ? 1 : -1;
	if (is_number(a))
		return compare_numbers(a, b);

	int order = g_ascii_strncasecmp(a.start, b.start, MIN(a.length, b.length));
	return order != 0 ? order : ORDER(a.length, b.length);
}

static int compare_locals(Span a, Span b)
{
	while (a.length > 0 && b.length > 0) {
		int order = compare_local_segments(take_segment(&a), take_segment(&b));

		if (order != 0)
			return order;
	}
	return ORDER(a.length, b.length);
}

/* 1.0.dev1 comes before 1.0a1. */
static int phase_rank(const VersionParts *parts)
{
	if (parts->phase == PHASE_FINAL && parts->is_dev && !parts->is_post)
		return -1;
	return (int)parts->phase;
}

int version_parts_compare(const VersionParts *a, const VersionParts *b)
{
	int order = version_parts_compare_release(a, b, G_MAXUINT);

	if (order == 0)
		order = ORDER(phase_rank(a), phase_rank(b));
	if (order == 0)
		order = compare_numbers(a->phase_number, b->phase_number);
	if (order == 0)
		order = ORDER(a->is_post, b->is_post);
	if (order == 0)
		order = compare_numbers(a->post, b->post);
	if (order == 0)
		order = ORDER(b->is_dev, a->is_dev);
	if (order == 0)
		order = compare_numbers(a->dev, b->dev);
	if (order == 0)
		order = compare_locals(a->local, b->local);
	return order;
}

gboolean version_is_valid(const char *text)
{
	VersionParts parts;

	return version_parts_parse(span_of(text), &parts);
}

int version_compare(const char *a, const char *b)
{
	VersionParts left;
	VersionParts right;
	gboolean left_valid = version_parts_parse(span_of(a), &left);
	gboolean right_valid = version_parts_parse(span_of(b), &right);

	if (left_valid && right_valid)
		return version_parts_compare(&left, &right);
	return left_valid == right_valid ? strcmp(a, b) : ORDER(left_valid, right_valid);
}

gboolean version_is_prerelease(const char *text)
{
	VersionParts parts;

	return version_parts_parse(span_of(text), &parts) &&
	       (parts.phase != PHASE_FINAL || parts.is_dev);
}

guint64 version_release_part(const char *text, guint position)
{
	VersionParts parts;

	if (!version_parts_parse(span_of(text), &parts))
		return 0;
	for (guint i = 0; i < position && parts.release.length > 0; i++)
		take_segment(&parts.release);
	return parts.release.length > 0 ? g_ascii_strtoull(parts.release.start, NULL, 10) : 0;
}

char *version_public(const char *version)
{
	return g_strndup(version, strcspn(version, "+"));
}

char *python_series(const char *version)
{
	return g_strdup_printf("%" G_GUINT64_FORMAT ".%" G_GUINT64_FORMAT,
			       version_release_part(version, 0), version_release_part(version, 1));
}

gboolean python_is_series(const char *version)
{
	return strchr(version, '.') == strrchr(version, '.');
}

gboolean name_is_valid(const char *name)
{
	size_t length = 0;

	while (g_ascii_isalnum(name[length]) || is_separator(name[length]))
		length++;
	return !name[length] && g_ascii_isalnum(name[0]) && g_ascii_isalnum(name[length - 1]);
}

char *name_normalise(const char *name)
{
	char *normal = g_malloc(strlen(name) + 1);
	char *out = normal;

	for (const char *in = name; *in; in++) {
		if (!is_separator(*in))
			*out++ = g_ascii_tolower(*in);
		else if (!is_separator(in[1]))
			*out++ = '-';
	}
	*out = '\0';
	return normal;
}
