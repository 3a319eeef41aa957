#include "formats/python/project_urls.h"

#include "base/text_order.h"

enum {
	MOST_REPOSITORIES = 3
};

#define PART "[\\w.-]+"
#define SOURCE_LABEL "Project-URL: *[^,\n]*(source|repo|code|git)[^,\n]*,"
#define OTHER_LABEL "(Project-URL:[^,\n]*,|Home-page:|Download-URL:)"

/* What each host calls its pages. GitLab's subjects do not tell a merge request. */
static const struct forge {
	const char *host, *repository, *commit, *pull_request, *comparison;
} forges[] = {
	{ "github.com", "(?!sponsors/|orgs/)" PART "/" PART, "commit", "pull", "compare" },
	{ "gitlab.com", PART "(/(?!-/|issues|tree/|blob/)" PART ")+", "-/commit", NULL,
	  "-/compare" },
	{ "codeberg.org", PART "/" PART, "commit", "pulls", "compare" },
	{ "bitbucket.org", PART "/" PART, "commits", NULL, NULL },
};

/* The text of the group "it" in each match. */
static GPtrArray *find_all(const char *pattern, const char *text)
{
	g_autoptr(GRegex) regex =
		g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE, 0, NULL);
	GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GMatchInfo) match = NULL;

	for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		g_ptr_array_add(found, g_match_info_fetch_named(match, "it"));
	return found;
}

char *project_urls_find_home(const char *url)
{
	for (size_t i = 0; i < G_N_ELEMENTS(forges); i++) {
		g_autofree char *pattern =
			g_strdup_printf("^([\\w+]+://)?([^/@]*@)?(www\\.)?\\Q%s\\E[:/](?<it>%s)",
					forges[i].host, forges[i].repository);
		g_autoptr(GPtrArray) found = find_all(pattern, url);

		if (found->len == 0)
			continue;

		char *path = found->pdata[0];
		if (g_str_has_suffix(path, ".git"))
			path[strlen(path) - strlen(".git")] = '\0';
		return g_strdup_printf("https://%s/%s", forges[i].host, path);
	}
	return NULL;
}

static void add_repositories(GPtrArray *addresses, const char *metadata, const char *label,
			     gboolean on_any_host)
{
	g_autofree char *pattern = g_strdup_printf("^%s *(?<it>https?://[!-~]+)", label);
	g_autoptr(GPtrArray) urls = find_all(pattern, metadata);

	for (guint i = 0; i < urls->len && addresses->len < MOST_REPOSITORIES; i++) {
		g_autofree char *home = project_urls_find_home(urls->pdata[i]);

		if (home || on_any_host || g_str_has_suffix(urls->pdata[i], ".git"))
			texts_add_once(addresses, home ? home : urls->pdata[i]);
	}
}

GStrv project_urls_list_repositories(const char *metadata)
{
	GPtrArray *addresses = g_ptr_array_new();

	add_repositories(addresses, metadata, SOURCE_LABEL, TRUE);
	if (addresses->len == 0)
		add_repositories(addresses, metadata, OTHER_LABEL, FALSE);
	g_ptr_array_add(addresses, NULL);
	return (GStrv)g_ptr_array_free(addresses, FALSE);
}

static const struct forge *forge_of(const char *home)
{
	const struct forge *forge = forges;

	while (!g_str_has_prefix(home + strlen("https://"), forge->host))
		forge++;
	return forge;
}

char *project_urls_link_commit(const char *home, const char *commit)
{
	return g_strjoin("/", home, forge_of(home)->commit, commit, NULL);
}

char *project_urls_link_pull_request(const char *home, const char *subject)
{
	const char *page = forge_of(home)->pull_request;
	g_autoptr(GPtrArray) numbers =
		find_all("(^Merge pull request #|\\(#(?=\\d+\\)$))(?<it>\\d+)", subject);

	return page && numbers->len > 0 ? g_strjoin("/", home, page, numbers->pdata[0], NULL)
					: NULL;
}

char *project_urls_link_comparison(const char *home, const char *from, const char *to)
{
	const char *page = forge_of(home)->comparison;
	g_autofree char *first = g_uri_escape_string(from, "/", FALSE);
	g_autofree char *second = g_uri_escape_string(to, "/", FALSE);

	return page ? g_strdup_printf("%s/%s/%s...%s", home, page, first, second) : NULL;
}
