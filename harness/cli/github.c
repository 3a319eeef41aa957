#include "cli/github.h"

#include "base/error.h"
#include "report/ci/night_outputs.h"

#include <errno.h>
#include <stdio.h>

static gboolean is_on_github(void)
{
	return g_strcmp0(g_getenv("GITHUB_ACTIONS"), "true") == 0;
}

/* The runner reads both streams, but keeps order only within one. JSON must stay JSON. */
static void send_commands(const Cli *cli, const char *lines)
{
	progress_clear(cli->progress);
	if (cli->json)
		fputs(lines, stderr);
	else
		cli_print(cli, lines);
}

char *github_stop_commands(const Cli *cli)
{
	if (!is_on_github())
		return NULL;

	char *token = g_uuid_string_random();
	g_autofree char *line = g_strdup_printf("::stop-commands::%s\n", token);

	send_commands(cli, line);
	return token;
}

void github_resume_commands(const Cli *cli, const char *token)
{
	g_autofree char *line = token ? g_strdup_printf("::%s::\n", token) : NULL;

	if (line)
		send_commands(cli, line);
}

void github_annotate(const Cli *cli, const Night *night)
{
	g_autofree char *annotations = is_on_github() ? night_to_annotations(night) : NULL;

	if (annotations)
		send_commands(cli, annotations);
}

gboolean github_add_summary(const char *markdown, GError **error)
{
	const char *path = g_getenv("GITHUB_STEP_SUMMARY");

	if (!path || !*path)
		return TRUE;

	/* Other commands of the step write to this file too. */
	FILE *file = fopen(path, "ae");
	gboolean written = file && fputs(markdown, file) != EOF;

	if (file && fclose(file) == 0 && written)
		return TRUE;
	return error_infrastructure(error, "cannot add to %s: %s", path, g_strerror(errno));
}
