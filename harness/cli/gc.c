#include "base/json.h"
#include "cli/cli.h"
#include "pool/cache.h"
#include "workflow/nightly/keep.h"

static gboolean parse(Cli *cli, char **argv, guint64 *limit, GError **error)
{
	g_autofree char *size = NULL;
	const GOptionEntry entries[] = {
		{ "limit", 0, 0, G_OPTION_ARG_STRING, (void *)&size,
		  "Size to shrink to (default: $LASTGOOD_CACHE_LIMIT, or 30G)", "SIZE" },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.summary =
			"Shrink the cache to its limit, removing the least recently used files\n"
			"first. Files that a running command or a restored venv needs are kept.\n"
			"Results are never removed.",
		.examples = "lastgood gc\n"
			    "lastgood gc --limit 5G\n"
			    "lastgood gc --limit 0",
		.entries = entries,
		.groups = CLI_FORMAT,
	};

	if (!cli_parse(cli, &usage, argv, error))
		return FALSE;
	return size ? cache_parse_limit(size, "--limit", limit, error) : cache_limit(limit, error);
}

static json_t *to_json(const char *cache, guint64 limit, const Sweep *sweep)
{
	return json_pack("{s:i, s:o, s:o, s:I, s:I, s:i, s:i, s:I}", "schema", 1, "cache",
			 json_text(cache), "limit_bytes",
			 limit == CACHE_UNLIMITED ? json_null() : json_integer((json_int_t)limit),
			 "size_bytes", (json_int_t)sweep->after, "freed_bytes",
			 (json_int_t)(sweep->before - sweep->after), "removed", (int)sweep->removed,
			 "in_use", (int)sweep->in_use, "kept_bytes",
			 (json_int_t)nightly_measure_kept());
}

static void mention_kept(GString *text)
{
	guint64 bytes = nightly_measure_kept();
	g_autofree char *size = g_format_size(bytes);

	if (bytes > 0)
		g_string_append_printf(
			text,
			KEPT_FOLDER
			" holds %s of nightly builds, which stay while a case needs them.\n",
			size);
}

static char *to_text(const char *cache, guint64 limit, const Sweep *sweep)
{
	g_autofree char *freed = g_format_size(sweep->before - sweep->after);
	g_autofree char *size = g_format_size(sweep->after);
	g_autofree char *allowed =
		limit == CACHE_UNLIMITED ? g_strdup("none") : g_format_size(limit);
	GString *text = g_string_new(NULL);

	g_string_append_printf(text, "Freed %s. %s holds %s (limit: %s).\n",
			       sweep->removed ? freed : "nothing", cache, size, allowed);
	if (sweep->in_use > 0)
		g_string_append(text, "Files that are in use were kept.\n");
	if (sweep->lent > 0)
		g_string_append(
			text, "A Python interpreter was kept, because a restored venv uses it.\n");
	mention_kept(text);
	return g_string_free(text, FALSE);
}

int command_gc(Cli *cli, char **argv)
{
	const char *cache = cli->context->cache_dir;
	g_autoptr(GError) error = NULL;
	guint64 limit;
	Sweep sweep;

	if (!parse(cli, argv, &limit, &error))
		return cli_fail(cli, error);
	if (cli->operands[0] || cli->command)
		return cli_fail_usage(cli, argv[0], "gc takes no arguments, only options");
	if (!cache_sweep(cli->context, limit, &sweep, &error))
		return cli_fail(cli, error);
	if (cli->json) {
		cli_print_json(cli, to_json(cache, limit, &sweep));
	} else {
		g_autofree char *text = to_text(cache, limit, &sweep);

		cli_print(cli, text);
	}
	return EXIT_OK;
}
