#include "executors/slurm/answer.h"

#include "base/secrets.h"

/* From Slurm's src/common/slurm_errno.c: the trouble is the controller's, not the job's. */
static const char *const signs_of_outage[] = {
	"Unable to contact slurm controller",
	"Socket timed out",
	"Zero Bytes were transmitted",
	"standby mode",
	"Rate limit exceeded",
	"temporarily",
	"queue full",
	"Protocol authentication error",
	"Invalid authentication credential",
	"I/O error writing script",
	"Connection timed out",
	"MaxJobCount",
	"submissions disabled",
};

/* Every other state is one on the way, such as COMPLETING, SUSPENDED or REQUEUED. */
static const struct ending {
	const char *state;
	SlurmLoss loss;
} endings[] = {
	{ "BOOT_FAIL", { "could not be launched", .evicted = TRUE } },
	{ "CANCELLED", { .fate = "was cancelled" } },
	{ "DEADLINE", { .fate = "missed its deadline" } },
	{ "FAILED",
	  { "ended without a result",
	    .advice =
		    "the nodes need lastgood and the current folder at the same paths as here" } },
	{ "NODE_FAIL", { "lost its node", .evicted = TRUE } },
	{ "OUT_OF_MEMORY", { "reached Slurm's memory limit", .advice = "raise --slurm-memory" } },
	{ "PREEMPTED", { "was pre-empted", .evicted = TRUE } },
	{ "TIMEOUT",
	  { "reached Slurm's time limit",
	    .advice = "raise --slurm-time to cover the installation and --timeout" } },
};

char *slurm_read_complaint(const char *program, const ProcessResult *result)
{
	g_autofree char *text = secrets_hide(result->err);
	g_autofree char *own_name = g_strconcat(program, ": ", NULL);
	g_autoptr(GString) line = g_string_new(g_strstrip(text));

	if (result->timed_out)
		return g_strdup("no answer");
	if (line->len == 0)
		return g_strdup_printf("exit status %d", result->exit_status);
	g_string_replace(line, own_name, "", 0);
	g_string_replace(line, "error: ", "", 0);
	g_string_replace(line, "\n", "; ", 0);
	return g_strdup(line->str);
}

enum lastgood_error slurm_classify_refusal(const ProcessResult *result)
{
	if (result->exit_status < 0)
		return LASTGOOD_ERROR_INFRASTRUCTURE;
	for (size_t i = 0; i < G_N_ELEMENTS(signs_of_outage); i++) {
		if (strstr(result->err, signs_of_outage[i]))
			return LASTGOOD_ERROR_INFRASTRUCTURE;
	}
	/* As in QOSMaxSubmitJobPerUserLimit and AssocMaxSubmitJobLimit. */
	return strstr(result->err, "MaxSubmit") ? LASTGOOD_ERROR_UNAVAILABLE : LASTGOOD_ERROR_INPUT;
}

/* The last line is "ID" or "ID;CLUSTER". A site's wrapper may print more above it. */
char *slurm_read_id(char *answer, GError **error)
{
	const char *newline = strrchr(g_strstrip(answer), '\n');
	const char *line = newline ? newline + 1 : answer;
	size_t digits = strspn(line, G_CSET_DIGITS);

	if (digits > 0 && (line[digits] == '\0' || line[digits] == ';'))
		return g_strndup(line, digits);
	error_refuse(error, "`sbatch --parsable` printed '%s' in place of a job's id", line);
	return NULL;
}

static void status_free(void *data)
{
	SlurmStatus *status = data;

	g_free(status->node);
	g_free(status->reason);
	g_free(status);
}

static SlurmStatus *status_new(const char *state, const char *node, const char *reason)
{
	SlurmStatus *status = g_new0(SlurmStatus, 1);

	status->node = g_strdup(node);
	status->reason = g_strdup(reason);
	status->phase = SLURM_JOB_ACTIVE;
	if (strcmp(state, "PENDING") == 0 || strstr(state, "_HOLD") ||
	    strcmp(state, "SPECIAL_EXIT") == 0)
		status->phase = SLURM_JOB_PENDING;
	if (strcmp(state, "COMPLETED") == 0)
		status->phase = SLURM_JOB_COMPLETED;
	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
		if (strcmp(state, endings[i].state) != 0)
			continue;
		status->phase = SLURM_JOB_LOST;
		status->loss = &endings[i].loss;
	}
	return status;
}

GHashTable *slurm_read_statuses(const char *answer)
{
	GHashTable *statuses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, status_free);
	g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, "|", 4);

		if (g_strv_length(fields) == 4)
			g_hash_table_insert(statuses, g_strdup(fields[0]),
					    status_new(fields[1], fields[2], fields[3]));
	}
	return statuses;
}
