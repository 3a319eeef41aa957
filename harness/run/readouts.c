#include "run/readouts.h"

#include "base/error.h"
#include "base/secrets.h"
#include "base/text_decode.h"
#include "formats/outputs/junit_file.h"
#include "formats/outputs/output_file.h"
#include "model/measurement.h"
#include "run/masking.h"

static gboolean check_size(GBytes *content, const char *name, int mib, GError **error)
{
	if (!content || g_bytes_get_size(content) <= (gsize)mib << 20)
		return TRUE;
	return error_refuse(error,
			    "%s is over %d MiB, the most that lastgood reads from a run; make the "
			    "case write less, such as a summary",
			    name, mib);
}

static char *replace_word(const char *text, const char *word, const char *replacement)
{
	g_autofree char *escaped = g_regex_escape_string(word, -1);
	g_autofree char *pattern = g_strdup_printf("(?<![\\w-])%s(?![\\w-])", escaped);
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

	return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

/* Masks the environment's path and the host's name, or they would look like a changed output. */
static char *hide_whereabouts(const FinishedRun *run, const char *text)
{
	g_autofree char *bin = g_path_get_dirname(run->lease->python);
	g_autofree char *prefix = g_path_get_dirname(bin);
	g_autofree char *anywhere = replace_word(text, prefix, "/ENVIRONMENT");

	if (!g_getenv("SLURM_JOB_ID") && !run->job->place.mirror)
		return g_steal_pointer(&anywhere);
	return replace_word(anywhere, g_get_host_name(), "HOST");
}

static char *decode(const FinishedRun *run, const char *name, GBytes *content, GError **error)
{
	gsize size;
	const char *bytes = g_bytes_get_data(content, &size);
	/* Standard output is text already, and its carriage returns end no lines. */
	g_autofree char *text = strcmp(name, READOUT_STDOUT) == 0
					? g_strndup(size ? bytes : "", size)
					: text_decode(bytes, size, error);
	g_autofree char *placeless = text && run->lease ? hide_whereabouts(run, text) : NULL;
	g_autoptr(GRegex) secrets = masking_secrets(run->job);

	return text ? secrets_mask(secrets, placeless ? placeless : text) : NULL;
}

static Readout *read_output(const FinishedRun *run, const char *name, GBytes *content,
			    GError **error)
{
	if (output_is_binary(name))
		return output_read(name, content, error);

	char *text = decode(run, name, content, error);

	if (!text) {
		g_prefix_error(error, "only text, JSON, CSV, .npy and .npz are read, and ");
		return NULL;
	}

	g_autoptr(GBytes) public = g_bytes_new_take(text, strlen(text));
	return output_read(name, public, error);
}

/* `cause` is NULL if the file is not there. */
static void note_unreadable(Outcome *outcome, const char *name, const GError *cause)
{
	g_autofree char *earlier = outcome->reason;
	g_autofree char *problem =
		cause ? g_strdup_printf("%s cannot be read: %s", name, cause->message)
		      : g_strdup_printf("the run did not write %s", name);

	if (outcome->status != STATUS_PASS) {
		outcome->reason =
			g_strdup_printf("%s (%s)", earlier ? earlier : "it failed", problem);
		return;
	}
	outcome->status = STATUS_FAIL;
	outcome->kind = FAILURE_OUTPUT;
	outcome->signature = g_strdup(SIGNATURE_UNREADABLE);
	outcome->reason = g_utf8_make_valid(problem, -1);
}

static gboolean take_compared(const FinishedRun *run, GHashTable *written, Outcome *outcome,
			      GError **error)
{
	g_autoptr(GPtrArray) readouts = readout_list_new();

	for (char **name = run->job->compared; *name; name++) {
		GBytes *content = g_hash_table_lookup(written, *name);
		g_autoptr(GError) cause = NULL;

		if (!check_size(content, *name, READOUT_LIMIT_MIB, error))
			return FALSE;

		Readout *readout = content ? read_output(run, *name, content, &cause) : NULL;

		if (cause && cause->code != LASTGOOD_ERROR_INPUT)
			return error_pass_on(error, &cause);
		if (!readout) {
			note_unreadable(outcome, *name, cause);
			return TRUE;
		}
		g_ptr_array_add(readouts, readout);
	}
	outcome->readouts = g_steal_pointer(&readouts);
	return TRUE;
}

/* A Python runner gives its traceback, which tells more than the attributes do. */
static Outcome *classify_case(const FinishedRun *run, const JunitCase *test, const GRegex *secrets)
{
	g_autofree char *details = secrets_mask(secrets, test->details->str);
	g_autofree char *message = secrets_mask(secrets, *test->message ? test->message : details);
	g_autoptr(Failure) failure = failure_from_log(details);

	if (!failure)
		failure = failure_new(test->type, message);
	return classify_test(run, failure);
}

static GPtrArray *read_junit(GBytes *content, GError **error)
{
	g_autofree char *text =
		text_decode(g_bytes_get_data(content, NULL), g_bytes_get_size(content), error);

	return text ? junit_parse(text, error) : NULL;
}

static gboolean take_junit(const FinishedRun *run, GHashTable *written, Outcome *outcome,
			   GError **error)
{
	const char *name = run->job->junit_file;
	GBytes *content = g_hash_table_lookup(written, name);
	g_autoptr(GError) cause = NULL;

	if (!check_size(content, name, JUNIT_LIMIT_MIB, error))
		return FALSE;

	g_autoptr(GPtrArray) cases = content ? read_junit(content, &cause) : NULL;
	g_autoptr(GRegex) secrets = masking_secrets(run->job);

	outcome->tests = tests_new(FALSE);
	for (guint i = 0; cases && i < cases->len; i++) {
		const JunitCase *test = cases->pdata[i];

		tests_add(outcome->tests, test->id, test->state, test->seconds,
			  test->state == TEST_FAILED ? classify_case(run, test, secrets) : NULL);
	}
	if (outcome->status == STATUS_FAIL && (!cases || cases->len == 0))
		tests_add(outcome->tests, WHOLE_SUITE, TEST_FAILED, 0, classify_test(run, NULL));
	if (!cases)
		note_unreadable(outcome, name, cause);
	return TRUE;
}

gboolean readouts_take(const FinishedRun *run, GHashTable *written, Outcome *outcome,
		       GError **error)
{
	if (run->job->junit_file && outcome->status != STATUS_UNTESTABLE)
		return take_junit(run, written, outcome, error);
	if (run->job->compared && outcome->status == STATUS_PASS)
		return take_compared(run, written, outcome, error);
	return TRUE;
}
