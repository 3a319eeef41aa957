#include "tools/interpreter.h"

#include "base/error.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/process/process.h"
#include "base/redact.h"
#include "base/text_find.h"
#include "base/walk.h"
#include "tools/mamba.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
	FETCH_SECONDS = 15 * 60
};

/* micromamba exits 1 for these and for a broken network alike. */
#define NO_SUCH_PYTHON "does not exist|nothing provides|No download found|downloads are not allowed"

typedef struct {
	const Uv *uv;
	const char *version;
	char *folder;      /* the tools' own, where nobody looks for interpreters */
	GString *problems; /* what each tool said */
	gboolean broken;   /* a tool failed, but not for lack of that version */
} Fetch;

static gboolean run_tool(Fetch *fetch, const char *tool, const char *const *argv, char **envp)
{
	const ProcessSpec spec = { .argv = argv,
				   .envp = (const char *const *)envp,
				   .directory = "/",
				   .timeout = FETCH_SECONDS,
				   .merge_output = TRUE };

	context_report(fetch->uv->context, PROGRESS_ACTIVITY, "fetching Python %s with %s",
		       fetch->version, tool);
	if (!file_remove_tree(fetch->folder, NULL))
		return FALSE;

	g_autoptr(ProcessResult) result = process_run(fetch->uv->context, &spec, NULL);
	if (result && result->exit_status == 0) {
		context_report(fetch->uv->context, PROGRESS_EVENT, "fetched Python %s with %s",
			       fetch->version, tool);
		return TRUE;
	}

	g_autofree char *output = redact_urls(result ? result->out : "it does not start");

	fetch->broken |= !g_regex_match_simple(NO_SUCH_PYTHON, output, 0, 0) ||
			 g_regex_match_simple(MAMBA_NETWORK_TROUBLE, output, 0, 0);
	g_string_append_printf(fetch->problems, "%s%s: %s", fetch->problems->len ? "; " : "", tool,
			       text_last_line(output));
	return FALSE;
}

/* These give the prefix that they installed, or NULL. */
static char *fetch_with_micromamba(Fetch *fetch)
{
	g_autofree char *program = mamba_locate();
	g_auto(Descriptor) turn = program ? mamba_wait_turn(fetch->uv->context, NULL) : -1;

	if (turn < 0)
		return NULL;

	g_autofree char *root = mamba_root(fetch->uv->context);
	g_autofree char *wanted = g_strconcat("python=", fetch->version, NULL);
	const char *argv[] = {
		program,         "create",      "--yes",     "--root-prefix", root,
		"--prefix",      fetch->folder, "--channel", "conda-forge",   "--override-channels",
		"--always-copy", wanted,        NULL
	};

	g_auto(GStrv) envp = mamba_environment(root);
	return run_tool(fetch, "micromamba", argv, envp) ? g_strdup(fetch->folder) : NULL;
}

static char *fetch_with_uv(Fetch *fetch)
{
	const char *argv[] = { fetch->uv->program, "python",      "install",      "--no-bin",
			       "--install-dir",    fetch->folder, fetch->version, NULL };

	if (!run_tool(fetch, "uv", argv, fetch->uv->environment))
		return NULL;

	g_auto(GStrv) prefixes = walk_matches(fetch->folder, "cpython-*");
	return g_strdup(prefixes[0]);
}

static gboolean fetch_and_link(Fetch *fetch, const char *link, GError **error)
{
	if (g_file_test(link, G_FILE_TEST_IS_DIR))
		return TRUE;
	g_unlink(link);

	g_autofree char *prefix = fetch_with_micromamba(fetch);
	if (!prefix)
		prefix = fetch_with_uv(fetch);
	if (!context_check(fetch->uv->context, error))
		return FALSE;
	if (prefix && symlink(prefix, link) == 0)
		return TRUE;

	g_set_error(
		error, LASTGOOD_ERROR,
		fetch->broken || prefix ? LASTGOOD_ERROR_INFRASTRUCTURE
					: LASTGOOD_ERROR_UNAVAILABLE,
		"Python %s is not installed and could not be fetched (%s); install it on PATH or "
		"with pyenv, or name another with --python",
		fetch->version, prefix ? g_strerror(errno) : fetch->problems->str);
	return FALSE;
}

gboolean interpreter_fetch(const Uv *uv, const char *folder, const char *version, GError **error)
{
	g_autofree char *link = g_strdup_printf("%s/python-%s", folder, version);
	g_autofree char *own = g_strdup_printf("%s/.prefixes/%s", folder, version);
	g_autofree char *lock_path = g_strconcat(own, ".lock", NULL);
	g_autoptr(GString) problems = g_string_new(NULL);
	Fetch fetch = { .uv = uv, .version = version, .folder = own, .problems = problems };
	g_auto(Descriptor) lock = lock_wait(uv->context, lock_path, error);

	return lock >= 0 && fetch_and_link(&fetch, link, error);
}
