#include "workflow/workspace.h"

#include "run/job_inputs.h"

#define STORE_FOLDER ".lastgood"

static Executor *make_executor(const Workspace *workspace)
{
	const BuildOptions *options = workspace->options;
	const ExecutorKind *kind = options->executor ? options->executor : executor_kind_find(NULL);
	const ExecutorSetup setup = {
		.context = workspace->context,
		.provisioner = workspace->provisioner,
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
	workspace->provisioner = provisioner_new(context, options->index_url);
	workspace->executor = make_executor(workspace);
	return workspace;
}

void workspace_free(Workspace *workspace)
{
	if (!workspace)
		return;
	/* Running jobs still use the provisioner. */
	g_clear_pointer(&workspace->executor, executor_free);
	g_clear_pointer(&workspace->provisioner, provisioner_free);
	g_clear_pointer(&workspace->store, store_close);
	g_free(workspace);
}

Job *workspace_make_job(const Workspace *workspace, const Case *subject, const Target *target,
			Script script, const Manifest *manifest)
{
	Job *job = job_from_case(subject, target, script);

	job->manifest = manifest_ref(manifest);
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
