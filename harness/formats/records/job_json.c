#include "formats/records/job_json.h"

#include "base/error.h"
#include "base/json.h"
#include "formats/records/manifest_json.h"
#include "model/case.h"

json_t *job_files_to_json(GTree *files)
{
	json_t *json = json_object();

	for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file))
		json_object_set_new(json, g_tree_node_key(file),
				    json_text(g_tree_node_value(file)));
	return json;
}

static gboolean put_laid(void *path, void *bytes, void *json)
{
	g_autofree char *encoded =
		bytes ? g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
		      : NULL;

	json_object_set_new(json, path, json_text(encoded));
	return FALSE;
}

static json_t *laid_to_json(GTree *laid)
{
	json_t *json = json_object();

	g_tree_foreach(laid, put_laid, json);
	return json;
}

static json_t *place_to_json(const JobPlace *place)
{
	json_t *json = json_object();

	json_set_if_known(json, "folder", place->folder);
	json_set_if_known(json, "target_folder", place->target_folder);
	json_set_if_known(json, "directory", place->directory);
	json_set_if_known(json, "live_python", place->live_python);
	json_set_if_known(json, "project", place->project);
	json_set_if_known(json, "label", place->label);
	json_object_set_new(json, "shared", json_from_strv((const char *const *)place->shared));
	json_object_set_new(json, "since", json_integer(place->since));
	return json;
}

json_t *job_to_json(const Job *job, GError **error)
{
	for (char **word = job->command; word && *word; word++) {
		if (!g_utf8_validate(*word, -1, NULL)) {
			error_refuse(error, "the command: only UTF-8 can be sent to a node");
			return NULL;
		}
	}

	g_autofree char *manifest = job->manifest ? manifest_to_text(job->manifest) : NULL;
	json_t *json = json_object();

	json_object_set_new(json, "name", json_text(job->name));
	json_object_set_new(json, "script", json_text(job->script));
	json_object_set_new(json, "command", json_from_strv((const char *const *)job->command));
	json_object_set_new(json, "pattern", json_text(job->pattern));
	json_object_set_new(json, "lists_opened", json_boolean(job->lists_opened));
	json_object_set_new(json, "traces", json_boolean(job->traces));
	json_object_set_new(json, "confined", json_boolean(job->confined));
	if (job->laid)
		json_object_set_new(json, "laid", laid_to_json(job->laid));
	json_object_set_new(json, "judges_builds", json_boolean(job->judges_builds));
	json_set_texts_if_known(json, "rebuilt", job->rebuilt);
	json_object_set_new(json, "by_test", json_boolean(job->by_test));
	json_set_texts_if_known(json, "tests", job->tests);
	json_set_texts_if_known(json, "compared", job->compared);
	json_set_if_known(json, "junit_file", job->junit_file);
	json_object_set_new(json, "timeout", json_real(job->timeout));
	json_object_set_new(json, "target", json_text(job->target));
	json_object_set_new(json, "target_hash", json_text(job->target_hash));
	json_object_set_new(json, "devices", json_integer(job->devices));
	json_object_set_new(json, "without_isolation", json_boolean(job->without_isolation));
	json_object_set_new(json, "files", job_files_to_json(job->files));
	json_object_set_new(json, "target_files", job_files_to_json(job->target_files));
	json_object_set_new(json, "place", place_to_json(&job->place));
	json_object_set_new(json, "manifest",
			    manifest ? json_loads(manifest, 0, NULL) : json_null());
	return json;
}

gboolean job_files_from_json(GTree *files, json_t *json, GError **error)
{
	const char *path;
	json_t *hash;

	json_object_foreach (json, path, hash) {
		if (!json_is_string(hash))
			return error_refuse(error, "each file must have a hash");
		g_tree_insert(files, g_strdup(path), g_strdup(json_string_value(hash)));
	}
	return TRUE;
}

static void read_texts(Job *job, const json_t *json)
{
	const json_t *command = json_object_get(json, "command");
	const json_t *place = json_object_get(json, "place");

	if (json_is_string(json_array_get(command, 0)))
		job->command = json_to_strv(command);
	if (json_object_get(json, "tests"))
		job->tests = json_to_strv(json_object_get(json, "tests"));
	if (json_object_get(json, "compared"))
		job->compared = json_to_strv(json_object_get(json, "compared"));
	if (json_object_get(json, "rebuilt"))
		job->rebuilt = json_to_strv(json_object_get(json, "rebuilt"));
	job->judges_builds = json_is_true(json_object_get(json, "judges_builds"));
	job->junit_file = g_strdup(json_get_text(json, "junit_file"));
	job->lists_opened = json_is_true(json_object_get(json, "lists_opened"));
	job->traces = json_is_true(json_object_get(json, "traces"));
	job->confined = json_is_true(json_object_get(json, "confined"));
	job->by_test = json_is_true(json_object_get(json, "by_test"));
	job->script = g_strdup(json_get_text(json, "script"));
	job->pattern = g_strdup(json_get_text(json, "pattern"));
	job->target = g_strdup(json_get_text(json, "target"));
	job->target_hash = g_strdup(json_get_text(json, "target_hash"));
	job->place.folder = g_strdup(json_get_text(place, "folder"));
	job->place.target_folder = g_strdup(json_get_text(place, "target_folder"));
	job->place.directory = g_strdup(json_get_text(place, "directory"));
	job->place.live_python = g_strdup(json_get_text(place, "live_python"));
	job->place.project = g_strdup(json_get_text(place, "project"));
	job->place.label = g_strdup(json_get_text(place, "label"));
	job->place.shared = json_to_strv(json_object_get(place, "shared"));
	job->place.since = json_integer_value(json_object_get(place, "since"));
}

static gboolean read_laid(Job *job, json_t *json, GError **error)
{
	const char *path;
	json_t *encoded;

	job->laid = json ? job_laid_new() : NULL;
	json_object_foreach (json, path, encoded) {
		const char *text = json_string_value(encoded);
		gsize size = 0;
		guchar *bytes;

		if (!job_can_lay(path))
			return error_refuse(error,
					    "each file of 'laid' must lie below site-packages");
		bytes = text ? g_base64_decode(text, &size) : NULL;
		g_tree_insert(job->laid, g_strdup(path),
			      text ? g_bytes_new_take(bytes, size) : NULL);
	}
	return TRUE;
}

static gboolean check_job(const Job *job, GError **error)
{
	if (!job->name || !job->target || !job->target_hash || !job->place.folder)
		return error_refuse(
			error, "it needs a 'name', 'target', 'target_hash' and 'place.folder'");
	if (!job->script && !job->command)
		return error_refuse(error, "it has neither a script nor a command");
	if (job->script && job->command)
		return error_refuse(error, "it has both a script and a command");
	if (job->place.project && !g_path_is_absolute(job->place.project))
		return error_refuse(error, "its 'place.project' must be an absolute path");
	if (job->place.label && !g_regex_match_simple("^\\w[\\w.-]*\\z", job->place.label, 0, 0))
		return error_refuse(error, "its 'place.label' must be a plain name");
	if (job->timeout <= 0)
		return error_refuse(error, "its 'timeout' must be a number of seconds");
	if (g_tree_nnodes(job->target_files) > 0 && !job->place.target_folder)
		return error_refuse(error, "its 'target_files' need a 'place.target_folder'");
	return !job->pattern || pattern_check(job->pattern, error);
}

static gboolean read_manifest(Job *job, const json_t *json, GError **error)
{
	if (!json_is_object(json))
		return job->place.live_python || error_refuse(error, "it has no 'manifest'");

	g_autofree char *text = json_to_text(json, 0);

	job->manifest = manifest_from_text(text, "its 'manifest'", error);
	return job->manifest != NULL;
}

Job *job_from_json(json_t *json, GError **error)
{
	g_autoptr(Job) job = job_new(json_get_text(json, "name"));

	read_texts(job, json);
	job->timeout = json_number_value(json_object_get(json, "timeout"));
	job->devices = (int)json_integer_value(json_object_get(json, "devices"));
	job->without_isolation = json_is_true(json_object_get(json, "without_isolation"));
	if (!job_files_from_json(job->files, json_object_get(json, "files"), error) ||
	    !job_files_from_json(job->target_files, json_object_get(json, "target_files"), error) ||
	    !read_laid(job, json_object_get(json, "laid"), error) || !check_job(job, error) ||
	    !read_manifest(job, json_object_get(json, "manifest"), error))
		return NULL;
	return g_steal_pointer(&job);
}
