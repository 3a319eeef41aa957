#include "run/tpu.h"

#include "capture/tpu_holder.h"
#include "model/tpu_trouble.h"

/* A TPU is let go of a little after the process that had it has ended. */
#define WAITS 8
#define WAIT_MS 250

/* In the words of libtpu and of XLA's loader. */
#define BUSY                                                                                    \
	"(?:TPU is|libtpu\\.so(?: is)?) already in use by (?:process with pid (\\d+)|[\\w ]+)|" \
	"open\\(/dev/(?:accel|vfio/)\\d+\\): Device or resource busy|"                          \
	"error when accessing libtpu multi-process lockfile"
/* A data loader's child says this of its parent, in runs that pass too. */
#define SAID_BY_CHILDREN "libtpu.so already in use by another process"
#define ABOUT_BUSY "already in use|resource busy|lockfile"

/* In those of the loader, JAX, torch_xla and python/_lastgood_frameworks.py. */
#define NO_LIBTPU "libtpu\\.so: cannot open shared object|libtpu (is )?not (installed|found|loaded)"

static gboolean needs_tpu(const Target *target)
{
	return g_strcmp0(target->accelerator, "tpu") == 0;
}

/* With chips of its own, a run can work beside another process. */
static char *find_holder(const Target *target, const char *const *envp)
{
	if (!needs_tpu(target) || g_environ_getenv((char **)envp, "TPU_VISIBLE_CHIPS") ||
	    g_environ_getenv((char **)envp, "TPU_VISIBLE_DEVICES"))
		return NULL;

	g_autofree char *holder = tpu_holder_find("/");
	return holder ? g_strdup_printf(TPU_BUSY "%s holds it", holder) : NULL;
}

gboolean tpu_wait_until_free(const Context *context, const Target *target, const char *const *envp,
			     char **reason, GError **error)
{
	for (int i = 0; (*reason = find_holder(target, envp)) && i < WAITS; i++) {
		g_clear_pointer(reason, g_free);
		context_report(context, PROGRESS_ACTIVITY, "waiting for the TPU to be free");
		if (!context_sleep(context, WAIT_MS, error))
			return FALSE;
	}
	return TRUE;
}

/* If the case's own process holds the TPU, the failure is the case's, and no excuse. */
static char *find_busy_message(const char *text, const Record *record)
{
	g_autoptr(GRegex) regex = g_regex_new(BUSY, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(regex, text, 0, &match))
		return NULL;

	g_autofree char *process = g_match_info_fetch(match, 1);
	g_autofree char *words = g_match_info_fetch(match, 0);

	if (process && g_strv_contains((const char *const *)record->processes, process))
		return NULL;
	return g_strconcat(TPU_BUSY, words, NULL);
}

static void append_messages(GString *text, const GPtrArray *chain)
{
	for (guint i = 0; chain && i < chain->len; i++)
		g_string_append_printf(text, "%s\n", ((const Exception *)chain->pdata[i])->message);
}

/* Where no TPU is needed, a framework may mention one and go on, so only the failure counts. */
static char *gather_evidence(const FinishedRun *run, const Outcome *outcome)
{
	gboolean whole_log = needs_tpu(run->target) || outcome_crashed(outcome);
	g_autoptr(GString) log = g_string_new(whole_log ? run->printed : "");
	GString *text = g_string_new(outcome->reason);

	if (!outcome_crashed(outcome) && !outcome->in_check)
		g_string_replace(log, SAID_BY_CHILDREN, "", 0);
	g_string_append_printf(text, "\n%s\n", log->str);
	append_messages(text, outcome->exceptions);
	for (guint i = 0; i < run->record->tests->len; i++) {
		const RecordedTest *test = run->record->tests->pdata[i];

		append_messages(text, test->failure ? test->failure->chain : NULL);
	}
	return g_string_free(text, FALSE);
}

static gboolean lacks_libtpu(const FinishedRun *run, const char *evidence)
{
	const Manifest *manifest = run->job->manifest;

	return needs_tpu(run->target) && !(manifest && manifest_has_libtpu(manifest)) &&
	       g_regex_match_simple(NO_LIBTPU, evidence, G_REGEX_RAW, 0);
}

char *tpu_find_excuse(const FinishedRun *run, const Outcome *outcome)
{
	const char *pattern = run->job->pattern;

	if (pattern && g_regex_match_simple(ABOUT_BUSY, pattern, G_REGEX_RAW, 0))
		return NULL;

	g_autofree char *evidence = gather_evidence(run, outcome);
	char *reason = find_busy_message(evidence, run->record);

	/* An older JAX falls back to the CPU silently, so the log may not mention a busy TPU. */
	if (!reason)
		reason = find_holder(run->target, run->envp);
	if (!reason && lacks_libtpu(run, evidence))
		reason = g_strdup(TPU_NO_LIBTPU);
	return reason;
}
