#include "workflow/bisect/lookups.h"

#include "base/error.h"

static GPtrArray *list_releases(const Ends *ends, const Package *package, GError **error)
{
	Resolver *resolver = ends->workspace->resolver;
	g_autoptr(GPtrArray) releases = resolver_list_releases(resolver, package, error);

	/* An end was installed from the index, so this is an outage, and not a lack of releases. */
	if (releases && releases->len == 0 && package->kind == KIND_PYPI && !package->source) {
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE,
			    "the index lists no release of %s, although one was installed from it; "
			    "check that it is up and your credentials, then try again",
			    package->name);
		return NULL;
	}
	return g_steal_pointer(&releases);
}

static gboolean answer_releases(const Ends *ends, const Journal *journal, Search *search,
				const Request *request, GError **error)
{
	g_autoptr(GPtrArray) releases = NULL;

	if (!journal_get_releases(journal, request->package, &releases, error))
		return FALSE;
	if (!releases) {
		releases = list_releases(ends, request->package, error);
		if (!releases || !journal_put_releases(journal, request->package, releases, error))
			return FALSE;
	}
	search_answer_releases(search, request, releases);
	return TRUE;
}

static Manifest *make_manifest(const Ends *ends, const Request *request, GError **error)
{
	Resolver *resolver = ends->workspace->resolver;

	if (request->kind == REQUEST_DESCRIBE)
		return resolver_describe(resolver, request->manifest, error);
	if (request->kind == REQUEST_MOVE)
		return resolver_move(resolver, &request->move, error);
	return ends_waypoint(ends, request->waypoint, error);
}

/* That there is no such environment is an answer too. */
static gboolean resolve(const Ends *ends, const Request *request, Resolution *resolution,
			GError **error)
{
	g_autoptr(GError) refusal = NULL;

	resolution->manifest = make_manifest(ends, request, &refusal);
	if (resolution->manifest)
		return TRUE;
	if (!g_error_matches(refusal, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE)) {
		g_propagate_error(error, g_steal_pointer(&refusal));
		return FALSE;
	}
	resolution->refusal = g_strdup(refusal->message);

	/* A move to several pins is tried again with the first alone. */
	gboolean has_fallback = request->kind == REQUEST_MOVE && request->move.pins->len > 1;
	if (request->kind != REQUEST_DESCRIBE && !has_fallback)
		context_report(ends->workspace->context, PROGRESS_EVENT, "Passed over: %s",
			       refusal->message);
	return TRUE;
}

static gboolean recall_or_resolve(const Ends *ends, const Journal *journal, const Request *request,
				  Resolution *resolution, GError **error)
{
	const ResolutionKey key = { .move = request->kind == REQUEST_MOVE ? &request->move : NULL,
				    .waypoint = request->waypoint };

	/* What a release declares never changes, so it is read again and not kept. */
	if (request->kind == REQUEST_DESCRIBE)
		return resolve(ends, request, resolution, error);
	if (!journal_get_resolution(journal, key, resolution, error))
		return FALSE;
	if (resolution->manifest || resolution->refusal)
		return TRUE;
	return resolve(ends, request, resolution, error) &&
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
