#include "run/classify.h"

#include "base/excerpt.h"
#include "model/case.h"
#include "model/signature.h"
#include "run/intruders.h"
#include "run/roots.h"
#include "run/tpu.h"

#include <math.h>
#include <signal.h>

#define EXIT_BAD_CONFTEST 4 /* pytest's */
#define EXIT_CANNOT_TEST 125
#define KEPT_LOG_SIZE (128 << 10)
#define MOST_EXCEPTIONS 32
#define METRIC_PREFIX "lastgood-metric:"

/* The last that was printed counts. */
static gboolean find_metric(const char *log, double *metric)
{
	for (const char *end = log + strlen(log);;) {
		const char *found = g_strrstr_len(log, end - log, METRIC_PREFIX);

		if (!found)
			return FALSE;

		const char *digits = found + strlen(METRIC_PREFIX);
		char *after = NULL;
		double number = g_ascii_strtod(digits, &after);
		gboolean starts_line = found == log || strchr("\r\n", found[-1]);

		if (starts_line && after != digits && isfinite(number)) {
			*metric = number;
			return TRUE;
		}
		end = found;
	}
}

static char *last_line(const char *log)
{
	g_autofree char *text = g_strchomp(g_strdup(log));
	const char *newline = strrchr(text, '\n');

	return signature_headline(newline ? newline : text);
}

static GPtrArray *copy_chain(const GPtrArray *chain)
{
	GPtrArray *copies = exception_chain_new();

	for (guint i = 0; i < MIN(chain->len, MOST_EXCEPTIONS); i++) {
		const Exception *exception = chain->pdata[i];
		g_autofree char *message = g_strdup(exception->message);
		Exception *copy = exception_chain_add(copies, exception->type, g_strstrip(message));

		copy->is_cause = exception->is_cause;
		for (guint j = 0; j < exception->frames->len; j++)
			exception_add_frame(copy, exception->frames->pdata[j]);
	}
	return copies;
}

/* `failure` may be NULL. */
static void set_failure(Outcome *outcome, FailureKind kind, const Failure *failure)
{
	outcome->kind = kind;
	if (!failure)
		return;
	outcome->exceptions = copy_chain(failure->chain);
	outcome->traceback = g_new0(char *, failure->modules->len + 1);
	for (guint i = 0; i < failure->modules->len; i++)
		outcome->traceback[i] = g_strdup(failure->modules->pdata[i]);
}

/* The signature begins with the root, and the reason with what was printed last. */
static void explain_exception(Outcome *outcome, const FinishedRun *run, const Failure *failure)
{
	const char *message = failure->last->message;
	g_autofree char *source = failure_source_line(outcome->log);
	g_autofree char *signature =
		signature_add_source(signature_of_exception(failure->last->type, message), source);
	g_autofree char *reason = roots_describe(failure->last);
	g_autofree char *root_reason = NULL;

	set_failure(outcome, FAILURE_EXCEPTION, failure);
	outcome->roots = roots_find(run->job, run->record, failure, signature, &root_reason);

	const Root *root = outcome->roots->pdata[0];

	if (strcmp(root->signature, signature) == 0) {
		outcome->signature = g_steal_pointer(&signature);
		outcome->reason = g_steal_pointer(&reason);
		return;
	}
	outcome->signature = g_strconcat(root->signature, SIGNATURE_WRAPPER, signature, NULL);
	outcome->reason = g_strconcat(reason, ", caused by ", root_reason, NULL);
}

static void explain_signal(Outcome *outcome, int number, const Failure *dump)
{
	const char *name = sigabbrev_np(number);

	outcome->signature = name ? g_strconcat(SIGNATURE_SIGNAL_PREFIX "SIG", name, NULL)
				  : g_strdup_printf(SIGNATURE_SIGNAL_PREFIX "%d", number);
	outcome->reason = g_strdup_printf("killed by %s", outcome->signature);
	set_failure(outcome, FAILURE_SIGNAL, dump);
}

static void explain_timeout(Outcome *outcome, char *reason, const Failure *dump)
{
	outcome->signature = g_strdup(SIGNATURE_TIMEOUT);
	outcome->reason = reason;
	set_failure(outcome, FAILURE_TIMEOUT, dump);
}

/* A message given to sys.exit() counts only if it was printed: the exit may have been caught. */
static const Failure *recorded_failure(const FinishedRun *run)
{
	const Failure *failure = run->record->failure;

	if (failure && strcmp(failure->last->type, "SystemExit") == 0 &&
	    !strstr(run->process->out, failure->last->message))
		return NULL;
	return failure;
}

static void explain_exit(Outcome *outcome, const FinishedRun *run, const Failure *dump)
{
	int status = run->process->exit_status;
	gboolean watchdog = dump && strstr(dump->last->message, "Timeout (");
	const Failure *recorded = recorded_failure(run);

	if (dump && !watchdog && status > SHELL_SIGNAL_BASE && status < SHELL_SIGNAL_BASE + NSIG) {
		explain_signal(outcome, status - SHELL_SIGNAL_BASE, dump);
		return;
	}
	if (recorded) {
		explain_exception(outcome, run, recorded);
		return;
	}

	/* Python and test runners exit with 1, pytest's collection and make with 2. */
	gboolean may_have_raised =
		status <= 2 || (run->job->by_test && status == EXIT_BAD_CONFTEST);
	g_autoptr(Failure) printed = may_have_raised ? failure_from_log(run->process->out) : NULL;

	if (watchdog && status == 1) {
		explain_timeout(outcome, g_strdup(dump->last->message), dump);
	} else if (printed) {
		explain_exception(outcome, run, printed);
	} else {
		g_autofree char *type = g_strdup_printf("exit status %d", status);
		g_autofree char *last = last_line(outcome->log);

		outcome->kind = FAILURE_EXIT_STATUS;
		outcome->signature = signature_of_exception(type, last);
		outcome->reason = g_strconcat(type, *last ? ": " : "", last, NULL);
	}
}

static void explain_failure(Outcome *outcome, const FinishedRun *run)
{
	const ProcessResult *process = run->process;
	g_autoptr(Failure) dump = failure_from_dump(process->out);

	outcome->status = STATUS_FAIL;
	if (process->timed_out)
		explain_timeout(outcome,
				g_strdup_printf("timed out after %.1f s", process->seconds), dump);
	else if (process->signal)
		explain_signal(outcome, process->signal, dump);
	else
		explain_exit(outcome, run, dump);
	outcome_find_missing_module(outcome);
}

/* For a run that turns out to say nothing of the case. Takes the reason. */
static void classify_as_untestable(Outcome *outcome, char *reason)
{
	g_clear_pointer(&outcome->signature, g_free);
	g_clear_pointer(&outcome->exceptions, g_ptr_array_unref);
	g_clear_pointer(&outcome->roots, g_ptr_array_unref);
	g_clear_pointer(&outcome->missing_module, g_free);
	g_free(outcome->reason);
	outcome->status = STATUS_UNTESTABLE;
	outcome->kind = FAILURE_UNKNOWN;
	outcome->by_pattern = FALSE;
	outcome->in_check = FALSE;
	outcome->reason = reason;
}

static void explain_prelude(Outcome *outcome, const FinishedRun *run)
{
	explain_failure(outcome, run);

	g_autofree char *last = last_line(outcome->log);
	const char *detail = outcome->kind == FAILURE_EXIT_STATUS && *last ? last : outcome->reason;

	if (g_str_has_prefix(detail, "SystemExit: "))
		detail += strlen("SystemExit: ");
	outcome->started = FALSE;
	classify_as_untestable(outcome, g_strdup_printf("the target %s could not be set up: %s",
							run->target->name, detail));
}

static void decide(Outcome *outcome, const FinishedRun *run)
{
	RunnerStage stage = run->job->command ? STAGE_DONE : run->record->stage;

	if (stage == STAGE_PRELUDE) {
		explain_prelude(outcome, run);
	} else if (outcome->exit_status == EXIT_CANNOT_TEST) {
		g_autofree char *last = last_line(outcome->log);

		outcome->status = STATUS_UNTESTABLE;
		outcome->reason = g_strconcat("the case cannot test (exit status 125)",
					      *last ? ": " : "", last, NULL);
	} else if (outcome->exit_status != 0) {
		explain_failure(outcome, run);
		outcome->in_check = stage == STAGE_CHECK;
	} else if (stage != STAGE_DONE && run->target->check) {
		outcome->status = STATUS_UNTESTABLE;
		outcome->reason =
			g_strdup("the script ended the interpreter before the target's check");
	}
}

static char *shorten_log(const char *log)
{
	g_autoptr(Excerpt) excerpt = excerpt_new(KEPT_LOG_SIZE);

	excerpt_append(excerpt, log, strlen(log));
	return excerpt_text(excerpt);
}

/* Tries the unmasked log too, since the pattern may quote text that was masked as a secret. */
static gboolean matches_pattern(const Outcome *outcome, const FinishedRun *run)
{
	Outcome unmasked = *outcome;

	unmasked.log = (char *)run->printed;
	return failure_matches_pattern(outcome, run->job->pattern) ||
	       failure_matches_pattern(&unmasked, run->job->pattern);
}

Outcome *classify_run(const FinishedRun *run)
{
	const ProcessResult *process = run->process;
	const char *pattern = run->job->pattern;
	g_autofree char *whole_log = g_strdup(process->out);
	Outcome *outcome = outcome_new(STATUS_PASS);

	outcome->exit_status = process->exit_status;
	outcome->signal = process->signal;
	outcome->seconds = process->seconds;
	outcome->compiling = MIN(run->record->compiling, process->seconds);
	outcome->peak_memory = process->peak_memory;
	outcome->has_metric = find_metric(run->printed, &outcome->metric);
	outcome->loaded = run->record->loaded[0] ? g_strdupv(run->record->loaded) : NULL;
	outcome->log = whole_log;
	decide(outcome, run);

	char *intruder = run->lease && outcome->started
				 ? intruders_find(run->job, run->lease, run->record, outcome)
				 : NULL;

	if (intruder)
		classify_as_untestable(outcome, intruder);

	char *excuse =
		outcome->exit_status != 0 && !intruder ? tpu_find_excuse(run, outcome) : NULL;

	if (excuse)
		classify_as_untestable(outcome, excuse);
	if (pattern && matches_pattern(outcome, run)) {
		g_free(outcome->signature);
		outcome->signature = g_strdup(pattern);
		outcome->by_pattern = TRUE;
	}
	outcome->log = shorten_log(whole_log);
	return outcome;
}

Outcome *classify_test(const FinishedRun *run, const Failure *failure)
{
	Outcome *outcome = outcome_new(STATUS_FAIL);

	outcome->log = g_strdup(failure ? "" : run->process->out);
	if (failure) {
		explain_exception(outcome, run, failure);
		outcome_find_missing_module(outcome);
	} else {
		outcome->signal = run->process->signal;
		explain_failure(outcome, run);
	}
	g_clear_pointer(&outcome->log, g_free);
	return outcome;
}
