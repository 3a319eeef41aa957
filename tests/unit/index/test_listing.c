#include "../table.h"
#include "index/listing.h"

static const Platform platform = { .machine = "x86_64", .glibc_minor = 28 };

static const struct file_case {
	const char *label, *filename;
	const char *version; /* NULL: not a distribution of my-pkg */
	gboolean fits;       /* Python 3.10 */
} file_cases[] = {
	{ "pure", "my_pkg-1.0-py2.py3-none-any.whl", "1.0", TRUE },
	{ "python-2", "my_pkg-1.0-py2-none-any.whl", "1.0", FALSE },
	{ "spelling", "My.Pkg-1.0+cpu-py3-none-any.whl", "1.0+cpu", TRUE },
	{ "build-number", "my_pkg-1.0-2-cp310-cp310-manylinux1_x86_64.whl", "1.0", TRUE },
	{ "other-minor", "my_pkg-1.0-cp39-cp39-manylinux1_x86_64.whl", "1.0", FALSE },
	{ "stable-abi", "my_pkg-1.0-cp37-abi3-manylinux_2_28_x86_64.whl", "1.0", TRUE },
	{ "later-stable-abi", "my_pkg-1.0-cp311-abi3-manylinux_2_28_x86_64.whl", "1.0", FALSE },
	{ "later-glibc", "my_pkg-1.0-cp310-cp310-manylinux_2_31_x86_64.whl", "1.0", FALSE },
	{ "musl", "my_pkg-1.0-cp310-cp310-musllinux_1_1_x86_64.whl", "1.0", FALSE },
	{ "mac", "my_pkg-1.0-cp310-cp310-macosx_10_9_x86_64.whl", "1.0", FALSE },
	{ "arm", "my_pkg-1.0-cp310-cp310-manylinux2014_aarch64.whl", "1.0", FALSE },
	{ "source", "my-pkg-1.0-rc1.tar.gz", "1.0-rc1", TRUE },
	{ "longer-name", "my-pkg-extras-1.0.tar.gz", NULL, FALSE },
	{ "egg", "my_pkg-1.0-py3.10.egg", NULL, FALSE },
	{ "too-few-fields", "my_pkg-1.0.whl", NULL, FALSE },
};

static void test_file(const void *data)
{
	const struct file_case *c = data;
	g_autoptr(Distribution) found = distribution_parse(c->filename, "my-pkg", &platform);

	g_assert_cmpstr(found ? found->version : NULL, ==, c->version);
	g_assert_cmpint(found && minors_contain(found->minors, "3.10.4"), ==, c->fits);
}

/* Each release, with "!" if it is yanked, "-" if it does not fit 3.8, and "@" before its time. */
static const struct page_case {
	const char *label, *page, *releases;
} page_cases[] = {
	{ "version-order", "<a href=a-1.10.zip></a><a href=a-1.9.zip></a><A\nHREF='x/a-1.9.0.tgz'>",
	  "1.9 1.10" },
	{ "escaped", "<a href=\"/a-1%2Bcpu-py3-none-any.whl?x=1#sha256=00\">anything</a>",
	  "1+cpu" },
	{ "requires-python",
	  "<a data-requires-python=\">=3.9\" href=a-1.zip><a href=a-2.zip "
	  "data-requires-python='&gt;=3.8.1'>",
	  "1- 2" },
	{ "yanked", "<a href=a-1.zip data-yanked><a href=a-2.zip data-yanked=''><a href=a-2.tgz>",
	  "1! 2" },
	{ "commented-out", "<!-- <a href=a-1.zip> --><a href=a-2.zip>", "2" },
	{ "cut-short", "<a href=a-1.zip><a href=\"a-2", "1" },
	{ "wheel-rules-out-source", "<a href=a-1.zip><a href=a-1-py2-none-any.whl>", "1-" },
	{ "json",
	  "{\"files\": [{\"filename\": \"a-1.zip\", \"yanked\": \"why\", \"upload-time\": "
	  "\"1970-01-01T00:00:09.5Z\"},"
	  "{\"filename\": \"a-1.tgz\", \"yanked\": true, \"upload-time\": "
	  "\"1970-01-01T00:00:05Z\"},"
	  "{\"filename\": \"a-2.zip\", \"yanked\": false, \"requires-python\": null}, {}]}",
	  "1!@5 2" },
	{ "broken-json", "{\"files\": [", NULL },
};

static void test_page(const void *data)
{
	const struct page_case *c = data;
	g_autoptr(Listing) listing = listing_new("a");
	g_autoptr(GString) text = g_string_new(NULL);
	gboolean understood = listing_add_page(listing, c->page, &platform);

	for (guint i = 0; i < listing->releases->len; i++) {
		const ListedRelease *release = listing->releases->pdata[i];

		g_string_append_printf(text, "%s%s%s%s", i ? " " : "", release->version,
				       release->yanked ? "!" : "",
				       listed_release_fits(release, "3.8") ? "" : "-");
		if (release->uploaded)
			g_string_append_printf(text, "@%d", (int)release->uploaded);
	}
	g_assert_cmpstr(understood ? text->str : NULL, ==, c->releases);
}

static void test_backport_is_cut_off(void)
{
	g_autoptr(Listing) listing = listing_new("a");

	listing_add_page(listing,
			 "<a href=a-1.zip><a href=a-1.1.zip><a href=a-2.zip><a href=a-3.zip>",
			 &platform);
	listing_add_times(listing, "{\"releases\": {"
				   "\"1\": [{\"upload_time\": \"1970-01-01T00:00:01\"}],"
				   "\"2\": [{\"upload_time\": \"1970-01-01T00:00:02\"}],"
				   "\"1.1\": [{\"upload_time\": \"1970-01-01T00:00:03\"}],"
				   "\"3\": [{\"upload_time\": \"1970-01-01T00:00:04\"}]}}");

	g_autofree char *requirement = listing_requirement_until(listing, 2);
	g_assert_cmpstr(requirement, ==, "a<=2,!=1.1");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_TABLE("/listing/file", file_cases, test_file);
	ADD_TABLE("/listing/page", page_cases, test_page);
	g_test_add_func("/listing/backport-is-cut-off", test_backport_is_cut_off);
	return g_test_run();
}
