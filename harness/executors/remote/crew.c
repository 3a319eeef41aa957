#include "executors/remote/crew.h"

#include "base/error.h"
#include "base/temp_folder.h"
#include "executors/remote/delivery.h"
#include "executors/remote/parcel/missed.h"
#include "executors/remote/parcel/portable.h"
#include "formats/records/outcome_json.h"
#include "run/job_inputs.h"

#define MOST_RUNS_THAT_MISS_FILES 10
/* The host that failed first need not be the first to say so, and the others get this long. */
#define GRACE_TICKS 40
#define TICK_MS 50
#define LOST_A_PEER                                                                     \
	"(?i)connection (reset|closed|refused)|broken pipe|socket closed|gloo|barrier|" \
	"heartbeat|coordination.service|distributed service|deadline.exceeded|SIGABRT"

typedef struct Member Member;
typedef void (*Step)(Member *member);

/* One host, and how the latest step went there. */
struct Member {
	Crew *crew;
	guint number;
	const char *command;
	Connection *connection;
	Parcel *held; /* what its mirror was last told to hold; or NULL */
	json_t *answer;
	GError *failure;
};

struct Crew {
	const CrewSetup *setup;
	Member *members;
	guint count;
	char *host_hash;

	/* Of the step that all are taking. */
	Step step;
	Errand *errand;
	Parcel *parcel;
	const json_t *request;
	const char *outputs;
	gint unfinished;      /* atomic */
	gint stop;            /* atomic */
	Member *first_failed; /* atomic */
};

static void *take_step(void *data)
{
	Member *member = data;

	g_clear_pointer(&member->answer, json_decref);
	g_clear_error(&member->failure);
	member->crew->step(member);
	return NULL;
}

static void step_together(Crew *crew, Step step)
{
	g_autoptr(GPtrArray) threads = g_ptr_array_new();

	crew->step = step;
	crew->stop = FALSE;
	crew->first_failed = NULL;
	for (guint i = 1; i < crew->count; i++)
		g_ptr_array_add(threads, g_thread_new("host", take_step, &crew->members[i]));
	take_step(&crew->members[0]);
	for (guint i = 0; i < threads->len; i++)
		g_thread_join(threads->pdata[i]);
}

static void stop_the_others(Member *member)
{
	g_atomic_pointer_compare_and_exchange(&member->crew->first_failed, NULL, member);
	g_atomic_int_set(&member->crew->stop, TRUE);
}

static void connect_member(Member *member)
{
	const Crew *crew = member->crew;
	const CrewSetup *setup = crew->setup;
	g_autoptr(json_t) variables = portable_variables(setup->variables);

	if (crew->count > 1) {
		json_object_set_new(variables, SLICE_INDEX_VARIABLE,
				    json_sprintf("%u", member->number));
		json_object_set_new(variables, SLICE_COUNT_VARIABLE,
				    json_sprintf("%u", crew->count));
	}
	member->connection = connection_open(setup->context, member->command, setup->program,
					     variables, &member->failure);
	if (member->failure)
		stop_the_others(member);
}

static void close_member(Member *member)
{
	connection_close(member->connection);
	parcel_unref(member->held);
}

void crew_close(Crew *crew)
{
	if (!crew)
		return;
	step_together(crew, close_member);
	g_free(crew->members);
	g_free(crew->host_hash);
	g_free(crew);
}

static char *hash_hosts(const Crew *crew)
{
	g_autoptr(GString) all = g_string_new(NULL);

	for (guint i = 0; i < crew->count; i++)
		g_string_append(all, connection_host_hash(crew->members[i].connection));
	return crew->count == 1 ? g_strdup(all->str)
				: g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1);
}

Crew *crew_open(const CrewSetup *setup, const char *const *commands, GError **error)
{
	Crew *crew = g_new0(Crew, 1);

	crew->setup = setup;
	crew->count = g_strv_length((char **)commands);
	crew->members = g_new0(Member, crew->count);
	for (guint i = 0; i < crew->count; i++)
		crew->members[i] = (Member){ .crew = crew, .number = i, .command = commands[i] };
	step_together(crew, connect_member);
	if (crew->first_failed) {
		error_pass_on(error, &crew->first_failed->failure);
		crew_close(crew);
		return NULL;
	}
	crew->host_hash = hash_hosts(crew);
	return crew;
}

gboolean crew_is_lost(const Crew *crew)
{
	for (guint i = 0; i < crew->count; i++) {
		if (connection_is_lost(crew->members[i].connection))
			return TRUE;
	}
	return FALSE;
}

static void call(Member *member, const char *type)
{
	Crew *crew = member->crew;
	json_t *request = json_deep_copy(crew->request);
	const CallOptions options = {
		.stop = &crew->stop,
		.drop = &crew->errand->is_dropped,
		.outputs = member->number == 0 ? crew->outputs : NULL,
	};

	json_object_set_new(request, "type", json_string(type));
	json_object_set_new(request, "wants_outputs", json_boolean(options.outputs != NULL));
	member->answer = connection_call(member->connection, request, &options, &member->failure);
}

/* Installing takes each host its own time, and a host that starts early gives up on the others. */
static void prepare_member(Member *member)
{
	const Crew *crew = member->crew;
	json_t *place = json_object_get(json_object_get(crew->request, "job"), "place");

	if (deliver_parcel(crew->setup->context, member->connection, crew->parcel, &member->held,
			   json_object_get(place, "shared"), &member->failure) &&
	    crew->count > 1)
		call(member, "build");
	if (member->failure)
		stop_the_others(member);
}

static gboolean ended_as(const Member *member, Status status)
{
	return g_strcmp0(json_get_text(member->answer, "status"), status_name(status)) == 0;
}

static void run_member(Member *member)
{
	Crew *crew = member->crew;

	call(member, "run");
	g_atomic_int_add(&crew->unfinished, -1);
	if (ended_as(member, STATUS_PASS))
		return;
	for (int tick = 0; tick < GRACE_TICKS && g_atomic_int_get(&crew->unfinished) > 0; tick++)
		context_sleep(crew->setup->context, TICK_MS, NULL);
	stop_the_others(member);
}

/* How a host's run ended. A later entry on one host can cause an earlier one on the others. */
typedef enum {
	WEIGHT_PASSED,
	WEIGHT_STOPPED,
	WEIGHT_LOST_A_PEER,
	WEIGHT_FAILED,
	WEIGHT_UNTESTABLE,
	WEIGHT_ERROR,
	WEIGHT_LOST,
} Weight;

static Weight weigh(const Member *member)
{
	const char *reason = json_get_text(member->answer, "reason");

	if (connection_is_lost(member->connection) && member->failure)
		return WEIGHT_LOST;
	if (member->failure)
		return member->failure->code == LASTGOOD_ERROR_CANCELLED ? WEIGHT_STOPPED
									 : WEIGHT_ERROR;
	if (ended_as(member, STATUS_UNTESTABLE))
		return WEIGHT_UNTESTABLE;
	if (!ended_as(member, STATUS_FAIL))
		return WEIGHT_PASSED;
	return reason && g_regex_match_simple(LOST_A_PEER, reason, G_REGEX_RAW, 0)
		       ? WEIGHT_LOST_A_PEER
		       : WEIGHT_FAILED;
}

/*
 * The host whose result is reported. Ties go to the first host, so that a case which fails on all
 * hosts always fails the same way.
 */
static const Member *choose_witness(const Crew *crew)
{
	const Member *best = &crew->members[0];

	for (guint i = 1; i < crew->count; i++) {
		if (weigh(&crew->members[i]) > weigh(best))
			best = &crew->members[i];
	}
	return best;
}

static void pass_on_failure(const Member *member, GError **error)
{
	g_propagate_error(error, g_error_copy(member->failure));
	if (member->failure->code != LASTGOOD_ERROR_CANCELLED &&
	    !connection_is_lost(member->connection))
		g_prefix_error(error, "%s: ", connection_name(member->connection));
}

static void speak_for_slice(const Crew *crew, const Member *witness, Outcome *outcome)
{
	g_autofree char *log = outcome->log;

	outcome->log = g_strdup_printf("[host %u of the slice: %s]\n%s", witness->number,
				       connection_name(witness->connection), log ? log : "");
	for (guint i = 0; i < crew->count; i++) {
		const json_t *answer = crew->members[i].answer;
		g_autoptr(Outcome) other = answer ? outcome_from_json(answer, NULL) : NULL;

		if (!other)
			continue;
		outcome->seconds = MAX(outcome->seconds, other->seconds);
		outcome->peak_memory = MAX(outcome->peak_memory, other->peak_memory);
		outcome->cold |= other->cold;
	}
}

static Outcome *run_together(Crew *crew, GError **error)
{
	step_together(crew, prepare_member);
	crew->unfinished = (gint)crew->count;
	if (!crew->first_failed)
		step_together(crew, run_member);

	const Member *witness = choose_witness(crew);

	if (g_error_matches(witness->failure, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE))
		return outcome_new_untestable(witness->failure->message);
	if (witness->failure) {
		pass_on_failure(witness, error);
		return NULL;
	}

	Outcome *outcome = outcome_from_json(witness->answer, error);

	if (!outcome)
		return NULL;
	if (crew->count > 1)
		speak_for_slice(crew, witness, outcome);
	g_free(outcome->host_hash);
	outcome->host_hash = g_strdup(crew->host_hash);
	return outcome;
}

static Outcome *run_with_parcel(Crew *crew, const Job *job, Parcel *parcel, GError **error)
{
	json_t *portable = portable_job(job, parcel, crew->setup->variables, error);

	if (!portable)
		return NULL;

	g_autoptr(json_t) request = json_pack("{s:o, s:o}", "job", portable, "index",
					      portable_index(crew->errand->index));
	g_autoptr(TempFolder) outputs = job->place.label ? temp_folder_new(NULL) : NULL;

	crew->parcel = parcel;
	crew->request = request;
	crew->outputs = outputs;

	Outcome *outcome = run_together(crew, error);

	crew->outputs = NULL;
	if (outcome && outputs)
		keep_outputs(job, outputs);
	return outcome;
}

/* A bundle packs the files that a run opened, so those that it only looked for are dropped. */
static void keep_what_was_read(Outcome *outcome, const Job *job, const Parcel *parcel)
{
	g_auto(GStrv) tried = g_steal_pointer(&outcome->opened);
	g_autoptr(GStrvBuilder) found = g_strv_builder_new();

	if (!tried || !job->lists_opened)
		return;
	for (char **path = tried; *path; path++) {
		if (json_get_text(json_object_get(parcel->entries, *path), "hash"))
			g_strv_builder_add(found, *path);
	}
	outcome->opened = g_strv_builder_end(found);
}

/* A run that failed to find a file which we did not send is repeated with that file. */
static Outcome *run_job(Crew *crew, const Errand *errand, GError **error)
{
	const Job *job = errand->job;
	const CrewSetup *setup = crew->setup;
	g_autoptr(Parcel) parcel =
		job_check_unedited(job, G_MAXINT64, error)
			? packer_pack(setup->packer, job, job->manifest, errand->index, error)
			: NULL;

	for (int tried = 0; parcel && tried < MOST_RUNS_THAT_MISS_FILES; tried++) {
		g_autoptr(Parcel) sent = g_steal_pointer(&parcel);
		g_autoptr(Outcome) outcome = run_with_parcel(crew, job, sent, error);

		if (!outcome)
			return NULL;

		g_autoptr(GPtrArray) missed = missed_files(sent, outcome);

		packer_learn(setup->packer, sent, missed);
		parcel = missed->len > 0 ? packer_pack(setup->packer, job, job->manifest,
						       errand->index, error)
					 : parcel_ref(sent);
		if (!parcel || !missed_check_secrets(parcel, outcome, error))
			return NULL;
		if (parcel == sent || json_equal(parcel->entries, sent->entries)) {
			missed_advise(setup->context, sent, outcome);
			keep_what_was_read(outcome, job, sent);
			return g_steal_pointer(&outcome);
		}
		context_report(
			setup->context, PROGRESS_EVENT,
			"%s needed a file that was not sent; sending the file and running again",
			job->name);
	}
	if (parcel)
		error_refuse(error,
			     "%s keeps failing to find files that were not sent; send their whole "
			     "folder with --send FOLDER",
			     job->name);
	return NULL;
}

static json_t *ask(Crew *crew, const Errand *errand, GError **error)
{
	Member *member = &crew->members[0];
	g_autoptr(json_t) request = json_deep_copy(errand->question);

	if (message_is(request, QUESTION_HOST))
		return json_string(crew->host_hash);

	g_autoptr(Parcel) parcel =
		packer_pack(crew->setup->packer, NULL, errand->manifest, errand->index, error);

	if (!parcel || (json_object_size(parcel->entries) > 0 &&
			!deliver_parcel(crew->setup->context, member->connection, parcel,
					&member->held, NULL, error)))
		return NULL;
	json_object_set_new(request, "index", portable_index(errand->index));
	if (errand->manifest)
		json_object_set_new(request, "manifest",
				    portable_manifest(errand->manifest, crew->setup->variables));
	return connection_call(member->connection, g_steal_pointer(&request), NULL, error);
}

gboolean crew_perform(Crew *crew, Errand *errand, GError **error)
{
	g_autoptr(GError) failure = NULL;

	crew->errand = errand;
	if (errand->job)
		errand->outcome = run_job(crew, errand, &failure);
	else
		errand->answer = ask(crew, errand, &failure);
	if (g_error_matches(failure, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE)) {
		packer_forget(crew->setup->packer);
		if (crew_is_lost(crew))
			return error_pass_on(error, &failure);
	}
	errand->failure = g_steal_pointer(&failure);
	return TRUE;
}
