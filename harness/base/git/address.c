/* libgit2 can do this itself, but leaks in doing so, and does not read git's variables. */
#include "base/git/address.h"

#include "base/git/library.h"

#define KEY_START "url."
#define KEY_END ".insteadof"

typedef struct {
	const char *url;
	gsize matched; /* by the longest setting so far */
	char *rewritten;
} Rewriting;

static void consider(Rewriting *rewriting, const char *key, const char *start)
{
	g_autofree char *lower = key ? g_ascii_strdown(key, -1) : NULL;

	if (!key || !start || !g_str_has_prefix(lower, KEY_START) ||
	    !g_str_has_suffix(lower + strlen(KEY_START), KEY_END) ||
	    !g_str_has_prefix(rewriting->url, start) || strlen(start) <= rewriting->matched)
		return;

	int length = (int)(strlen(key) - strlen(KEY_START KEY_END));

	g_free(rewriting->rewritten);
	rewriting->matched = strlen(start);
	rewriting->rewritten = g_strdup_printf("%.*s%s", length, key + strlen(KEY_START),
					       rewriting->url + rewriting->matched);
}

static int consider_entry(const git_config_entry *entry, void *rewriting)
{
	consider(rewriting, entry->name, entry->value);
	return 0;
}

static void consider_variables(Rewriting *rewriting)
{
	const char *count = g_getenv("GIT_CONFIG_COUNT");

	for (guint64 i = 0; count && i < g_ascii_strtoull(count, NULL, 10); i++) {
		g_autofree char *key = g_strdup_printf("GIT_CONFIG_KEY_%" G_GUINT64_FORMAT, i);
		g_autofree char *value = g_strdup_printf("GIT_CONFIG_VALUE_%" G_GUINT64_FORMAT, i);

		if (!g_getenv(key))
			break;
		consider(rewriting, g_getenv(key), g_getenv(value));
	}
}

char *git_rewrite_address(const char *url)
{
	const char *global = g_getenv("GIT_CONFIG_GLOBAL");
	Rewriting rewriting = { .url = url };
	git_config *config = NULL;

	if (git_config_open_default(&config) == 0) {
		if (global)
			git_config_add_file_ondisk(config, global, GIT_CONFIG_LEVEL_GLOBAL, NULL,
						   TRUE);
		git_config_foreach(config, consider_entry, &rewriting);
	}
	git_config_free(config);
	consider_variables(&rewriting);
	return rewriting.rewritten ? rewriting.rewritten : g_strdup(url);
}
