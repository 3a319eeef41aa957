#include "workflow/workspace.h"

#include "run/job_inputs.h"
#include "workflow/secret_variables.h"

#define STORE_FOLDER ".lastgood"

static Executor *make_executor(const Workspace *workspace)
{
	const BuildOptions *options = workspace->options;
	const ExecutorKind *kind = options->executor ? options->executor : executor_kind_find(NULL);
	const ExecutorSetup setup = {
		.context = workspace->context,
		.pool = workspace->pool,
		.width = (guint)MAX(options->jobs, 1),
		.folder = STORE_FOLDER,
		.index_url = options->index_url,
		.sbatch_options = (const char *const *)options->sbatch_options,
	};

	return kind->create(&setup);
}

Workspace *workspace_new(const Context *context, const BuildOptions *options)
{
	Workspace *workspace = g_new0(Workspace, 1);

	workspace->context = context;
	workspace->options = options;
	workspace->secrets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	workspace->tools = tools_new(context, options->index_url);
	workspace->pool = pool_open(workspace->tools);
	workspace->resolver = resolver_new(workspace->tools, pool_installer(workspace->pool));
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
	pool_close(workspace->pool);
	tools_free(workspace->tools);
	g_clear_pointer(&workspace->store, store_close);
	g_hash_table_unref(workspace->secrets);
	g_free(workspace);
}

Job *workspace_make_job(const Workspace *workspace, const Case *subject, const Target *target,
			Script script, const Manifest *manifest)
{
	Job *job = job_from_case(subject, target, script);

	job->manifest = secret_variables_reveal(workspace, manifest);
	job->without_isolation = workspace->options->without_isolation && target->isolated;
	if (workspace->options->timeout > 0)
		job->timeout = workspace->options->timeout;
	return job;
}

Store *workspace_store(Workspace *workspace, GError **error)
{
	if (!workspace->store)
		workspace->store = store_open(STORE_FOLDER, error);
	return workspace->store;
}
