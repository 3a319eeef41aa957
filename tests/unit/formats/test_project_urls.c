#include "../table.h"
#include "formats/python/project_urls.h"

static const struct row {
	const char *label, *metadata, *found;
} rows[] = {
	{ "source-first",
	  "Home-page: https://github.com/a/site\nProject-URL: Source, https://github.com/a/b.git",
	  "https://github.com/a/b" },
	{ "tracker", "Project-URL: Bugs, http://www.github.com/a/b/issues/",
	  "https://github.com/a/b" },
	{ "sponsor", "Project-URL: Funding, https://github.com/sponsors/a", "" },
	{ "subgroup", "Home-page: https://gitlab.com/a/b/c/-/tree/main",
	  "https://gitlab.com/a/b/c" },
	{ "own-host", "Project-URL: repository, https://git.example.org/b",
	  "https://git.example.org/b" },
	{ "manual", "Home-page: https://example.org/b", "" },
	{ "lookalike", "Home-page: https://github.com.example.org/a/b", "" },
	{ "folder", "Project-URL: Source, file:///etc\nHome-page: /etc", "" },
};

static void test_row(const void *data)
{
	const struct row *row = data;
	g_auto(GStrv) list = project_urls_list_repositories(row->metadata);
	g_autofree char *found = g_strjoinv(" ", list);

	g_assert_cmpstr(found, ==, row->found);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_TABLE("/project-urls", rows, test_row);
	return g_test_run();
}
