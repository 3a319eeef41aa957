/* With --upstream, spends what is left of the night's time on the commits behind its causes. */
#include "workflow/nightly/steps.h"

#include "base/error.h"
#include "workflow/history/history.h"

static gboolean is_unfinished(const Bisection *bisection)
{
	g_autoptr(GPtrArray) upstreams = bisection_list_upstreams(bisection);
	guint blames = 0;

	for (guint i = 0; i < bisection->causes->len; i++)
		blames += ((const Cause *)bisection->causes->pdata[i])->blames->len;
	for (guint i = 0; i < upstreams->len; i++) {
		if (((const Upstream *)upstreams->pdata[i])->cut_short)
			return TRUE;
	}
	return upstreams->len < blames;
}

static gboolean go_on_from(const Nightly *nightly, Workspace *workspace, const char *id,
			   gint64 deadline, GError **error)
{
	g_autoptr(Entry) entry = history_find(nightly->store, id, error);
	g_autoptr(Bisection) stored =
		entry ? history_load_bisection(nightly->store, entry, error) : NULL;
	UpstreamRequest request = *nightly->options->upstream;

	if (!stored || !is_unfinished(stored))
		return stored != NULL;
	request.resume = TRUE;
	request.deadline = deadline;

	g_autoptr(Bisection) searched = upstream_run(workspace, id, &request, error);
	return searched != NULL;
}

/* The first result with that cause, or NULL. The other results would lead to the same commit. */
static const NightResult *find_result(const Night *night, const NightCause *cause)
{
	g_autoptr(GPtrArray) results = night_results_of(night, cause);

	return results->len > 0 ? results->pdata[0] : NULL;
}

static Workspace *workspace_of(const Nightly *nightly, const NightResult *result)
{
	for (guint i = 0; i < nightly->tracks->len; i++) {
		const NightlyTrack *track = nightly->tracks->pdata[i];

		if (track->record == result->track)
			return track->running;
	}
	return nightly->workspace;
}

gboolean nightly_go_upstream(const Nightly *nightly, gint64 deadline, GError **error)
{
	const Night *night = nightly->night;

	for (guint i = 0; nightly->options->upstream && i < night->causes->len; i++) {
		const NightResult *result = find_result(night, night->causes->pdata[i]);
		gint64 number = result ? result->bisection : 0;
		g_autofree char *id = entry_id(ENTRY_BISECTION, number);
		g_autoptr(GError) failure = NULL;

		if (number == 0 || g_get_monotonic_time() >= deadline ||
		    go_on_from(nightly, workspace_of(nightly, result), id, deadline, &failure))
			continue;
		if (failure->code == LASTGOOD_ERROR_CANCELLED)
			return error_pass_on(error, &failure);
		/* The night has its causes, and the next one tries this again. */
		context_report(nightly->workspace->context, PROGRESS_WARNING,
			       "cannot search for the commit behind %s: %s", id, failure->message);
	}
	return TRUE;
}
