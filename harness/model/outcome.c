#include "model/outcome.h"

#include "model/signature.h"
#include "model/tests.h"

/* Python's words, those of importlib.metadata before and after 3.10, and any quoted name. */
#define NO_MODULE "No module named '?([\\w.]*\\w)"
#define MISSING_NAME \
	"(?|" NO_MODULE "|found for ([\\w.-]*\\w)|^[\\w.]+: ([\\w.-]+)$|(?<!\\w)'([\\w.-]+))"

static const char *const kind_names[] = {
	[FAILURE_UNKNOWN] = "unknown",
	[FAILURE_EXCEPTION] = "exception",
	[FAILURE_SIGNAL] = "signal",
	[FAILURE_TIMEOUT] = "timeout",
	[FAILURE_EXIT_STATUS] = "exit_status",
	[FAILURE_OUTPUT] = "output",
	[FAILURE_BUILD] = "build",
};

static const char *const status_names[] = {
	[STATUS_PASS] = "pass",
	[STATUS_FAIL] = "fail",
	[STATUS_UNTESTABLE] = "untestable",
};

Outcome *outcome_new(Status status)
{
	Outcome *outcome = g_atomic_rc_box_new0(Outcome);

	outcome->status = status;
	outcome->started = TRUE;
	return outcome;
}

Outcome *outcome_new_untestable(const char *reason)
{
	Outcome *outcome = outcome_new(STATUS_UNTESTABLE);

	outcome->started = FALSE;
	outcome->exit_status = -1;
	outcome->reason = g_strdup(reason);
	return outcome;
}

Outcome *outcome_ref(const Outcome *outcome)
{
	return g_atomic_rc_box_acquire((Outcome *)outcome);
}

static void outcome_clear(void *data)
{
	Outcome *outcome = data;

	g_free(outcome->signature);
	g_free(outcome->reason);
	g_clear_pointer(&outcome->exceptions, g_ptr_array_unref);
	g_clear_pointer(&outcome->roots, g_ptr_array_unref);
	g_free(outcome->missing_module);
	g_free(outcome->unbuilt);
	g_free(outcome->log);
	g_strfreev(outcome->traceback);
	g_strfreev(outcome->loaded);
	g_strfreev(outcome->ran);
	g_free(outcome->host_hash);
	g_strfreev(outcome->opened);
	g_strfreev(outcome->written);
	g_clear_pointer(&outcome->readouts, g_ptr_array_unref);
	tests_free(outcome->tests);
}

void outcome_unref(Outcome *outcome)
{
	if (outcome)
		g_atomic_rc_box_release_full(outcome, outcome_clear);
}

const char *outcome_summary(const Outcome *outcome)
{
	if (outcome->reason)
		return outcome->reason;
	return outcome->signature ? outcome->signature : status_name(outcome->status);
}

gboolean outcome_crashed(const Outcome *outcome)
{
	return outcome->kind == FAILURE_SIGNAL;
}

int outcome_crash_signal(const Outcome *outcome)
{
	if (!outcome_crashed(outcome))
		return 0;
	return outcome->signal ? outcome->signal : outcome->exit_status - SHELL_SIGNAL_BASE;
}

gboolean outcome_timed_out(const Outcome *outcome)
{
	return outcome->kind == FAILURE_TIMEOUT;
}

gboolean outcome_failed_on_import(const Outcome *outcome)
{
	return outcome->roots && ((const Root *)outcome->roots->pdata[0])->importing;
}

const Exception *outcome_exception(const Outcome *outcome)
{
	if (outcome->kind != FAILURE_EXCEPTION || !outcome->exceptions)
		return NULL;
	return outcome->exceptions->pdata[0];
}

static gboolean means_not_installed(const Exception *exception)
{
	return exception_is(exception, "ModuleNotFoundError") ||
	       exception_is(exception, "PackageNotFoundError") ||
	       exception_is(exception, "DistributionNotFound");
}

gboolean outcome_lacks_package(const Outcome *outcome)
{
	return outcome->missing_module || means_not_installed(outcome_exception(outcome));
}

static char *first_group(const char *pattern, const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	return text && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

void outcome_find_missing_module(Outcome *outcome)
{
	const Exception *exception = outcome_exception(outcome);
	const Root *root = outcome->roots ? outcome->roots->pdata[0] : NULL;

	/* `python -m` exits with the message, and a shell script may pass it on as its last line.
	 */
	if (means_not_installed(exception))
		outcome->missing_module = first_group(MISSING_NAME, outcome->reason);
	else if (outcome->kind == FAILURE_EXIT_STATUS || exception_is(exception, "SystemExit") ||
		 exception_is(exception, "ImportError"))
		outcome->missing_module = first_group(NO_MODULE, outcome->reason);
	else if (root && signature_same_type(root->signature, "ModuleNotFoundError"))
		outcome->missing_module = first_group(NO_MODULE, root->signature);
}

static void derive_exception(Outcome *outcome, const char *text)
{
	g_autofree char *type = first_group("^([\\w.<>]+)(?:: |$)", text);

	if (!type)
		return;

	const char *rest = text + strlen(type);
	g_autofree char *plain = signature_of_exception(type, "");

	outcome->kind = FAILURE_EXCEPTION;
	outcome->by_pattern = !g_str_has_prefix(outcome->signature, plain);
	outcome->exceptions = exception_chain_new();
	exception_chain_add(outcome->exceptions, type, rest + strspn(rest, ": "));
}

void outcome_derive_failure(Outcome *outcome)
{
	static const struct {
		const char *reason, *signature;
		FailureKind kind;
	} forms[] = {
		{ "^timed out after |^timeout$|Timeout \\([\\d:.]+\\)!$", SIGNATURE_TIMEOUT,
		  FAILURE_TIMEOUT },
		{ "^(killed by )?signal ", SIGNATURE_SIGNAL_PREFIX, FAILURE_SIGNAL },
		{ "^exit status ", "exit status ", FAILURE_EXIT_STATUS },
	};
	const char *text = outcome->reason ? outcome->reason : outcome->signature;

	if (outcome->status != STATUS_FAIL || !outcome->signature)
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(forms) && outcome->kind == FAILURE_UNKNOWN; i++) {
		if (!g_regex_match_simple(forms[i].reason, text, G_REGEX_RAW, 0))
			continue;
		outcome->kind = forms[i].kind;
		outcome->by_pattern = !g_str_has_prefix(outcome->signature, forms[i].signature);
	}
	if (outcome->kind == FAILURE_UNKNOWN)
		derive_exception(outcome, text);
	outcome_find_missing_module(outcome);
}

const char *failure_kind_name(FailureKind kind)
{
	return kind_names[kind];
}

FailureKind failure_kind_from_name(const char *name)
{
	for (FailureKind each = 0; each < G_N_ELEMENTS(kind_names); each++) {
		if (g_strcmp0(name, kind_names[each]) == 0)
			return each;
	}
	return FAILURE_UNKNOWN;
}

const char *status_name(Status status)
{
	return status_names[status];
}

gboolean status_from_name(const char *name, Status *status)
{
	for (Status each = 0; each < G_N_ELEMENTS(status_names); each++) {
		if (g_strcmp0(name, status_names[each]) == 0) {
			*status = each;
			return TRUE;
		}
	}
	return FALSE;
}
