#include "workflow/remote/questions.h"

#include "base/file.h"
#include "capture/capture.h"
#include "formats/records/prepared_json.h"
#include "run/job.h"

#include <unistd.h>

char *ask_host_hash(const Workspace *workspace, GError **error)
{
	const BuildOptions *options = workspace->options;

	if (!options->remote) {
		g_autoptr(Host) host = job_measure_host();

		return g_strdup(host->hash);
	}

	g_autoptr(json_t) hash =
		remote_ask(options->remote, json_pack("{s:s}", "type", QUESTION_HOST), NULL,
			   &options->index, error);

	return g_strdup(json_string_value(hash));
}

json_t *answer_snapshot(const Inquiry *inquiry, GError **error)
{
	const char *typed = json_get_text(inquiry->request, "path");
	g_autofree char *path = typed ? path_expand_home(typed) : NULL;
	g_autofree char *python = capture_find_python(path, error);
	g_autoptr(Manifest) manifest =
		python ? capture_python(inquiry->context, python, error) : NULL;

	if (!manifest)
		return NULL;
	capture_variables(manifest, (const char *const *)environ);
	capture_host(manifest, "/", (const char *const *)environ);
	return prepared_to_json(manifest);
}

Manifest *ask_snapshot(const Workspace *workspace, const char *path, GError **error)
{
	json_t *question = json_pack("{s:s, s:o}", "type", "snapshot", "path", json_text(path));
	g_autoptr(json_t) answer =
		remote_ask(workspace->options->remote, question, NULL, &(IndexOptions){ 0 }, error);

	return answer ? prepared_from_json(answer, "the other machine's snapshot", error) : NULL;
}
