#include "workflow/upstream/upstream.h"

#include "base/error.h"
#include "workflow/history/sequels.h"
#include "workflow/upstream/change.h"
#include "workflow/upstream/source.h"

static const char *name_of(const Blame *blame)
{
	return change_subject(blame->change)->name;
}

static gboolean is_blamed(const Bisection *bisection, const char *name)
{
	for (guint i = 0; i < bisection->causes->len; i++) {
		const GPtrArray *blames = ((const Cause *)bisection->causes->pdata[i])->blames;

		for (guint j = 0; j < blames->len; j++) {
			if (g_str_equal(name_of(blames->pdata[j]), name))
				return TRUE;
		}
	}
	return FALSE;
}

static gboolean check_names(const Reopened *reopened, const char *option, char **settings,
			    GError **error)
{
	for (; settings && *settings; settings++) {
		g_autofree char *name = source_name_of(*settings);

		if (!is_blamed(reopened->result, name))
			return error_refuse(error,
					    "%s: %s blames no package named %s; `lastgood show %s` "
					    "has their names",
					    option, reopened->id, name, reopened->id);
	}
	return TRUE;
}

static gboolean is_wanted(const UpstreamRequest *request, const Blame *blame)
{
	for (char **typed = request->packages; typed && *typed; typed++) {
		g_autofree char *name = source_name_of(*typed);

		if (g_str_equal(name, name_of(blame)))
			return TRUE;
	}
	return !request->packages;
}

/* Another change of the same boundary whose commit changes the result by itself; or NULL. */
static const Blame *find_settler(const Cause *cause, const Blame *blame)
{
	/* A package that only one side has is installed for every run, so no run can clear it. */
	if (!blame->change->from || !blame->change->to)
		return NULL;
	for (guint i = 0; i < cause->blames->len; i++) {
		const Blame *other = cause->blames->pdata[i];

		if (other != blame && other->good.environment == blame->good.environment &&
		    other->bad.environment == blame->bad.environment && other->upstream &&
		    other->upstream->alone)
			return other;
	}
	return NULL;
}

static Upstream *clear_by(const Blame *settler, const Blame *blame)
{
	Upstream *upstream = upstream_new();

	upstream->runs = blame->upstream ? blame->upstream->runs : 0;
	upstream->cleared_by = g_strdup(name_of(settler));
	upstream_explain(upstream,
			 "It is not the cause: commit %.8s of %s changes the result by itself, "
			 "with %s %s unchanged",
			 settler->upstream->commit, name_of(settler), name_of(blame),
			 blame->change->from->version);
	return upstream;
}

/* Takes the result. */
static gboolean keep(const Reopened *reopened, guint number, Blame *blame, Upstream *upstream,
		     GError **error)
{
	const Change *change = blame->change;

	upstream->name = g_strdup(name_of(blame));
	upstream->from = change->from ? package_release(change->from) : NULL;
	upstream->to = change->to ? package_release(change->to) : NULL;
	upstream->cause = number + 1;
	upstream_unref(blame->upstream);
	blame->upstream = upstream;
	return sequels_put_upstream(&reopened->journal, reopened->result->causes->pdata[number],
				    blame, error);
}

static gboolean search_cause(const Reopened *reopened, const UpstreamRequest *request, guint number,
			     GError **error)
{
	const Cause *cause = reopened->result->causes->pdata[number];

	for (guint i = 0; i < cause->blames->len; i++)
		g_clear_pointer(&((Blame *)cause->blames->pdata[i])->upstream, upstream_unref);
	for (guint i = 0; i < cause->blames->len; i++) {
		Blame *blame = cause->blames->pdata[i];

		if (!is_wanted(request, blame) || find_settler(cause, blame))
			continue;

		Upstream *upstream = change_descend(reopened, request, cause, blame, error);
		if (!upstream || !keep(reopened, number, blame, upstream, error))
			return FALSE;
	}
	for (guint i = 0; i < cause->blames->len; i++) {
		Blame *blame = cause->blames->pdata[i];
		const Blame *settler = find_settler(cause, blame);

		if (settler && !(blame->upstream && upstream_is_answer(blame->upstream)) &&
		    !keep(reopened, number, blame, clear_by(settler, blame), error))
			return FALSE;
		/* That it is cleared is stored, but is no answer to what was asked. */
		if (!is_wanted(request, blame))
			g_clear_pointer(&blame->upstream, upstream_unref);
	}
	return TRUE;
}

Bisection *upstream_run(Workspace *workspace, const char *id, const UpstreamRequest *request,
			GError **error)
{
	g_autoptr(Reopened) reopened = reopen_bisection(workspace, id, error);

	if (!reopened)
		return NULL;
	if (request->strict &&
	    (!check_names(reopened, "--repository", request->repositories, error) ||
	     !check_names(reopened, "--package", request->packages, error)))
		return NULL;
	for (guint i = 0; i < reopened->result->causes->len; i++) {
		if (!search_cause(reopened, request, i, error))
			return NULL;
	}
	return g_steal_pointer(&reopened->result);
}
