#include "model/upstream.h"

static void lines_free(void *data)
{
	UpstreamLines *lines = data;

	g_free(lines->file);
	g_free(lines->function);
	g_free(lines->diff);
	g_free(lines);
}

Upstream *upstream_new(void)
{
	Upstream *upstream = g_atomic_rc_box_new0(Upstream);

	upstream->state = UPSTREAM_UNAVAILABLE;
	upstream->candidates = g_ptr_array_new_with_free_func(g_free);
	upstream->lines = g_ptr_array_new_with_free_func(lines_free);
	return upstream;
}

Upstream *upstream_ref(const Upstream *upstream)
{
	return g_atomic_rc_box_acquire((Upstream *)upstream);
}

static void upstream_clear(void *data)
{
	Upstream *upstream = data;

	g_free(upstream->name);
	g_free(upstream->from);
	g_free(upstream->to);
	g_free(upstream->reason);
	g_free(upstream->commit);
	g_free(upstream->subject);
	g_free(upstream->merge_subject);
	g_ptr_array_unref(upstream->candidates);
	g_free(upstream->cleared_by);
	g_ptr_array_unref(upstream->lines);
	g_free(upstream->commit_link);
	g_free(upstream->pull_request_link);
	g_free(upstream->comparison_link);
}

void upstream_unref(Upstream *upstream)
{
	if (upstream)
		g_atomic_rc_box_release_full(upstream, upstream_clear);
}

GPtrArray *upstream_list_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)upstream_unref);
}

void upstream_add_lines(Upstream *upstream, const char *file, const char *function,
			const char *diff)
{
	UpstreamLines *lines = g_new(UpstreamLines, 1);

	*lines = (UpstreamLines){ g_strdup(file), g_strdup(function), g_strdup(diff) };
	g_ptr_array_add(upstream->lines, lines);
}

void upstream_explain(Upstream *upstream, const char *format, ...)
{
	g_autofree char *earlier = upstream->reason;
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *sentence = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	upstream->reason =
		earlier ? g_strconcat(earlier, ". ", sentence, NULL) : g_strdup(sentence);
}

const char *upstream_obstacle(const Change *change)
{
	const Package *subject = change_subject(change);

	if (package_is_interpreter(subject))
		return "The interpreter is compiled code, so its commits cannot be tried without "
		       "building it";
	if (subject->kind == KIND_BUILD)
		return "It is a build tool, and lastgood does not search the commits of build "
		       "tools";
	if (subject->kind != KIND_PYPI && subject->kind != KIND_CONDA)
		return "It is not a package, so it has no code to search";
	if (!change->from)
		return "It was added, so there are no two releases to compare";
	if (!change->to)
		return "It was removed, so there are no two releases to compare";
	return NULL;
}

gboolean upstream_is_answer(const Upstream *upstream)
{
	return upstream->state == UPSTREAM_COMMIT || upstream->lines->len > 0;
}

const char *upstream_state_name(UpstreamState state)
{
	static const char *const names[] = {
		[UPSTREAM_COMMIT] = "commit",
		[UPSTREAM_RANGE] = "range",
		[UPSTREAM_WHEELS] = "wheels",
		[UPSTREAM_UNAVAILABLE] = "unavailable",
	};

	return names[state];
}
