#include "workflow/bisect/lookups.h"

#include "base/error.h"

static char *waypoint_question(guint index)
{
	return g_strdup_printf("waypoint %u", index);
}

static char *move_question(const Move *move)
{
	g_autofree char *from = manifest_hash(move->from);
	g_autofree char *towards = manifest_hash(move->towards);
	GString *question = g_string_new(NULL);

	g_string_printf(question, "move %s %s", from, towards);
	for (guint i = 0; i < move->pins->len; i++) {
		g_autofree char *pin = package_pin(move->pins->pdata[i]);

		g_string_append_printf(question, " %s", pin);
	}
	return g_string_free(question, FALSE);
}

static char *question_of(const Request *request)
{
	if (request->kind == REQUEST_RELEASES)
		return g_strdup_printf("releases %s %s", kind_name(request->package->kind),
				       request->package->name);
	return request->kind == REQUEST_MOVE ? move_question(&request->move)
					     : waypoint_question(request->waypoint);
}

static json_t *look_up_releases(const Ends *ends, const Package *package, GError **error)
{
	Provisioner *provisioner = ends->workspace->provisioner;
	g_autoptr(GPtrArray) releases =
		package->kind == KIND_CONDA
			? provision_list_builds(provisioner, package, error)
			: provision_list_releases(provisioner, package->kind, package->name, error);

	if (!releases)
		return NULL;
	/* An end was installed from the index, so this is an outage, and not a lack of releases. */
	if (releases->len == 0 && package->kind == KIND_PYPI && !package->source) {
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE,
			    "the index lists no release of %s, although one was installed from it; "
			    "check that it is up and your credentials, then try again",
			    package->name);
		return NULL;
	}

	json_t *answer = json_array();
	for (guint i = 0; i < releases->len; i++) {
		const Release *release = releases->pdata[i];

		json_array_append_new(answer, json_pack("{s:o, s:I, s:b}", "version",
							json_text(release->version), "uploaded",
							(json_int_t)release->uploaded, "yanked",
							release->yanked));
	}
	return answer;
}

static void answer_releases(Search *search, const Request *request, const json_t *answer)
{
	g_autoptr(GPtrArray) releases =
		g_ptr_array_new_with_free_func((GDestroyNotify)release_free);

	for (size_t i = 0; i < json_array_size(answer); i++) {
		const json_t *release = json_array_get(answer, i);

		g_ptr_array_add(
			releases,
			release_new(json_get_text(release, "version"),
				    json_integer_value(json_object_get(release, "uploaded")),
				    json_is_true(json_object_get(release, "yanked"))));
	}
	search_answer_releases(search, request, releases);
}

static Manifest *make_manifest(const Ends *ends, const Request *request, GError **error)
{
	Provisioner *provisioner = ends->workspace->provisioner;

	if (request->kind == REQUEST_DESCRIBE)
		return provision_describe(provisioner, request->manifest, error);
	if (request->kind == REQUEST_MOVE)
		return provision_move(provisioner, &request->move, error);
	return ends_waypoint(ends, request->waypoint, error);
}

/* That there is no such environment is an answer too. */
static gboolean look_up_manifest(const Ends *ends, const Journal *journal, Search *search,
				 const Request *request, const char *question, GError **error)
{
	g_autoptr(GError) refusal = NULL;
	g_autoptr(Manifest) manifest = make_manifest(ends, request, &refusal);

	if (!manifest && !g_error_matches(refusal, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE)) {
		g_propagate_error(error, g_steal_pointer(&refusal));
		return FALSE;
	}

	/* A move to several pins is tried again with the first alone. */
	gboolean has_fallback = request->kind == REQUEST_MOVE && request->move.pins->len > 1;
	if (!manifest && request->kind != REQUEST_DESCRIBE && !has_fallback)
		context_report(ends->workspace->context, PROGRESS_EVENT, "Passed over: %s",
			       refusal->message);
	search_answer_manifest(search, request, manifest, manifest ? NULL : refusal->message);
	if (!question)
		return TRUE;

	g_autoptr(json_t) answer =
		manifest ? journal_pack_manifest(manifest)
			 : json_pack("{s:o}", "refusal", json_text(refusal->message));
	return journal_put(journal, question, answer, error);
}

static gboolean replay_manifest(Search *search, const Request *request, const json_t *answer,
				GError **error)
{
	const char *refusal = json_get_text(answer, "refusal");
	g_autoptr(Manifest) manifest = refusal ? NULL : journal_unpack_manifest(answer, error);

	if (!refusal && !manifest)
		return FALSE;
	search_answer_manifest(search, request, manifest, refusal);
	return TRUE;
}

gboolean lookups_answer(const Ends *ends, const Journal *journal, Search *search,
			const Request *request, GError **error)
{
	/* What a release declares never changes, so it is read again and not kept. */
	if (request->kind == REQUEST_DESCRIBE)
		return look_up_manifest(ends, journal, search, request, NULL, error);

	g_autofree char *question = question_of(request);
	g_autoptr(json_t) answer = NULL;
	if (!journal_get(journal, question, &answer, error))
		return FALSE;
	if (request->kind != REQUEST_RELEASES)
		return answer ? replay_manifest(search, request, answer, error)
			      : look_up_manifest(ends, journal, search, request, question, error);

	if (!answer) {
		answer = look_up_releases(ends, request->package, error);
		if (!answer || !journal_put(journal, question, answer, error))
			return FALSE;
	}
	answer_releases(search, request, answer);
	return TRUE;
}

char *lookups_waypoint_label(const Journal *journal, guint index)
{
	g_autofree char *question = waypoint_question(index);
	g_autoptr(json_t) answer = NULL;

	if (!journal_get(journal, question, &answer, NULL) || !answer)
		return NULL;

	g_autoptr(Manifest) waypoint = journal_unpack_manifest(answer, NULL);
	return waypoint ? g_strdup(waypoint->description) : NULL;
}
