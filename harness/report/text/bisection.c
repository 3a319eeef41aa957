#include "report/text/bisection.h"

#include "report/clip.h"
#include "report/culprits.h"
#include "report/notes.h"
#include "report/phrase.h"
#include "report/text/pins.h"
#include "report/text/sequels.h"
#include "report/text/style.h"

#include <math.h>

enum {
	MOST_LISTED = 12,
	MOST_IN_A_LINE = 6,
	MOST_TESTS = 5,
	DETAIL_WIDTH = 100
};

typedef struct {
	GString *out;
	gboolean colour;
	const Bisection *bisection;
} Page;

static char *describe_change(const Change *change)
{
	const char *name = change_subject(change)->name;
	g_autofree char *from = phrase_release(change->from, NULL);
	g_autofree char *to = phrase_release(change->to, NULL);

	if (!from)
		return g_strdup_printf("%s %s (added)", name, to);
	if (!to)
		return g_strdup_printf("%s %s (removed)", name, from);
	if (strcmp(from, to) == 0)
		return g_strdup_printf("%s%s%s (another build)", name, *to ? " " : "", to);
	return g_strdup_printf("%s %s -> %s%s", name, from, to,
			       change->to->kind == KIND_BUILD ? " (build tool)" : "");
}

static void say_untested(const Page *page, const GPtrArray *untested)
{
	if (untested->len == 0)
		return;
	say(page, STYLE_WARNING, "    or a release in between, which could not be tested: ");
	if (untested->len > MOST_IN_A_LINE) {
		say(page, STYLE_PLAIN, "%s to %s (%u releases)\n", (char *)untested->pdata[0],
		    (char *)untested->pdata[untested->len - 1], untested->len);
		return;
	}
	for (guint i = 0; i < untested->len; i++)
		say(page, STYLE_PLAIN, "%s%s", i ? ", " : "", (char *)untested->pdata[i]);
	say(page, STYLE_PLAIN, "\n");
}

static void say_witnesses(const Page *page, const Blame *blame)
{
	Witness good = blame->good;
	Witness bad = blame->bad;

	say(page, STYLE_DIM, "    trial:%u passed %u of %u runs, trial:%u failed %u of %u\n",
	    good.environment, good.runs - good.failures, good.runs, bad.environment, bad.failures,
	    bad.runs);
}

static void say_blame(const Page *page, const Blame *blame)
{
	g_autofree char *change = describe_change(blame->change);

	if (blame->coupled) {
		say(page, STYLE_PLAIN, "    with %s, %s\n", change,
		    blame->fell ? "which the resolver downgrades to make room for it"
				: "which could not be tested separately");
		return;
	}
	say(page, page->bisection->seeks_fix ? STYLE_GOOD : STYLE_BAD, "  %s\n", change);
	say_untested(page, blame->untested);
	say_witnesses(page, blame);
	if (blame->first_fixed)
		say(page, STYLE_GOOD, "    fixed again in %s\n", blame->first_fixed);
}

static void say_context(const Page *page, const GPtrArray *context)
{
	if (context->len == 0)
		return;
	say(page, STYLE_PLAIN, "  Context  ");
	for (guint i = 0; i < MIN(context->len, MOST_IN_A_LINE); i++) {
		g_autofree char *change = describe_change(context->pdata[i]);

		say(page, STYLE_PLAIN, "%s%s\n", i ? "           " : "", change);
	}
	if (context->len > MOST_IN_A_LINE)
		say(page, STYLE_PLAIN, "           and %u more\n", context->len - MOST_IN_A_LINE);
	say(page, STYLE_DIM, "           (these had to change too, but are not the cause)\n");
}

static void say_stages(const Page *page, const GPtrArray *stages)
{
	for (guint i = 0; i < stages->len; i++) {
		const Stage *stage = stages->pdata[i];
		gboolean is_range = strcmp(stage->from, stage->to) != 0;
		g_autofree char *message =
			clip_folders(stage->message ? stage->message : stage->signature);

		say(page, STYLE_PLAIN, "  %-9s%s%s%s: %s\n", i ? "" : "Stages", stage->from,
		    is_range ? " to " : "", is_range ? stage->to : "", message);
	}
}

static void say_tests(const Page *page, const char *label, char *const *ids, guint count)
{
	for (guint i = 0; i < MIN(count, MOST_TESTS); i++)
		say(page, STYLE_PLAIN, "  %-9s%s\n", i ? "" : label, ids[i]);
	if (count > MOST_TESTS)
		say(page, STYLE_DIM, "           and %u more; --format json lists them all\n",
		    count - MOST_TESTS);
}

static void say_other_tests(const Page *page)
{
	const GPtrArray *red = page->bisection->already_failing;

	for (guint i = 0; i < page->bisection->unexplained->len; i++) {
		const Unexplained *group = page->bisection->unexplained->pdata[i];

		say(page, STYLE_WARNING, "No cause");
		say(page, STYLE_PLAIN, ": %s.\n", group->reason);
		say_tests(page, "Tests", (char **)group->tests->pdata, group->tests->len);
		say(page, STYLE_PLAIN, "\n");
	}
	if (red->len == 0)
		return;
	say(page, STYLE_BOLD, "Set aside");
	say(page, STYLE_PLAIN, ": these tests fail in %s too\n", page->bisection->good_label);
	say_tests(page, "Tests", (char **)red->pdata, red->len);
	say(page, STYLE_PLAIN, "\n");
}

static void say_heading(const Page *page, const Cause *cause, guint index)
{
	g_autoptr(GPtrArray) culprits = culprits_of_cause(cause);

	say(page, STYLE_BOLD, "%s", page->bisection->seeks_fix ? "Fixed by" : "Cause");
	if (page->bisection->causes->len > 1)
		say(page, STYLE_BOLD, " %u", index + 1);
	if (index > 0 && !(cause->tests && cause->tests[0]))
		say(page, STYLE_PLAIN, ", which appears once the previous cause is pinned");
	if (culprits->len > 1)
		say(page, STYLE_PLAIN, ": %u changes together (each one is needed)", culprits->len);
	say(page, STYLE_PLAIN, "\n");
}

static void say_cause(const Page *page, guint index)
{
	const Cause *cause = page->bisection->causes->pdata[index];
	g_autofree char *message = clip_folders(cause_summary(cause));

	say_heading(page, cause, index);
	for (guint i = 0; i < cause->blames->len; i++)
		say_blame(page, cause->blames->pdata[i]);
	say(page, STYLE_PLAIN, "\n");
	if (cause->stages->len == 0)
		say(page, STYLE_PLAIN, "  Failure  %s\n", message);
	say_stages(page, cause->stages);
	if (cause->location)
		say(page, STYLE_PLAIN, "  At       %s%s%s\n", cause->location,
		    cause->statement ? ": " : "", cause->statement ? cause->statement : "");
	if (cause->tests)
		say_tests(page, "Tests", cause->tests, g_strv_length(cause->tests));
	if (cause->commit)
		say(page, STYLE_PLAIN, "  Commit   %.10s %s\n", cause->commit,
		    cause->commit_summary);
	say_context(page, cause->context);
	if (page->bisection->noisy)
		say(page, STYLE_PLAIN, "  Sure     %.2f%%\n", floor(cause->confidence * 1e4) / 100);
	say(page, STYLE_PLAIN, "\n");
}

static void say_sequels(const Page *page, const Cause *cause)
{
	g_autoptr(GPtrArray) upstreams = cause_list_upstreams(cause);

	for (guint i = 0; i < upstreams->len; i++)
		upstream_append(page->out, page->colour, upstreams->pdata[i]);
	if (cause->reduction)
		reduction_append(page->out, page->colour, cause->reduction);
}

/* Packages that the pins only add get a command of their own, so that the pins stand out. */
static void say_commands(const Page *page)
{
	const GPtrArray *pins = page->bisection->pins;
	const PinStyle style = { .colour = page->colour,
				 .pip_options = page->bisection->pip_options };
	g_autoptr(GPtrArray) own = g_ptr_array_new();
	g_autoptr(GPtrArray) brought = g_ptr_array_new();
	gboolean order_matters = FALSE;

	for (guint i = 0; i < pins->len; i++)
		order_matters |= pins_reinstall(pins, pins->pdata[i]);
	for (guint i = 0; i < pins->len; i++) {
		const Change *pin = pins->pdata[i];
		gboolean is_brought = !order_matters && !pin->from && pin->to->kind == KIND_PYPI;

		g_ptr_array_add(is_brought ? brought : own, pins->pdata[i]);
	}
	pins_append(page->out, &style, own);
	if (own->len > 0 && brought->len > 0)
		say(page, STYLE_DIM, "    # and the packages that this adds:\n");
	pins_append(page->out, &style, brought);
}

static void say_pins(const Page *page)
{
	const Bisection *bisection = page->bisection;

	if (bisection->pins->len == 0) {
		say(page, STYLE_WARNING, "No pin could be resolved for %s.\n\n",
		    bisection->bad_label);
		return;
	}
	say(page, STYLE_BOLD, "Pin");
	if (bisection->pins_verified)
		say(page, STYLE_PLAIN, " (%s passes with it%s)\n", bisection->bad_label,
		    bisection->narrowed ? "; only the case's requirements were installed" : "");
	else
		say(page, STYLE_WARNING, " (but no run confirmed that %s passes with it)\n",
		    bisection->bad_label);
	say_commands(page);
	if (bisection->pins_verified && bisection->id > 0)
		say(page, STYLE_DIM,
		    "  `lastgood pin bisection:%" G_GINT64_FORMAT
		    " FILE` writes it into your %s.\n",
		    bisection->id,
		    pins_hold_tool(bisection->pins)
			    ? "build-constraints.txt or pyproject.toml"
			    : "requirements, pyproject.toml or environment.yml");
	say(page, STYLE_PLAIN, "\n");
}

static void say_rest(const Page *page, guint count)
{
	if (count > MOST_LISTED)
		say(page, STYLE_DIM, "  and %u more; --format json lists them all\n",
		    count - MOST_LISTED);
	say(page, STYLE_PLAIN, "\n");
}

static void say_suspects(const Page *page)
{
	const GPtrArray *suspects = page->bisection->suspects;

	if (suspects->len == 0)
		return;
	say(page, STYLE_BOLD, "Suspects, the likeliest first\n");
	for (guint i = 0; i < MIN(suspects->len, MOST_LISTED); i++) {
		const Suspect *suspect = suspects->pdata[i];
		g_autofree char *change = describe_change(suspect->change);

		say(page, STYLE_DIM, "  %3.0f%%", 100 * suspect->share);
		say(page, STYLE_PLAIN, "  %s\n", change);
	}
	say_rest(page, suspects->len);
}

static void say_untested_suspects(const Page *page)
{
	const GPtrArray *changes = page->bisection->untested_suspects;

	if (changes->len == 0)
		return;
	say(page, STYLE_BOLD,
	    "Other differences, which lastgood cannot install and so did not test\n");
	for (guint i = 0; i < MIN(changes->len, MOST_LISTED); i++) {
		g_autofree char *change = describe_change(changes->pdata[i]);

		say(page, STYLE_PLAIN, "  %s (%s)\n", change,
		    kind_name(change_subject(changes->pdata[i])->kind));
	}
	say_rest(page, changes->len);
}

static void say_verdict(const Page *page)
{
	static const char *const headings[] = {
		[VERDICT_NOT_REPRODUCED] = "Not reproduced",
		[VERDICT_GOOD_FAILS] = "The environment that should pass fails",
		[VERDICT_FLAKY] = "Flaky, and no version is to blame",
		[VERDICT_INCONCLUSIVE] = "Inconclusive",
	};
	const Bisection *bisection = page->bisection;

	for (guint i = 0; i < bisection->causes->len; i++) {
		say_cause(page, i);
		say_sequels(page, bisection->causes->pdata[i]);
	}
	say_other_tests(page);
	if (verdict_is_answer(bisection->verdict)) {
		say_pins(page);
	} else if (!bisection->dry_run) {
		say(page, STYLE_WARNING, "%s\n", headings[bisection->verdict]);
		say(page, STYLE_PLAIN, "  %s.\n\n", bisection->reason);
	}
}

static void say_notes(const Page *page)
{
	const GPtrArray *notes = page->bisection->notes;
	g_autoptr(GPtrArray) caveats = notes_caveats(notes);
	guint routine = notes->len - caveats->len;
	const GPtrArray *shown = routine > 1 ? caveats : notes;

	for (guint i = 0; i < shown->len; i++)
		say(page, STYLE_DIM, "Note: %s\n", (char *)shown->pdata[i]);
	if (routine > 1)
		say(page, STYLE_DIM,
		    "Note: %u routine notes about entries that are not needed here; --format json "
		    "lists them\n",
		    routine);
}

static void say_summary(const Page *page)
{
	const Bisection *bisection = page->bisection;

	if (bisection->noisy && verdict_is_answer(bisection->verdict))
		say(page, STYLE_WARNING,
		    "The case is flaky: it failed %.0f%% of the runs without the cause, and %.0f%% "
		    "with it.\n",
		    100 * bisection->good_failure_rate, 100 * bisection->bad_failure_rate);
	say_notes(page);

	if (bisection->dry_run)
		say(page, STYLE_PLAIN,
		    "Expect about %u runs for one cause, if the case is not flaky",
		    bisection->expected_runs);
	else
		say(page, STYLE_PLAIN, "%u run%s from %s to %s", bisection->runs,
		    phrase_plural(bisection->runs),
		    bisection->seeks_fix ? bisection->bad_label : bisection->good_label,
		    bisection->seeks_fix ? bisection->good_label : bisection->bad_label);
	say(page, STYLE_PLAIN, ".\nTarget: %s (%s)\n", bisection->target, bisection->target_title);
}

char *bisection_to_text(const Bisection *bisection, gboolean colour)
{
	const Page page = { g_string_new("\n"), colour, bisection };

	say_verdict(&page);
	say_suspects(&page);
	say_untested_suspects(&page);
	say_summary(&page);
	return g_string_free(page.out, FALSE);
}

static char *describe_result(const Trial *trial)
{
	guint run = trial->tests_run;

	if (trial->tests_failed > 0)
		return g_strdup_printf("%u of %u tests fail", trial->tests_failed, run);
	if (run > 0)
		return g_strdup_printf("%u %s", run, run == 1 ? "test passes" : "tests pass");
	if (!trial->worse)
		return g_strdup(status_name(trial->outcome->status));
	if (strcmp(trial->worse, SIGNATURE_SLOWDOWN) == 0)
		return g_strdup("slow");
	return g_strdup(strcmp(trial->worse, SIGNATURE_MEMORY) == 0 ? "large" : "changed");
}

char *trial_to_text(const Trial *trial, const char *noun)
{
	const Outcome *outcome = trial->outcome;
	const char *detail = outcome->reason ? outcome->reason : outcome->signature;
	g_autofree char *label =
		g_strconcat(trial->label, trial->script == SCRIPT_TWIN ? ", twin" : "", NULL);
	g_autofree char *left = g_strdup_printf("~%u left", trial->runs_left);
	g_autofree char *result = describe_result(trial);
	g_autofree char *measured = trial->measured ? measurement_to_text(trial->measured) : NULL;
	GString *line = g_string_new(NULL);

	g_string_printf(line, "  %s:%-3u %-8s  %-38s %6.1f s  %8s  %s", noun, trial->environment,
			purpose_name(trial->purpose), label, outcome->seconds, left, result);
	if (detail && outcome->status != STATUS_PASS && trial->tests_run <= 1) {
		g_autofree char *shown =
			outcome->signature ? clip_line(detail, DETAIL_WIDTH) : g_strdup(detail);

		g_string_append_printf(line, ": %s", shown);
	}
	if (measured)
		g_string_append_printf(line, ", %s", measured);
	return g_string_free(line, FALSE);
}
