#include "report/ci/bug_report.h"

#include "base/error.h"
#include "base/secrets.h"
#include "formats/records/target_file.h"
#include "model/manifest_pins.h"
#include "report/ci/markdown.h"
#include "report/ci/sequels.h"
#include "report/clip.h"
#include "report/culprits.h"
#include "report/phrase.h"
#include "report/text/pins.h"

/* These keep the report of a cause within the 65,536 characters of an issue. */
enum {
	LOG_LINES = 30,
	LOG_CHARACTERS = 4000,
	SCRIPT_BYTES = 12000,
	MOST_PINS_UNFOLDED = 15,
	MOST_RELEASES = 40,
	MOST_NOTES = 15,
	MOST_HUNKS = 4,
};

/* The folders of a path, in a traceback's line and elsewhere. pytest starts one with "..". */
#define IN_FRAME "(?<=File \")/[^\"\\n]*/"
#define IN_MESSAGE "(?<![^\\s\"'(])(\\.\\.)?/[^\\s\"'()]*/"

typedef struct {
	Markdown *out;
	const Bisection *bisection;
	const BisectionRecord *record;
} Report;

/* What shows a cause: its minimal case, or else what was bisected. What was not kept is NULL. */
typedef struct {
	Manifest *passing;
	Manifest *failing;
	const char *scripts[2];
	gboolean twin_passed;
	char *log;
	char *message; /* never NULL */
} Sides;

static void sides_clear(Sides *sides)
{
	manifest_unref(sides->passing);
	manifest_unref(sides->failing);
	g_free(sides->log);
	g_free(sides->message);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sides, sides_clear)

static const Blame *first_culprit(const Cause *cause)
{
	for (guint i = 0; i < cause->blames->len; i++) {
		if (!((const Blame *)cause->blames->pdata[i])->coupled)
			return cause->blames->pdata[i];
	}
	return cause->blames->pdata[0];
}

/* Local folders are of no use to a reader, and may reveal the user's name. */
static char *hide_folders(const Report *report, const char *text)
{
	g_autofree char *script = g_path_get_basename(report->bisection->case_name);
	g_autofree char *lone = g_regex_escape_string(script, -1);
	g_autofree char *folders = g_strconcat(
		IN_FRAME "(?=site-packages/|(failing\\.py|working\\.py|", lone, ")\")",
		"|" IN_FRAME "(?=python3\\.\\d+/)", "|" IN_MESSAGE "(?=site-packages/)", NULL);
	g_autoptr(GRegex) regex = g_regex_new(folders, G_REGEX_RAW, 0, NULL);
	g_autofree char *shorter = g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);

	return secrets_hide(shorter ? shorter : text);
}

static Manifest *keep_needed(const TrialRecord *trial, const Reduction *reduction)
{
	Manifest *manifest = trial ? manifest_copy(trial->manifest) : NULL;

	for (guint i = 0; trial && reduction && i < trial->manifest->packages->len; i++) {
		const Package *package = trial->manifest->packages->pdata[i];

		if (package->kind == KIND_PYPI &&
		    !g_strv_contains((const char *const *)reduction->packages, package->name))
			manifest_remove(manifest, package->kind, package->name);
	}
	return manifest;
}

static void take_runs(const Report *report, const TrialRecord *failing, Sides *sides)
{
	const GPtrArray *outcomes = failing->outcomes[SCRIPT_FAILING];
	const GPtrArray *of_twin = failing->outcomes[SCRIPT_TWIN];

	for (guint i = 0; i < outcomes->len && !sides->log; i++) {
		const Outcome *outcome = outcomes->pdata[i];

		if (outcome->status == STATUS_FAIL && outcome->log && *outcome->log)
			sides->log = hide_folders(report, outcome->log);
	}
	sides->twin_passed = of_twin->len > 0;
	for (guint i = 0; i < of_twin->len; i++)
		sides->twin_passed &= ((const Outcome *)of_twin->pdata[i])->status == STATUS_PASS;
}

static void find_sides(const Report *report, const Cause *cause, Sides *sides)
{
	const Blame *blame = first_culprit(cause);
	const Reduction *reduction = cause->reduction;
	const TrialRecord *failing = bisection_record_trial(report->record, blame->bad.environment);

	sides->message = hide_folders(report, cause_summary(cause));
	sides->passing = keep_needed(
		bisection_record_trial(report->record, blame->good.environment), reduction);
	sides->failing = keep_needed(failing, reduction);
	if (reduction) {
		sides->scripts[SCRIPT_FAILING] = reduction->script;
		sides->scripts[SCRIPT_TWIN] = reduction->twin;
		sides->twin_passed = TRUE;
		sides->log = reduction->log ? hide_folders(report, reduction->log) : NULL;
		return;
	}
	sides->scripts[SCRIPT_FAILING] = report->record->scripts[SCRIPT_FAILING];
	sides->scripts[SCRIPT_TWIN] = report->record->scripts[SCRIPT_TWIN];
	if (failing)
		take_runs(report, failing, sides);
}

static void add_title(const Report *report, const Cause *cause, const Sides *sides)
{
	g_autoptr(GPtrArray) culprits = culprits_of_cause(cause);
	g_autofree char *message = clip_line(sides->message, 100);
	g_autofree char *changes = phrase_changes(culprits);

	markdown_add(report->out, "# %s when %s: %s\n\n",
		     report->bisection->seeks_fix ? "Fixed" : "Regression", changes, message);
	if (culprits->len > 1)
		markdown_add(report->out, "This needs all %u changes together.\n\n", culprits->len);
}

static char *version_of(const Package *package)
{
	return phrase_release(package, "not installed");
}

static void add_versions(const Report *report, const Cause *cause)
{
	gboolean is_fix = report->bisection->seeks_fix;

	markdown_add(report->out, "| Package | %s | %s |\n| --- | --- | --- |\n",
		     is_fix ? "Last broken" : "Last good", is_fix ? "First fixed" : "First bad");
	for (guint i = 0; i < cause->blames->len; i++) {
		const Blame *blame = cause->blames->pdata[i];
		g_autofree char *from = version_of(blame->change->from);
		g_autofree char *to = version_of(blame->change->to);

		markdown_add(report->out, "| %s ", change_subject(blame->change)->name);
		if (blame->coupled)
			markdown_add(report->out, "(could not be tested separately) ");
		markdown_add(report->out, "| %s | %s |\n", from, to);
	}
	markdown_add(report->out, "\nMeasured on the target `%s`: %s.\n\n",
		     report->bisection->target, report->bisection->target_title);
}

static void add_error(const Report *report, const Sides *sides)
{
	g_autofree char *tail =
		clip_tail(sides->log ? sides->log : sides->message, LOG_LINES, LOG_CHARACTERS);

	markdown_add(report->out, "## The error\n\n");
	if (sides->log && !strstr(tail, sides->message))
		markdown_add(report->out, "`%s`\n\n", sides->message);
	markdown_add_block(report->out, "text", tail);
}

static void add_script(const Report *report, const char *text)
{
	if (strlen(text) > SCRIPT_BYTES)
		markdown_add(report->out, "(It is too long to paste; attach it.)\n\n");
	else
		markdown_add_block(report->out, "python", text);
}

static void add_pins(const Report *report, const Manifest *manifest, PackageKind kind,
		     const char *file)
{
	g_autoptr(GString) pins = g_string_new(NULL);
	g_autoptr(GPtrArray) packages = manifest_packages_of(manifest, kind);
	guint count = packages->len;

	for (guint i = 0; i < count; i++) {
		g_autofree char *pin = package_pin(packages->pdata[i]);

		g_string_append_printf(pins, "%s\n", pin);
	}
	if (count > MOST_PINS_UNFOLDED)
		markdown_add(report->out,
			     "<details><summary><code>%s</code>, the failing "
			     "environment (%u packages)</summary>\n\n",
			     file, count);
	else
		markdown_add(report->out, "`%s`, the failing environment:\n\n", file);
	markdown_add_block(report->out, "text", pins->str);
	if (count > MOST_PINS_UNFOLDED)
		markdown_add(report->out, "</details>\n\n");
}

/* Some of them stop libtpu from calling cloud services. Only built-in targets load by name. */
static void add_target_variables(GPtrArray *changes, const char *name)
{
	g_autoptr(Target) target = target_load(name, NULL);

	for (size_t i = 0; target && target->variables[i]; i++) {
		g_auto(GStrv) parts = g_strsplit(target->variables[i], "=", 2);
		g_autoptr(Package) variable = package_new(KIND_VARIABLE, parts[0], parts[1]);

		g_ptr_array_add(changes, change_new(NULL, variable));
	}
}

static const PinStyle step_style = { .flush_left = TRUE, .exact = TRUE };

static void append_setup(GString *steps, const Manifest *manifest, const char *target)
{
	const char *python = manifest_python(manifest);
	g_auto(GStrv) numbers = g_strsplit(python ? python : "3", ".", 3);
	g_autoptr(GPtrArray) variables = pins_of_kind(manifest, KIND_VARIABLE);
	g_autoptr(GPtrArray) tools = pins_of_kind(manifest, KIND_BUILD);

	add_target_variables(variables, target);
	if (manifest_is_conda(manifest))
		g_string_append(steps, "conda create -p ./repro -c " CONDA_FORGE
				       " --file conda.txt pip && conda activate ./repro\n");
	else
		g_string_append_printf(
			steps, "python%s%s%s -m venv repro && . repro/bin/activate\n", numbers[0],
			numbers[1] ? "." : "", numbers[1] ? numbers[1] : "");
	pins_append(steps, &step_style, tools);
	g_string_append(steps, "pip install --no-deps -r requirements.txt\n");
	pins_append(steps, &step_style, variables);
}

static void append_way_back(GString *steps, const Sides *sides)
{
	g_autoptr(GPtrArray) changes = manifest_diff(sides->failing, sides->passing);
	g_autoptr(GPtrArray) tools = pins_of_kind(sides->passing, KIND_BUILD);
	g_autoptr(GPtrArray) others = g_ptr_array_new();

	for (guint i = 0; i < changes->len; i++) {
		if (change_subject(changes->pdata[i])->kind != KIND_BUILD)
			g_ptr_array_add(others, changes->pdata[i]);
	}
	/* Another build tool has no effect until the packages are built again. */
	if (pins_hold_tool(changes)) {
		g_string_append(steps, "rm -f " BUILD_CONSTRAINTS "\n");
		pins_append(steps, &step_style, tools);
		g_string_append(steps, "pip install --no-deps --force-reinstall --no-cache-dir "
				       "-r requirements.txt\n");
	}
	pins_append(steps, &step_style, others);
}

static const char *what_ran(const Report *report)
{
	return report->record->command ? report->record->command : report->bisection->case_name;
}

static void add_steps(const Report *report, const Sides *sides)
{
	g_autofree char *name = clip_line(what_ran(report), 200);
	g_autofree char *run = sides->scripts[SCRIPT_FAILING] ? g_strdup("python failing.py  #")
							      : g_strdup_printf("# %s:", name);
	g_autoptr(GString) steps = g_string_new(NULL);

	append_setup(steps, sides->failing, report->bisection->target);
	g_string_append_printf(steps, "%s fails\n", run);
	append_way_back(steps, sides);
	g_string_append_printf(steps, "%s passes\n", run);
	markdown_add_block(report->out, "sh", steps->str);
	if (strcmp(report->bisection->target, "cpu") != 0)
		markdown_add(report->out,
			     "These commands may not reproduce all of the target `%s`, such as its "
			     "setup code or its private network.\n\n",
			     report->bisection->target);
}

static void add_reproduction(const Report *report, const Cause *cause, const Sides *sides)
{
	const char *script = sides->scripts[SCRIPT_FAILING];
	g_autofree char *files =
		cause->reduction ? g_strjoinv(", ", cause->reduction->files) : NULL;

	markdown_add(report->out, "## To reproduce\n\n");
	if (script) {
		markdown_add(report->out, "`failing.py`:\n\n");
		add_script(report, script);
	} else {
		markdown_add(report->out, "What was run: `%s`\n\n", what_ran(report));
	}
	if (files && *files)
		markdown_add(report->out, "It needs these files beside it (attach them): `%s`\n\n",
			     files);
	if (sides->failing && sides->passing) {
		if (manifest_is_conda(sides->failing))
			add_pins(report, sides->failing, KIND_CONDA, "conda.txt");
		add_pins(report, sides->failing, KIND_PYPI, "requirements.txt");
		add_steps(report, sides);
	}
}

static void add_twin(const Report *report, const Sides *sides)
{
	if (!sides->scripts[SCRIPT_TWIN])
		return;
	markdown_add(report->out,
		     "## Workaround\n\nThis variant %s in the failing environment:\n\n",
		     sides->twin_passed ? "passes" : "was not seen to pass");
	add_script(report, sides->scripts[SCRIPT_TWIN]);
}

static void add_releases(const Report *report, const Blame *blame)
{
	guint shown = 0;

	for (guint i = 0; i < blame->marks->len && shown < MOST_RELEASES; i++) {
		const ReleaseMark *mark = blame->marks->pdata[i];

		if (mark->state == RELEASE_UNKNOWN)
			continue;
		if (shown++ == 0)
			markdown_add(report->out, " Releases tried: ");
		else
			markdown_add(report->out, ", ");
		markdown_add(report->out, "%s (%s%s)", mark->version,
			     release_state_name(mark->state), mark->yanked ? ", yanked" : "");
	}
	markdown_add(report->out, "%s\n", shown ? "." : "");
}

static void add_blame(const Report *report, const Blame *blame)
{
	const Change *change = blame->change;
	gboolean is_fix = report->bisection->seeks_fix;
	guint untested = blame->untested->len;
	g_autofree char *failing = version_of(is_fix ? change->from : change->to);
	g_autofree char *passing = version_of(is_fix ? change->to : change->from);

	markdown_add(report->out, "- With %s %s, %u of %u runs failed; with %s, %u of %u.",
		     change_subject(change)->name, failing, blame->bad.failures, blame->bad.runs,
		     passing, blame->good.failures, blame->good.runs);
	add_releases(report, blame);
	if (untested > 0)
		markdown_add(report->out,
			     "- Of the releases between the two, %u could not be tested (%s to "
			     "%s), so the change may be in one of those.\n",
			     untested, (char *)blame->untested->pdata[0],
			     (char *)blame->untested->pdata[untested - 1]);
	if (blame->first_fixed)
		markdown_add(report->out, "- It passes again with %s.\n", blame->first_fixed);
}

/* The report lists only what was really installed, so notes on the ends would confuse. */
static gboolean is_about_an_end(const Bisection *bisection, const char *note)
{
	return (bisection->good_label && g_str_has_prefix(note, bisection->good_label)) ||
	       (bisection->bad_label && g_str_has_prefix(note, bisection->bad_label));
}

static void add_evidence(const Report *report, const Cause *cause)
{
	const Bisection *bisection = report->bisection;
	g_autofree char *context = night_describe_changes(cause->context);

	markdown_add(report->out, "## Evidence\n\n");
	for (guint i = 0; i < cause->blames->len; i++) {
		if (!((const Blame *)cause->blames->pdata[i])->coupled)
			add_blame(report, cause->blames->pdata[i]);
	}
	if (*context)
		markdown_add(report->out, "- These had to change too, but are not the cause: %s.\n",
			     context);
	if (bisection->narrowed)
		markdown_add(report->out, "- Only what the script requires was installed.\n");
	if (bisection->noisy)
		markdown_add(report->out, "- The case is flaky: it both passed and failed in the "
					  "same environment.\n");
	for (guint i = 0, shown = 0; i < bisection->notes->len && shown < MOST_NOTES; i++) {
		if (is_about_an_end(bisection, bisection->notes->pdata[i]))
			continue;
		markdown_add(report->out, "- %s\n", (char *)bisection->notes->pdata[i]);
		shown++;
	}
	markdown_add(report->out, "\nFound by lastgood in %u runs", bisection->runs);
	if (bisection->command)
		markdown_add(report->out, ": `%s`", bisection->command);
	markdown_add(report->out, "\n");
}

/* Each cause is a report of its own, since each may go to another project. */
static void add_cause(const Report *report, const Cause *cause)
{
	g_auto(Sides) sides = { 0 };
	g_autoptr(GPtrArray) upstreams = cause_list_upstreams(cause);

	find_sides(report, cause, &sides);
	add_title(report, cause, &sides);
	add_versions(report, cause);
	for (guint i = 0; i < upstreams->len; i++)
		markdown_add_upstream(report->out, upstreams->pdata[i], MOST_HUNKS);
	add_error(report, &sides);
	add_reproduction(report, cause, &sides);
	add_twin(report, &sides);
	add_evidence(report, cause);
}

char *bug_report_render(const Bisection *bisection, const BisectionRecord *record, GError **error)
{
	if (!verdict_is_answer(bisection->verdict)) {
		error_refuse(error,
			     "bisection:%" G_GINT64_FORMAT
			     " ended without a cause (%s), so there is "
			     "nothing to report upstream",
			     bisection->id, verdict_name(bisection->verdict));
		return NULL;
	}

	const Report report = { markdown_new(), bisection, record };

	for (guint i = 0; i < bisection->causes->len; i++) {
		if (i > 0)
			markdown_add(report.out, "\n---\n\n");
		add_cause(&report, bisection->causes->pdata[i]);
	}
	return markdown_finish(report.out);
}
