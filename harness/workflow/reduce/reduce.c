#include "workflow/reduce/reduce.h"

#include "base/error.h"
#include "report/clip.h"
#include "workflow/history/sequels.h"
#include "workflow/reduce/helper.h"
#include "workflow/reduce/packages.h"
#include "workflow/reduce/result.h"

enum {
	DETAIL_WIDTH = 80
};

typedef struct {
	const ReduceRequest *request;
	const Context *context;
	Trier trier;
	Helper *helper;
	guint lines_before;
	GPtrArray *kept;   /* each Tried that held, the smallest last */
	Tried *twin;       /* of that one; or NULL */
	char *first_miss;  /* how the first candidate ended, if it did not hold */
	Manifest *failing; /* the sides to record */
	Manifest *passing;
	gboolean cut_short;
} Reducing;

static void reducing_clear(Reducing *reducing)
{
	g_strfreev(reducing->trier.folders);
	g_clear_pointer(&reducing->helper, helper_free);
	g_ptr_array_unref(reducing->kept);
	tried_free(reducing->twin);
	g_free(reducing->first_miss);
	manifest_unref(reducing->failing);
	manifest_unref(reducing->passing);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reducing, reducing_clear)

static const Tried *best_of(const Reducing *reducing)
{
	return reducing->kept->pdata[reducing->kept->len - 1];
}

static Sides whole_sides(const Reducing *reducing)
{
	const Proof *proof = &reducing->trier.original->proof;

	return (Sides){ proof->failing, proof->passing };
}

static gboolean is_twin(const json_t *described)
{
	return g_strcmp0(json_get_text(described, "kind"), "twin") == 0;
}

/* The caller owns the result. */
static char *tell_verdict(const Tried *tried)
{
	gboolean on_passing_side = tried->last_side == SHRINK_RUN_PASSING;
	const GPtrArray *runs = on_passing_side ? tried->passing : tried->failing;
	g_autofree char *how = clip_line(outcome_summary(runs->pdata[runs->len - 1]), DETAIL_WIDTH);

	if (tried->verdict == SHRINK_HOLDS)
		return g_strdup("kept: still shows the bug");
	if (tried->verdict == SHRINK_PASSES)
		return g_strdup("passes with the bad release");
	return g_strdup_printf("with the %s release: %s", on_passing_side ? "good" : "bad", how);
}

static void report_try(const Reducing *reducing, const Tried *tried, const char *label)
{
	g_autofree char *verdict = tell_verdict(tried);

	context_report(reducing->context, PROGRESS_EVENT, "  run %-4u %4d lines  %-22s %s",
		       reducing->trier.runs,
		       (int)json_integer_value(json_object_get(tried->described, "lines")), label,
		       verdict);
}

/* Of the candidate's own files, by their paths in its folder. */
static json_t *list_frames(const Tried *tried)
{
	const Outcome *failure = tried_failure(tried);
	const GPtrArray *chain = failure ? failure->exceptions : NULL;
	g_autofree char *folder = tried_path(tried, "run");
	json_t *list = json_array();

	for (guint i = chain ? chain->len : 0; i-- > 0;) {
		const GPtrArray *frames = ((const Exception *)chain->pdata[i])->frames;

		for (guint j = 0; j < frames->len; j++) {
			const StackFrame *frame = frames->pdata[j];
			const char *path = path_below(frame->file, folder);

			if (path)
				json_array_append_new(
					list, json_pack("[o, i]", json_text(path), frame->line));
		}
	}
	return list;
}

static json_t *list_ran(const GPtrArray *outcomes)
{
	const Outcome *last = outcomes->len > 0 ? outcomes->pdata[outcomes->len - 1] : NULL;

	return json_from_strv(last ? (const char *const *)last->ran : NULL);
}

static json_t *tell_helper(const Tried *tried)
{
	const char *verdict = tried->verdict == SHRINK_PASSES ? "passes" : "breaks";
	const Outcome *failure = tried_failure(tried);

	return json_pack("{s:s, s:o, s:o, s:[o, o]}", "verdict",
			 tried->verdict == SHRINK_HOLDS ? "holds" : verdict, "message",
			 json_text(failure ? outcome_summary(failure) : ""), "frames",
			 list_frames(tried), "ran", list_ran(tried->failing),
			 list_ran(tried->passing));
}

/* Tries the candidate, and gives the message for the helper. */
static json_t *try_next(Reducing *reducing, json_t *next, GError **error)
{
	g_autoptr(Tried) tried = trier_try(&reducing->trier, next, "run",
					   is_twin(next) ? SHRINK_TWIN : SHRINK_SMALLER,
					   whole_sides(reducing), error);
	if (!tried)
		return NULL;

	json_t *message = tell_helper(tried);
	report_try(reducing, tried, is_twin(next) ? "a twin" : json_get_text(next, "label"));
	if (tried->verdict != SHRINK_HOLDS && !reducing->first_miss)
		reducing->first_miss = tell_verdict(tried);
	if (tried->verdict != SHRINK_HOLDS)
		file_remove_tree(json_get_text(next, "folder"), NULL);
	else if (is_twin(next))
		reducing->twin = g_steal_pointer(&tried);
	else
		g_ptr_array_add(reducing->kept, g_steal_pointer(&tried));
	return message;
}

static gboolean can_afford(const Reducing *reducing, ShrinkClaim claim, guint spare)
{
	return reducing->trier.runs + shrink_most_runs(&reducing->trier.question, claim) + spare <=
	       reducing->request->max_runs;
}

static gboolean shrink(Reducing *reducing, GError **error)
{
	guint for_the_end = shrink_most_runs(&reducing->trier.question, SHRINK_FINAL);
	json_t *order = original_to_order(reducing->trier.original, error);
	g_autoptr(json_t) answer =
		order ? helper_ask(reducing->helper, json_pack("{s:o}", "order", order), error)
		      : NULL;

	reducing->lines_before = (guint)json_integer_value(json_object_get(answer, "lines"));
	reducing->trier.folders = json_to_strv(json_object_get(answer, "folders"));
	while (json_is_object(json_object_get(answer, "next"))) {
		json_t *next = json_object_get(answer, "next");

		if (!can_afford(reducing, SHRINK_SMALLER,
				reducing->kept->len > 0 ? for_the_end : 0)) {
			reducing->cut_short = !is_twin(next);
			break;
		}

		json_t *message = try_next(reducing, next, error);
		json_decref(answer);
		answer = message ? helper_ask(reducing->helper, message, error) : NULL;
	}
	return answer != NULL;
}

/* Sets `holds` if the smallest shows the boundary again between these. */
static gboolean confirm_in(Reducing *reducing, Sides sides, const char *label, gboolean *holds,
			   GError **error)
{
	g_autoptr(Tried) tried = trier_try(&reducing->trier, best_of(reducing)->described, "case",
					   SHRINK_FINAL, sides, error);

	if (!tried)
		return FALSE;
	report_try(reducing, tried, label);
	*holds = tried->verdict == SHRINK_HOLDS;
	if (*holds) {
		g_ptr_array_remove_index(reducing->kept, reducing->kept->len - 1);
		g_ptr_array_add(reducing->kept, g_steal_pointer(&tried));
	}
	return TRUE;
}

static gboolean confirm_narrowed(Reducing *reducing, gboolean *holds, GError **error)
{
	const Original *original = reducing->trier.original;
	g_autoptr(Manifest) failing = packages_narrow(original, original->proof.failing,
						      best_of(reducing), reducing->twin, error);
	g_autoptr(Manifest) passing =
		failing ? packages_narrow(original, original->proof.passing, best_of(reducing),
					  reducing->twin, error)
			: NULL;

	if (!passing || !confirm_in(reducing, (Sides){ failing, passing }, "confirm", holds, error))
		return FALSE;
	if (*holds) {
		reducing->failing = g_steal_pointer(&failing);
		reducing->passing = g_steal_pointer(&passing);
	}
	return TRUE;
}

/* A cut may have made it flaky, as by taking a seed away. Then an earlier candidate must do. */
static gboolean confirm(Reducing *reducing, GError **error)
{
	gboolean holds = FALSE;

	if (can_afford(reducing, SHRINK_FINAL, 0) && !confirm_narrowed(reducing, &holds, error))
		return FALSE;
	for (guint steps = 1; !holds && can_afford(reducing, SHRINK_FINAL, 0); steps *= 2) {
		if (!confirm_in(reducing, whole_sides(reducing), "confirm, all packages", &holds,
				error))
			return FALSE;
		if (holds)
			break;
		if (reducing->kept->len == 1)
			return error_infrastructure(
				error,
				"even the whole script no longer fails with the bad versions and "
				"passes with the good ones every time; try again");
		g_clear_pointer(&reducing->twin, tried_free);
		g_ptr_array_set_size(reducing->kept, (int)(reducing->kept->len -
							   MIN(steps, reducing->kept->len - 1)));
	}
	reducing->cut_short |= !holds;
	return TRUE;
}

static gboolean refuse_start(const Reducing *reducing, GError **error)
{
	if (reducing->cut_short)
		return error_refuse(error, "--max-runs: %u is too few to try even the whole script",
				    reducing->request->max_runs);
	return error_refuse(
		error,
		"the script no longer behaves as it did in the bisection once it is copied, with "
		"its modules and data, to a separate folder (%s). If you have edited these files, "
		"bisect again. Otherwise the script may need a compiled module of the project, or "
		"a file that its code does not name",
		reducing->first_miss);
}

/* After Ctrl-C or an error, the smallest candidate so far is still written. */
static gboolean search(Reducing *reducing, gboolean *interrupted, GError **error)
{
	g_autoptr(GError) failure = NULL;

	if (shrink(reducing, &failure) && reducing->kept->len == 0)
		return refuse_start(reducing, error);
	if (!failure && confirm(reducing, &failure))
		return TRUE;
	*interrupted = failure->code == LASTGOOD_ERROR_CANCELLED;
	if (reducing->kept->len <= (*interrupted ? 0 : 1))
		return error_pass_on(error, &failure);
	if (!*interrupted)
		context_report(reducing->context, PROGRESS_WARNING, "%s", failure->message);
	reducing->cut_short = TRUE;
	return TRUE;
}

static gboolean finish(const Reducing *reducing, GError **error)
{
	const Original *original = reducing->trier.original;
	Sides sides = reducing->failing ? (Sides){ reducing->failing, reducing->passing }
					: whole_sides(reducing);
	Reduction *reduction = result_write(original, reducing->request->folder, best_of(reducing),
					    reducing->twin, sides, error);

	if (!reduction)
		return FALSE;
	reduction->runs = reducing->trier.runs;
	reduction->lines_before = reducing->lines_before;
	reduction->cut_short = reducing->cut_short;
	reduction_unref(original->cause->reduction);
	original->cause->reduction = reduction;
	return sequels_put_reduction(&original->reopened->journal, original->cause, reduction,
				     error);
}

Bisection *reduce_run(Workspace *workspace, const ReduceRequest *request, gboolean *interrupted,
		      GError **error)
{
	if (!result_check_folder(request->folder, error))
		return NULL;

	g_autoptr(Reopened) reopened = reopen_bisection(workspace, request->id, error);
	g_auto(Original) original = { 0 };

	if (!reopened || !original_load(&original, reopened, request->cause, error))
		return NULL;

	g_auto(Reducing) reducing = {
		.request = request,
		.context = workspace->context,
		.trier = { .original = &original,
			   .question = { reopened->result, original.failure },
			   .may_go_without_view = request->without_view },
		.helper = helper_new(workspace, original.proof.failing, original.proof.passing,
				     error),
		.kept = g_ptr_array_new_with_free_func((GDestroyNotify)tried_free),
	};

	if (!reducing.helper)
		return NULL;
	context_report(workspace->context, PROGRESS_EVENT, "Reducing %s on the target %s",
		       original.proof.test ? original.proof.test : reopened->subject->name,
		       reopened->target->name);
	if (!search(&reducing, interrupted, error) || !finish(&reducing, error))
		return NULL;
	return g_steal_pointer(&reopened->result);
}
