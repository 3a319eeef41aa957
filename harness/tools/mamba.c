#include "tools/mamba.h"

#include "base/error.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/process/process.h"
#include "base/secrets.h"

#include <unistd.h>

enum {
	CALL_SECONDS = 60 * 60,
	ANSWER_BYTES = 1 << 30,
	QUOTED_CHARACTERS = 700,
};

#define TEN_YEARS "315360000"
#define ABOUT_PACKAGES "Could not solve for environment specs|link script"

char *mamba_locate(void)
{
	char *program = g_find_program_in_path("micromamba");

	/* The shell hook leaves a function on PATH, and the program in this variable. */
	if (!program && g_getenv("MAMBA_EXE"))
		program = g_find_program_in_path(g_getenv("MAMBA_EXE"));
	return program;
}

char *mamba_root(const Context *context)
{
	return g_build_filename(context->cache_dir, "mamba", NULL);
}

int mamba_wait_turn(const Context *context, GError **error)
{
	g_autofree char *path = g_build_filename(context->cache_dir, MAMBA_LOCK, NULL);

	return lock_wait(context, path, error);
}

/* Shards are fetched on demand, so that any call might miss some unnoticed. */
static const char settings[] = "add_pip_as_python_dependency: false\n"
			       "use_sharded_repodata: false\n";

GStrv mamba_environment(const char *root)
{
	g_autofree char *packages = g_build_filename(root, "pkgs", NULL);
	GStrv envp = g_environ_unsetenv(g_get_environ(), "CONDA_PREFIX");

	envp = g_environ_setenv(envp, "CONDA_PKGS_DIRS", packages, TRUE);
	/* An edit through a symbolic link would change the package cache unseen. */
	envp = g_environ_setenv(envp, "MAMBA_ALWAYS_SOFTLINK", "false", TRUE);
	return g_environ_setenv(envp, "MAMBA_ROOT_PREFIX", root, TRUE);
}

/* Not every setting has a variable. micromamba reads this file before the user's own. */
static GStrv configure(const char *root, const char *path, gboolean refresh, GError **error)
{
	g_autofree char *text =
		g_strconcat(settings, refresh ? NULL : "local_repodata_ttl: " TEN_YEARS "\n", NULL);

	if (!file_write(path, text, -1, error))
		return NULL;
	return mamba_environment(root);
}

/* Newer releases put their errors into the answer, and older ones print them. */
static char *gather_complaints(const ProcessResult *result, const json_t *answer)
{
	const json_t *log = json_object_get(answer, "log_history");
	g_autoptr(GString) text = g_string_new(result->err);

	for (size_t i = 0; i < json_array_size(log); i++) {
		const char *level = json_get_text(json_array_get(log, i), "level");
		const char *message = json_get_text(json_array_get(log, i), "message");

		if (message && g_strcmp0(level, "warning") != 0 && !strstr(text->str, message))
			g_string_append_printf(text, " %s", message);
	}

	g_autoptr(GRegex) layout = g_regex_new("[\\s\\x{2500}-\\x{257f}]+", 0, 0, NULL);
	g_autofree char *line = g_regex_replace_literal(layout, text->str, -1, 0, " ", 0, NULL);
	return secrets_hide(g_strstrip(line));
}

static void explain(const ProcessResult *result, const json_t *answer, GError **error)
{
	g_autofree char *text = gather_complaints(result, answer);
	glong length = MIN(g_utf8_strlen(text, -1), QUOTED_CHARACTERS);
	g_autofree char *quoted = g_utf8_substring(text, 0, length);

	if (result->exit_status == 1 && g_regex_match_simple(ABOUT_PACKAGES, text, 0, 0) &&
	    !g_regex_match_simple(MAMBA_NETWORK_TROUBLE, text, 0, 0))
		error_unavailable(error, "%s", quoted);
	else
		error_infrastructure(
			error, "micromamba %s: %s; check the network, the disk and your .condarc",
			result->timed_out ? "took too long" : "failed",
			*quoted          ? quoted
			: result->signal ? g_strsignal(result->signal)
					 : "it gave no reason");
}

json_t *mamba_read_answer(const ProcessResult *result, GError **error)
{
	g_autoptr(json_t) answer =
		json_loads(strchrnul(result->out, '{'), JSON_DISABLE_EOF_CHECK, NULL);
	if (result->exit_status == 0 && answer)
		return g_steal_pointer(&answer);
	explain(result, answer, error);
	return NULL;
}

static ProcessResult *run_in_turn(const Context *context, const char *const *argv, gboolean refresh,
				  GError **error)
{
	g_autofree char *root = mamba_root(context);
	g_autofree char *settings_path = g_build_filename(root, ".mambarc", NULL);
	g_auto(Descriptor) lock = mamba_wait_turn(context, error);

	if (lock < 0)
		return NULL;

	g_auto(GStrv) envp = configure(root, settings_path, refresh, error);
	const ProcessSpec spec = { .argv = argv,
				   .envp = (const char *const *)envp,
				   .directory = "/",
				   .timeout = CALL_SECONDS,
				   .output_limit = ANSWER_BYTES };
	ProcessResult *result = envp ? process_run(context, &spec, error) : NULL;
	/* Interpreters are fetched with the same root. */
	file_remove_tree(settings_path, NULL);
	return result;
}

json_t *mamba_run(const Context *context, const char *const *arguments, gboolean refresh,
		  GError **error)
{
	g_autofree char *program = mamba_locate();
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	if (!program) {
		error_infrastructure(
			error, "conda environments are built with micromamba, which is not on "
			       "PATH; install it (`conda install conda-forge::micromamba`), "
			       "or name it in MAMBA_EXE");
		return NULL;
	}
	g_strv_builder_add(builder, program);
	g_strv_builder_addv(builder, (const char **)arguments);
	g_strv_builder_add(builder, "--json");

	g_auto(GStrv) argv = g_strv_builder_end(builder);
	g_autoptr(ProcessResult) result =
		run_in_turn(context, (const char *const *)argv, refresh, error);

	return result ? mamba_read_answer(result, error) : NULL;
}
