/* Runs `uv build`, and reads from its log which tools it gave the build. */
#include "tools/uv.h"

#include "base/excerpt.h"
#include "base/secrets.h"
#include "base/text_find.h"
#include "model/version.h"

enum {
	LOG_BYTES = 128 * 1024
};

/* The part of uv that sets a build up. It names the tools only in its debug log. */
#define LOGGED_PART "uv_dispatch=debug"
#define LOG_PREFIX "DEBUG "
#define TOOLS_LINE "^" LOG_PREFIX "Installing build requirements?: (.*)"
#define NOT_SET_UP "Failed to (resolve|install) requirements from"

void uv_build_clear(UvBuild *build)
{
	g_clear_pointer(&build->log, g_free);
	g_clear_pointer(&build->tools, manifest_unref);
}

static void add_tools(Manifest *tools, const char *line)
{
	g_autofree char *list = text_first_group(TOOLS_LINE, line);
	g_auto(GStrv) pins = g_strsplit(list ? list : "", ", ", -1);

	for (char **pin = pins; *pin; pin++) {
		g_auto(GStrv) parts = g_strsplit(*pin, "==", 2);

		if (parts[0] && parts[1] && name_is_valid(parts[0]) && version_is_valid(parts[1]))
			manifest_put(tools, package_new(KIND_BUILD, parts[0], parts[1]));
	}
}

/* Gives the output without the debug log, and without uv's warnings about our own files. */
static char *read_output(const char *output, Manifest *tools)
{
	g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
	GString *rest = g_string_new(NULL);

	for (char **line = lines; *line; line++) {
		if (g_str_has_prefix(*line, LOG_PREFIX))
			add_tools(tools, *line);
		else if (**line && (rest->len > 0 || !g_str_has_prefix(*line, "warning: ")))
			g_string_append_printf(rest, "%s\n", *line);
	}
	return g_string_free(rest, FALSE);
}

gboolean uv_build(const Uv *uv, const char *const *arguments, UvBuild *build, GError **error)
{
	g_auto(GStrv) environment =
		g_environ_setenv(g_strdupv(uv->environment), "RUST_LOG", LOGGED_PART, TRUE);
	const ProcessSpec spec = { .envp = (const char *const *)environment,
				   .directory = "/",
				   .merge_output = TRUE };
	g_autoptr(ProcessResult) result = uv_run_process(uv, arguments, spec, error);

	if (!result || !context_check(uv->context, error))
		return FALSE;

	*build = (UvBuild){ .tools = manifest_new(), .seconds = result->seconds };

	g_autofree char *output = read_output(result->out, build->tools);
	g_autofree char *public = secrets_hide(output);
	g_autoptr(Excerpt) excerpt = excerpt_new(LOG_BYTES);

	excerpt_append(excerpt, public, strlen(public));
	build->log = excerpt_text(excerpt);
	build->broke = result->exit_status > 0 &&
		       !g_regex_match_simple(NOT_SET_UP, output, G_REGEX_RAW, 0);
	if (result->exit_status != 0)
		uv_explain(output, result->timed_out, error);
	return result->exit_status == 0;
}

char *uv_build_variables(void)
{
	static const char *const names[] = {
		"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CMAKE_ARGS", "RUSTFLAGS",
	};
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		if (g_getenv(names[i]))
			g_string_append_printf(text, "%s=%s\n", names[i], g_getenv(names[i]));
	}
	return g_string_free(text, FALSE);
}
