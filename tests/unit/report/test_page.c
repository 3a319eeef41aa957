#include "base/json.h"
#include "report/html/bisections.h"
#include "report/html/summary.h"
#include "report/json/bisection.h"
#include "report/json/bisection_read.h"

#define CHANGE(name, rest) "{'kind': 'pypi', 'name': '" name "', " rest "}"
#define BROKE(name) CHANGE(name, "'last_good': '1', 'first_bad': '2'")
#define FROM_GIT "{'source': 'git+file:///a@0123456789abcdef0123456789abcdef01234567'}"
#define FOUND(changes) "'verdict': 'found', 'causes': [{'changes': [" changes "]}]"

/* The JSON is the inside of an object, with single quotes for double ones. */
static const struct page_case {
	const char *label, *result;
	const char *shown;
} page_cases[] = {
	{ "release", FOUND(BROKE("a")), ">a 2 broke c<" },
	{ "removed", FOUND(CHANGE("a", "'last_good': '1'")), ">removing a broke c<" },
	{ "commit", FOUND(CHANGE("a", "'last_good': '1', 'first_bad': '1', 'to_build': " FROM_GIT)),
	  ">a 1@0123456789 broke c<" },
	{ "pair", FOUND(BROKE("a") ", " BROKE("b")), ">a 2 with b 2 broke c<" },
	{ "two-causes", FOUND(BROKE("a") "]}, {'changes': [" BROKE("b")),
	  ">a 2 and b 2 each broke c<" },
	{ "coupled-is-no-culprit",
	  FOUND(CHANGE("b", "'first_bad': '3', 'role': 'coupled'") ", " BROKE("a")),
	  ">a 2 broke c<" },
	{ "untested-releases-share-the-blame",
	  FOUND(CHANGE("a", "'last_good': '1', 'first_bad': '4', 'untested': ['2', '3']")),
	  ">a 2 to 4 broke c<" },
	{ "fixed",
	  "'verdict': 'fixed', 'broken': 'x', 'causes': [{'changes': [" CHANGE(
		  "a", "'last_broken': '1', 'first_fixed': '2'") "]}]",
	  ">a 2 fixed c<" },
	{ "flaky", "'verdict': 'flaky'", ">c is flaky, and no version is to blame<" },
	{ "unverified-pin", FOUND(BROKE("a")) ", 'pins': ['a==1'], 'bad': 'x'",
	  "Pin, not verified in x" },
	{ "narrowed",
	  FOUND(BROKE(
		  "a")) ", 'pins': ['a==1'], 'pins_verified': true, 'narrowed': true, 'bad': 'x'",
	  "Pin, verified in x with only the case&#39;s requirements installed" },
	{ "removal", FOUND(BROKE("a")) ", 'removals': ['plugin']", "pip uninstall -y plugin" },
	{ "no-commit-to-seek", FOUND(CHANGE("a", "'first_bad': '1'")),
	  "no two releases to compare</p>\n</section>" },
	{ "value-stays-as-it-is",
	  FOUND(BROKE("a")) ", 'pins': ['A=pip install b'], 'pip_options': '--pre'",
	  "A=pip install b" },
};

static Bisection *as_stored(const Bisection *bisection)
{
	g_assert_nonnull(bisection);

	g_autoptr(json_t) json = bisection_to_json(bisection);
	g_autofree char *text = json_to_text(json, JSON_COMPACT);

	return bisection_from_text(text, NULL);
}

static void test_bisection(const void *data)
{
	const struct page_case *c = data;
	g_autofree char *text = g_strconcat("{'schema': 1, 'case': 'c', ", c->result, "}", NULL);
	g_autoptr(Bisection) found = bisection_from_text(g_strdelimit(text, "'", '"'), NULL);
	g_autoptr(Bisection) result = as_stored(found);
	g_autoptr(GPtrArray) bisections = g_ptr_array_new();
	g_autoptr(GPtrArray) grids = g_ptr_array_new();
	PageBisection bisection = { .result = result };

	g_assert_nonnull(result);
	g_ptr_array_add(bisections, &bisection);

	Html *html = html_new();

	page_add_summary(html, &(PageNews){ .grids = grids, .bisections = bisections });

	g_autofree char *written = html_finish(html);
	g_test_message("%s", written);
	g_assert_nonnull(strstr(written, c->shown));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(page_cases); i++) {
		g_autofree char *path = g_strconcat("/page/bisection/", page_cases[i].label, NULL);

		g_test_add_data_func(path, &page_cases[i], test_bisection);
	}
	return g_test_run();
}
