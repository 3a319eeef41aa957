#include "model/job.h"

#include "model/checksum.h"

/* A clock does not stop a run at the very second of its limit. */
#define TIMEOUT_TOLERANCE 1.0

static int compare_paths(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
	return strcmp(a, b);
}

GTree *job_files_new(void)
{
	return g_tree_new_full(compare_paths, NULL, g_free, g_free);
}

GTree *job_laid_new(void)
{
	return g_tree_new_full(compare_paths, NULL, g_free, (GDestroyNotify)g_bytes_unref);
}

gboolean job_can_lay(const char *path)
{
	g_autofree char *closed = g_strconcat("/", path, "/", NULL);

	return !strstr(closed, "//") && !strstr(closed, "/./") && !strstr(closed, "/../");
}

Job *job_new(const char *name)
{
	Job *job = g_new0(Job, 1);

	job->name = g_strdup(name);
	job->timeout = JOB_DEFAULT_TIMEOUT;
	job->files = job_files_new();
	job->target_files = job_files_new();
	return job;
}

void job_free(Job *job)
{
	if (!job)
		return;
	g_free(job->name);
	manifest_unref(job->manifest);
	g_free(job->script);
	g_strfreev(job->command);
	g_free(job->pattern);
	g_free(job->sources);
	g_strfreev(job->rebuilt);
	g_strfreev(job->tests);
	g_strfreev(job->compared);
	g_free(job->junit_file);
	g_clear_pointer(&job->laid, g_tree_unref);
	g_free(job->target);
	g_free(job->target_hash);
	g_tree_unref(job->files);
	g_tree_unref(job->target_files);
	g_free(job->place.folder);
	g_free(job->place.target_folder);
	g_free(job->place.directory);
	g_free(job->place.live_python);
	g_free(job->place.project);
	g_strfreev(job->place.shared);
	g_free(job->place.label);
	g_free(job);
}

/* NULL adds nothing, so a new field leaves the hashes of older jobs as they were. */
static void hash_field(GChecksum *checksum, const char *name, const char *text)
{
	if (!text)
		return;
	checksum_add_text(checksum, name);
	checksum_add_text(checksum, text);
}

static void hash_files(GChecksum *checksum, const char *name, GTree *files)
{
	for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file)) {
		hash_field(checksum, name, g_tree_node_key(file));
		hash_field(checksum, "content", g_tree_node_value(file));
	}
}

static gboolean hash_laid(void *path, void *bytes, void *checksum)
{
	g_autofree char *content =
		bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;

	hash_field(checksum, "laid", path);
	hash_field(checksum, "content", content);
	return FALSE;
}

char *job_hash(const Job *job)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	g_autofree char *environment = job->manifest ? manifest_hash(job->manifest) : NULL;
	g_autofree char *devices = job->devices > 0 ? g_strdup_printf("%d", job->devices) : NULL;

	hash_field(checksum, "environment", environment);
	hash_field(checksum, "sources", job->sources);
	if (job->laid)
		g_tree_foreach(job->laid, hash_laid, checksum);
	hash_field(checksum, "script", job->script);
	for (char **word = job->command; word && *word; word++)
		hash_field(checksum, "word", *word);
	hash_field(checksum, "pattern", job->pattern);
	hash_field(checksum, "judges builds", job->judges_builds ? "" : NULL);
	hash_field(checksum, "by test", job->by_test ? "" : NULL);
	for (char **id = job->tests; id && *id; id++)
		hash_field(checksum, "test", *id);
	for (char **name = job->compared; name && *name; name++)
		hash_field(checksum, "compared", *name);
	hash_field(checksum, "junit file", job->junit_file);
	hash_field(checksum, "target", job->target);
	hash_field(checksum, "target hash", job->target_hash);
	hash_field(checksum, "devices", devices);
	hash_field(checksum, "isolation", job->without_isolation ? "declined" : NULL);
	for (char **path = job->place.shared; path && *path; path++)
		hash_field(checksum, "shared", *path);
	hash_files(checksum, "file", job->files);
	hash_files(checksum, "target file", job->target_files);
	return g_strdup(g_checksum_get_string(checksum));
}

gboolean job_timeout_allows(const Job *job, const Outcome *outcome)
{
	if (outcome_timed_out(outcome))
		return outcome->seconds + TIMEOUT_TOLERANCE >= job->timeout;
	return outcome->seconds <= job->timeout + TIMEOUT_TOLERANCE;
}

char *job_script_path(const Job *job)
{
	return job->script ? g_build_filename(job->place.folder, job->script, NULL) : NULL;
}
