/* From what was asked to what is bisected. */
#include "workflow/bisect/bisect.h"

#include "base/error.h"
#include "formats/records/case_file.h"
#include "workflow/case/corpus.h"

static gboolean installs_only(const BisectRequest *request)
{
	return !request->subject && !request->command && !request->manual;
}

static Case *find_case(const BisectRequest *request, GError **error)
{
	static const char *const unnamed[] = { UNNAMED_CASE, NULL };
	static const char *const nothing[] = { "python", "-c", "pass", NULL };

	if (request->subject)
		return corpus_find(request->subject, error);
	if (!installs_only(request))
		return case_from_command(request->command ? (const char *const *)request->command
							  : unnamed);

	Case *subject = case_from_command(nothing);
	g_free(subject->name);
	subject->name = g_strdup("the installation");
	return subject;
}

Case *bisect_load_case(const BisectRequest *request, GError **error)
{
	g_autoptr(Case) subject = find_case(request, error);

	if (!subject)
		return NULL;
	if (request->twin && !bisect_take_twin(subject)) {
		error_refuse(error, "--twin needs a case that has a working.py; see `lastgood "
				    "bisect --help`");
		return NULL;
	}
	if (request->target) {
		g_free(subject->target);
		subject->target = strchr(request->target, '/')
					  ? g_canonicalize_filename(request->target, NULL)
					  : g_strdup(request->target);
	}
	/* On the way to a fix each failure keeps its own signature, to tell the stages apart. */
	if (request->broken)
		g_clear_pointer(&subject->pattern, g_free);
	if (request->pattern && !case_set_pattern(subject, request->pattern, error)) {
		g_prefix_error(error, "--pattern: ");
		return NULL;
	}
	return g_steal_pointer(&subject);
}

static Measure measure_for(const BisectRequest *request)
{
	Measure output = { .kind = MEASURE_OUTPUT, .tolerance = DEFAULT_TOLERANCE };

	if (request->slower > 0)
		return (Measure){ .kind = MEASURE_TIME, .factor = request->slower };
	if (request->memory > 0)
		return (Measure){ .kind = MEASURE_MEMORY, .factor = request->memory };
	/* As in pytest.approx(), an absolute tolerance that is given alone is the only one. */
	if (request->atol)
		output.tolerance = (Tolerance){ .absolute = g_ascii_strtod(request->atol, NULL) };
	if (request->rtol)
		output.tolerance.relative = g_ascii_strtod(request->rtol, NULL);
	return request->compared ? output : (Measure){ .kind = MEASURE_NONE };
}

BisectOptions bisect_options_for(const BisectRequest *request, const Case *subject,
				 const char *command)
{
	return (BisectOptions){
		.good = request->broken ? request->fixed : request->good,
		.bad = request->broken ? request->broken : request->bad,
		.good_python = request->good_python,
		.bad_python = request->bad_python,
		.subject = subject,
		.installs_only = installs_only(request),
		.seeks_fix = request->broken != NULL,
		.map_stages = request->map_stages,
		.find_fix = request->find_fix,
		.prereleases = request->prereleases,
		.whole = request->whole,
		.measure = measure_for(request),
		.compared = request->compared,
		.junit_file = request->junit_file,
		.max_runs = (guint)request->max_runs,
		.request = request,
		.command = command,
	};
}

/* With --compare, a bad end that fails outright has that explained first. */
const char *bisect_sought_signature(const BisectOptions *options)
{
	if (options->seeks_fix)
		return NULL;
	if (options->measure.kind == MEASURE_TIME)
		return SIGNATURE_SLOWDOWN;
	if (options->measure.kind == MEASURE_MEMORY)
		return SIGNATURE_MEMORY;
	return options->compared || options->junit_file ? NULL : options->subject->pattern;
}

/* A twin, a script's pattern and a measure each say that the failure is one of a run. */
gboolean bisect_judges_builds(const BisectOptions *options)
{
	const Case *subject = options->subject;

	return options->installs_only ||
	       (!subject->scripts[SCRIPT_TWIN] && !subject->pattern &&
		options->measure.kind != MEASURE_TIME && options->measure.kind != MEASURE_MEMORY);
}
