#include "workflow/bisect/lookups.h"

#include "base/error.h"
#include "model/version.h"

static GPtrArray *list_releases(const Ends *ends, const Package *package, GError **error)
{
	Resolver *resolver = ends->workspace->resolver;
	g_autoptr(GPtrArray) releases = resolver_list_releases(resolver, package, error);

	/* An end was installed from the index, so this is an outage, and not a lack of releases. */
	if (releases && releases->len == 0 && package->kind == KIND_PYPI && !package->source) {
		error_infrastructure(
			error,
			"the index lists no release of %s, although one was installed from it; "
			"check that it is up and your credentials, then try again",
			package->name);
		return NULL;
	}
	return g_steal_pointer(&releases);
}

gboolean lookups_confirm(const Ends *ends, const char *refusal, GError **error)
{
	Tools *tools = ends->workspace->tools;

	return tools_start(tools, error) && index_confirm(tools_index(tools), refusal, error);
}

/* The pin that an end has of the package, if the list lacks it; or NULL. */
static char *find_unlisted(const Manifest *end, const Package *package, const GPtrArray *releases)
{
	const Package *pin = end ? manifest_find(end, package->kind, package->name) : NULL;

	if (!pin || pin->kind != KIND_PYPI || pin->source)
		return NULL;
	for (guint i = 0; i < releases->len; i++) {
		if (version_compare(((Release *)releases->pdata[i])->version, pin->version) == 0)
			return NULL;
	}
	return package_pin(pin);
}

/* A list that lacks an end's release may come from an outage, so it is not kept for a resume. */
static gboolean keep_releases(const Ends *ends, const Journal *journal, const Package *package,
			      const GPtrArray *releases, GError **error)
{
	g_autofree char *good = find_unlisted(ends->good, package, releases);
	g_autofree char *bad = find_unlisted(ends->bad, package, releases);

	if (good || bad)
		return lookups_confirm(ends, bad ? bad : good, error);
	return journal_put_releases(journal, package, releases, error);
}

static gboolean answer_releases(const Ends *ends, const Journal *journal, Search *search,
				const Request *request, GError **error)
{
	g_autoptr(GPtrArray) releases = NULL;

	if (!journal_get_releases(journal, request->package, &releases, error))
		return FALSE;
	if (!releases) {
		releases = list_releases(ends, request->package, error);
		if (!releases || !keep_releases(ends, journal, request->package, releases, error))
			return FALSE;
	}
	search_answer_list(search, request, releases);
	return TRUE;
}

static Manifest *make_manifest(const Ends *ends, const Request *request, GError **error)
{
	Resolver *resolver = ends->workspace->resolver;

	if (request->kind == REQUEST_MOVE) {
		const Package *pin = request->move.pins->pdata[0];

		context_report(ends->workspace->context, PROGRESS_ACTIVITY,
			       "resolving the dependencies of %s %s", pin->name, pin->version);
	}
	if (request->kind == REQUEST_DESCRIBE)
		return resolver_describe(resolver, request->manifest, error);
	if (request->kind == REQUEST_MOVE && move_is_afresh(&request->move))
		return ends_resolve_afresh(ends, &request->move, error);
	if (request->kind == REQUEST_MOVE)
		return resolver_move(resolver, &request->move, error);
	return ends_waypoint(ends, request->waypoint, error);
}

gboolean lookups_resolve(const Ends *ends, const Request *request, Resolution *resolution,
			 GError **error)
{
	g_autoptr(GError) refusal = NULL;

	resolution->manifest = make_manifest(ends, request, &refusal);
	if (resolution->manifest)
		return TRUE;
	if (!g_error_matches(refusal, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE))
		return error_pass_on(error, &refusal);
	if (!lookups_confirm(ends, refusal->message, error))
		return FALSE;
	resolution->refusal = g_strdup(refusal->message);

	/* A move to several pins is tried again with the first alone. */
	gboolean has_fallback = request->kind == REQUEST_MOVE &&
				(request->move.pins->len > 1 || request->move.way == MOVE_AT_LEAST);
	if (request->kind != REQUEST_DESCRIBE && !has_fallback)
		context_report(ends->workspace->context, PROGRESS_EVENT, "Passed over: %s",
			       refusal->message);
	return TRUE;
}

/*
 * A resumed bisection normally asks again, since the index may have recovered. But a failed build
 * is slow to repeat, and in a bisection by hand the current trial must stay the same.
 */
static gboolean refusal_stands(const Ends *ends, const char *refusal)
{
	return ends->options->request->manual || strstr(refusal, " build ");
}

static gboolean recall_or_resolve(const Ends *ends, const Journal *journal, const Request *request,
				  Resolution *resolution, GError **error)
{
	const ResolutionKey key = { .move = request->kind == REQUEST_MOVE ? &request->move : NULL,
				    .waypoint = request->waypoint };

	/* What a release declares never changes, so it is read again and not kept. */
	if (request->kind == REQUEST_DESCRIBE)
		return lookups_resolve(ends, request, resolution, error);
	if (!journal_get_resolution(journal, key, resolution, error))
		return FALSE;
	if (resolution->manifest ||
	    (resolution->refusal && refusal_stands(ends, resolution->refusal)))
		return TRUE;
	resolution_clear(resolution);
	return lookups_resolve(ends, request, resolution, error) &&
	       journal_put_resolution(journal, key, resolution, error);
}

gboolean lookups_answer(const Ends *ends, const Journal *journal, Search *search,
			const Request *request, GError **error)
{
	g_auto(Resolution) resolution = { 0 };

	if (request->kind == REQUEST_RELEASES)
		return answer_releases(ends, journal, search, request, error);
	if (!recall_or_resolve(ends, journal, request, &resolution, error))
		return FALSE;
	search_answer_manifest(search, request, resolution.manifest, resolution.refusal);
	return TRUE;
}

char *lookups_waypoint_label(const Journal *journal, guint index)
{
	g_auto(Resolution) waypoint = { 0 };

	journal_get_resolution(journal, (ResolutionKey){ .waypoint = index }, &waypoint, NULL);
	return waypoint.manifest ? g_strdup(waypoint.manifest->description) : NULL;
}
