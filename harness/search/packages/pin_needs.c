#include "search/packages/pin_needs.h"

#include "model/same_failure.h"
#include "search/packages/mix.h"

static gboolean find_supplier(const Candidate *mix, const char *module, guint *id)
{
	for (*id = 0; *id < mix_size(mix); ++*id) {
		if (pin_has_module(mix_pin(mix, *id), module))
			return TRUE;
	}
	return FALSE;
}

static gboolean is_importing_a_package(const Exception *exception)
{
	for (guint i = 0; exception && i < exception->frames->len; i++) {
		const StackFrame *frame = exception->frames->pdata[i];

		if (g_strcmp0(frame->function, "<module>") == 0 &&
		    strstr(frame->file, "-packages/"))
			return TRUE;
	}
	return FALSE;
}

/* Whether the caller is at fault, although the error was raised in the package that it called. */
static gboolean is_mismatch(const Outcome *failure)
{
	const Exception *exception = outcome_exception(failure);

	return exception_is(exception, "AttributeError") ||
	       exception_is(exception, "ImportError") || is_importing_a_package(exception);
}

static gboolean repeats_a_cause(const Findings *findings, const Outcome *failure)
{
	for (guint i = 0; i < findings->causes->len; i++) {
		const Outcome *earlier =
			((const Finding *)findings->causes->pdata[i])->question.failure;

		if (earlier && earlier->status == STATUS_FAIL && same_failure(earlier, failure))
			return TRUE;
	}
	return FALSE;
}

/* An earlier release of the pinned package lies between the user's ends, so it is a cause too. */
static gboolean is_sole_culprit(const Finding *finding, guint id)
{
	return finding->edges->len == 1 && ((const Edge *)finding->edges->pdata[0])->lead == id;
}

const Package *pin_needs_find_owner(const Finding *finding)
{
	const Search *search = finding->question.search;
	const Candidate *pinned = finding->question.bad;
	const Outcome *failure = finding->question.failure;
	gboolean innermost = TRUE;

	if (!failure || !failure->traceback || repeats_a_cause(search->findings, failure))
		return NULL;
	for (GStrv module = failure->traceback; *module; module++) {
		guint id;

		if (!find_supplier(pinned, *module, &id))
			continue;
		if (finding_blames(finding, id) &&
		    mix_pin(pinned, id) == mix_pin(search->bad, id)) {
			innermost = FALSE;
			continue;
		}
		if (mix_pin(pinned, id) == mix_pin(search->bad, id) || is_sole_culprit(finding, id))
			return NULL;
		return innermost || is_mismatch(failure) ? mix_pin(pinned, id) : NULL;
	}
	return NULL;
}
