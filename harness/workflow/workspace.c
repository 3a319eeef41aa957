#include "workflow/workspace.h"

#include "base/file.h"
#include "run/files/clean_start.h"
#include "run/files/paths.h"
#include "run/files/sources.h"
#include "run/job_inputs.h"
#include "workflow/remote/questions.h"
#include "workflow/secret_variables.h"

static Executor *make_executor(const Workspace *workspace)
{
	const BuildOptions *options = workspace->options;
	const ExecutorKind *kind = options->executor ? options->executor : executor_kind_find(NULL);
	const ExecutorSetup setup = {
		.context = workspace->context,
		.pool = workspace->pool,
		.width = (guint)MAX(options->jobs, 1),
		.folder = STORE_FOLDER,
		.index = &options->index,
		.sbatch_options = (const char *const *)options->sbatch_options,
		.remote = options->remote,
	};

	return options->remote ? remote_executor_new(&setup) : kind->create(&setup);
}

Workspace *workspace_new(const Context *context, const BuildOptions *options)
{
	Workspace *workspace = g_new0(Workspace, 1);

	workspace->context = context;
	workspace->options = options;
	workspace->secrets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	workspace->started = g_get_real_time() * 1000;
	workspace->first_jobs =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)job_free);
	workspace->tools = tools_new(context, &options->index);
	workspace->pool = pool_open(workspace->tools);
	workspace->installer = options->remote
				       ? remote_installer_new(options->remote, &options->index)
				       : pool_installer(workspace->pool);
	workspace->resolver = resolver_new(workspace->tools, workspace->installer);
	workspace->executor = make_executor(workspace);
	return workspace;
}

void workspace_free(Workspace *workspace)
{
	if (!workspace)
		return;
	/* Running jobs still use the pool. */
	g_clear_pointer(&workspace->executor, executor_free);
	resolver_free(workspace->resolver);
	if (workspace->installer != pool_installer(workspace->pool))
		remote_installer_free(workspace->installer);
	pool_close(workspace->pool);
	tools_free(workspace->tools);
	g_clear_pointer(&workspace->store, store_close);
	g_hash_table_unref(workspace->secrets);
	g_hash_table_unref(workspace->first_jobs);
	g_free(workspace);
}

/* A shell leaves the "~" of --share=~/.cache as it is. */
static GStrv resolve_shared(char **typed)
{
	g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

	for (; typed && *typed; typed++) {
		g_autofree char *given = path_expand_home(*typed);
		g_autofree char *absolute = g_canonicalize_filename(given, NULL);
		g_autofree char *real = path_resolve_links(absolute);

		g_strv_builder_add(paths, real);
	}
	return g_strv_builder_end(paths);
}

static Job *outline_job(const Workspace *workspace, const Case *subject, const Target *target,
			Script script)
{
	Job *job = job_outline(subject, target, script);

	job->place.project = realpath(".", NULL);
	job->place.shared = resolve_shared(workspace->options->shared);
	job->place.since = workspace->started;
	return job;
}

static const Job *find_first_job(const Workspace *workspace, const Case *subject,
				 const Target *target, Script script)
{
	const char *path = subject->scripts[script];
	g_autofree char *key =
		g_strjoin("\n", subject->hash, subject->target, path ? path : "", NULL);
	Job *job = g_hash_table_lookup(workspace->first_jobs, key);

	if (job)
		return job;
	job = outline_job(workspace, subject, target, script);
	if (g_hash_table_size(workspace->first_jobs) == 0)
		clean_start_announce(workspace->context, job);
	if (!job_list_files(job, subject))
		context_report(workspace->context, PROGRESS_WARNING,
			       "there are over %d files in the folders of %s, so lastgood will not "
			       "notice an edit to the most deeply nested ones",
			       SOURCES_MOST_ENTRIES, subject->name);
	g_hash_table_insert(workspace->first_jobs, g_steal_pointer(&key), job);
	return job;
}

static char *label_job(const Job *job, Script script)
{
	g_autofree char *hash = job_hash(job);
	char *label = g_strdup_printf("case-%.60s-%s-%.8s", job->name, script_name(script), hash);

	return g_strcanon(label, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-", '_');
}

Job *workspace_make_job(const Workspace *workspace, const Case *subject, const Target *target,
			Script script, const Manifest *manifest)
{
	const Job *first = find_first_job(workspace, subject, target, script);
	Job *job = outline_job(workspace, subject, target, script);

	g_tree_unref(job->files);
	g_tree_unref(job->target_files);
	job->files = g_tree_ref(first->files);
	job->target_files = g_tree_ref(first->target_files);
	job->manifest = manifest ? secret_variables_reveal(workspace, manifest) : NULL;
	job->without_isolation = workspace->options->without_isolation && target->isolated;
	if (workspace->options->timeout > 0)
		job->timeout = workspace->options->timeout;
	job->place.label = label_job(job, script);
	return job;
}

Manifest *workspace_prepare(const Workspace *workspace, const Manifest *manifest,
			    const char *const *needed, GError **error)
{
	g_autoptr(GPtrArray) alone = g_ptr_array_new();

	g_ptr_array_add(alone, (void *)manifest);

	g_autoptr(GPtrArray) prepared = resolver_prepare(workspace->resolver, alone, needed, error);
	return prepared ? manifest_ref(prepared->pdata[0]) : NULL;
}

Store *workspace_store(Workspace *workspace, GError **error)
{
	if (!workspace->store)
		workspace->store = store_open(STORE_FOLDER, error);
	return workspace->store;
}
