#include "search/ask.h"

#include "search/evidence/focus.h"
#include "search/evidence/install.h"
#include "search/findings.h"
#include "search/packages/mix.h"

void query_free(Query *query)
{
	g_clear_pointer(&query->request.move.pins, g_ptr_array_unref);
	g_clear_pointer(&query->list, g_ptr_array_unref);
	manifest_unref(query->manifest);
	g_free(query->label);
	g_strfreev(query->request.tests);
	g_strfreev(query->request.rebuilt);
	g_free(query->refusal);
	g_free(query);
}

static Query *query_new(Search *search, RequestKind kind)
{
	Query *query = g_new0(Query, 1);

	query->request.kind = kind;
	g_ptr_array_add(search->queries, query);
	g_ptr_array_add(search->open, query);
	return query;
}

static Query *remember(Search *search, RequestKind kind, const char *key)
{
	Query *query = g_hash_table_lookup(search->remembered, key);

	if (!query) {
		query = query_new(search, kind);
		query->key = g_strdup(key);
		g_hash_table_insert(search->remembered, (char *)query->key, query);
	}
	return query;
}

static gboolean is_open(const Search *search, const Candidate *candidate, Script script)
{
	for (guint i = 0; i < search->open->len; i++) {
		const Query *query = search->open->pdata[i];

		if (query->request.kind == REQUEST_RUN && query->run.candidate == candidate &&
		    query->request.script == script)
			return TRUE;
	}
	return FALSE;
}

Step ask_run(Search *search, Candidate *candidate, Script script, Purpose purpose)
{
	if (search->impasse || is_open(search, candidate, script))
		return STEP_WAITING;
	if (search->stopped || search->runs + search->open->len >= search->options.max_runs) {
		search->out_of_runs = TRUE;
		return STEP_WAITING;
	}
	if (!candidate->number) {
		g_ptr_array_add(search->numbered, candidate);
		candidate->number = search->numbered->len;
	}
	if (!candidate->label)
		candidate->label =
			candidate->kind->describe(candidate, (Pair){ search->good, search->bad });

	search->round += search->open->len == 0;

	Query *query = query_new(search, REQUEST_RUN);
	query->run = (Run){ .candidate = candidate, .script = script, .round = search->round };
	g_ptr_array_add(search->history, &query->run);
	query->request.manifest = candidate_manifest(candidate);
	if (candidate->kind->laying)
		query->request.laying = candidate->kind->laying(candidate);
	query->request.script = script;
	query->request.tests = focus_select(search, purpose);
	query->request.repeat = candidate->ended[script];
	query->request.environment = candidate->number;
	query->request.label = query->label = g_strdup(candidate->label);
	query->request.purpose = purpose;
	install_shape_request(search, candidate, &query->request);
	return STEP_WAITING;
}

Step ask_user(Search *search, const char *format, ...)
{
	va_list arguments;

	if (search->impasse)
		return STEP_WAITING;
	va_start(arguments, format);
	search->impasse = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return STEP_WAITING;
}

static gboolean is_described(const Candidate *mix)
{
	for (guint id = 0; id < mix_size(mix); id++) {
		const Package *pin = mix_pin(mix, id);

		if (pin && pin->kind == KIND_PYPI && !pin->dependencies)
			return FALSE;
		if (pin && pin->kind == KIND_CONDA && !pin->modules)
			return FALSE;
	}
	return TRUE;
}

static Step ask_description(Search *search, Candidate *mix)
{
	if (is_described(mix))
		return STEP_DONE;

	g_autofree char *key = g_strdup_printf("describe %u", mix->serial);
	Query *query = remember(search, REQUEST_DESCRIBE, key);
	query->request.manifest = candidate_manifest(mix);
	return query->answered ? STEP_DONE : STEP_WAITING;
}

Step ask_descriptions(Search *search, Pair pair)
{
	if (ask_description(search, pair.before) == STEP_WAITING)
		return STEP_WAITING;
	return ask_description(search, pair.after);
}

const GPtrArray *ask_releases(Search *search, const Package *package)
{
	g_autofree char *key = release_list_name(package);
	Query *query = remember(search, REQUEST_RELEASES, key);

	query->request.package = package;
	return query->list;
}

const GPtrArray *ask_between(Search *search, RequestKind kind, const char *from, const char *to)
{
	g_autofree char *key = g_strdup_printf("between %d %s %s", kind, from, to);
	Query *query = remember(search, kind, key);

	query->request.from = from;
	query->request.to = to;
	return query->list;
}

const Query *ask_waypoint(Search *search, guint index)
{
	g_autofree char *key = g_strdup_printf("waypoint %u", index);
	Query *query = remember(search, REQUEST_WAYPOINT, key);

	query->request.waypoint = index;
	return query->answered ? query : NULL;
}

const Query *ask_move(Search *search, Candidate *from, Candidate *towards, GPtrArray *pins)
{
	return ask_move_by(search, MOVE_NEARBY, from, towards, pins);
}

const Query *ask_move_by(Search *search, MoveWay way, Candidate *from, Candidate *towards,
			 GPtrArray *pins)
{
	g_autoptr(GString) key = g_string_new(NULL);

	g_string_printf(key, "move %d %u %u", way, from->serial, towards->serial);
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		g_autofree char *label = pin_label(pin);

		g_string_append_printf(key, " %d %s", pin->kind, label);
	}

	Query *query = remember(search, REQUEST_MOVE, key->str);
	if (!query->request.move.pins)
		query->request.move = (Move){
			.way = way,
			.from = candidate_manifest(from),
			.towards = candidate_manifest(towards),
			.pins = g_ptr_array_ref(pins),
		};
	return query->answered ? query : NULL;
}

char *ask_tell_stop(const Search *search)
{
	if (search->impasse)
		return g_strdup(search->impasse);
	if (!search->out_of_runs)
		return g_strdup(search->findings->reason);
	if (search->stopped)
		return g_strdup("The time limit was reached");
	return g_strdup_printf("The limit on runs (%u) was reached. To continue, repeat the "
			       "command with --resume and a higher --max-runs",
			       search->options.max_runs);
}
