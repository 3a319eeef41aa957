#include "base/error.h"
#include "base/process/process.h"
#include "shop.h"

#define CATALOGUE                         \
	"app 1 1 lib\n"                   \
	"lib 1 1\n"                       \
	"lib 2 2\n"                       \
	"first 1 1 +file=shared.py\n"     \
	"first 2 2 +file=shared.py\n"     \
	"second 1 1 +file=shared.py\n"    \
	"third 1 1 +file=shared.py\n"     \
	"twin 1 1\n"                      \
	"twin 1+cpu 1\n"                  \
	"other 1 1\n"                     \
	"other 1+cpu 1 +file=shared.py\n" \
	"other 2+cpu 2\n"                 \
	"native 1 1 +source\n"            \
	"native 2 2 +unbuildable\n"       \
	"native 3 3 +source\n"            \
	"native 3 3 +tag=cp27-none-any\n"

static Lease *try_lease(Shop *shop, const char *pins, GError **error)
{
	g_autoptr(Manifest) manifest = pins_parse(pins);

	return pool_lease(shop->pool, manifest, error);
}

static Lease *lease(Shop *shop, const char *pins)
{
	g_autoptr(GError) error = NULL;
	Lease *leased = try_lease(shop, pins, &error);

	g_assert_no_error(error);
	return leased;
}

static char *run(const Shop *shop, const Lease *leased, const char *code)
{
	const ProcessSpec spec = { .argv = (const char *[]){ leased->python, "-I", "-c", code,
							     NULL } };
	g_autoptr(ProcessResult) result = process_run(&shop->context, &spec, NULL);

	g_assert_cmpstr(result->err, ==, "");
	return g_strchomp(g_strdup(result->out));
}

/* Each step leases pins in the same venv, and asks a module which release it came from. */
static const struct history_case {
	const char *label, *module;
	struct {
		const char *pins, *who;
	} steps[8];
} history_cases[] = {
	{ "versions",
	  "lib",
	  { { "app==1 lib==1", "lib-1" }, { "lib==2", "lib-2" }, { "lib==1", "lib-1" } } },
	{ "local-variant", "twin", { { "twin==1+cpu", "twin-1+cpu" }, { "twin==1", "twin-1" } } },
	{ "file-shared-with-a-local-variant",
	  "shared",
	  { { "first==1", "first-1" }, { "first==1 other==1", "first-1" } } },
	{ "source-only", "native", { { "native==1", "native-1" } } },
	{ "shared-file",
	  "shared",
	  { { "first==1 second==1", "second-1" },
	    { "first==2 second==1", "second-1" },
	    { "first==2", "first-2" },
	    { "third==1", "third-1" },
	    { "first==1 second==1 third==1", "third-1" },
	    { "first==1 second==1", "second-1" },
	    { "second==1", "second-1" } } },
};

static void test_history(const void *data)
{
	const struct history_case *c = data;
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	/* Bytecode that Python never checks stands for one whose size and time coincide. */
	g_autofree char *code = g_strdup_printf(
		"import py_compile as c, %s as m\n"
		"c.compile(m.__file__, invalidation_mode=c.PycInvalidationMode.UNCHECKED_HASH)\n"
		"print(m.WHO)",
		c->module);

	for (size_t i = 0; c->steps[i].pins; i++) {
		g_autoptr(Lease) leased = lease(shop, c->steps[i].pins);
		g_autofree char *who = run(shop, leased, code);

		g_assert_cmpstr(who, ==, c->steps[i].who);
		g_assert_true(g_str_has_suffix(leased->prefix, "/0/venv"));
	}
}

static Manifest *pin_by_url(const Shop *shop, const char *name)
{
	Manifest *manifest = manifest_new();
	Package *pin = package_new(KIND_PYPI, name, "1");

	pin->source = g_strdup_printf("%s/json/files/%s-1-py3-none-any.whl", shop->address, name);
	manifest_put(manifest, pin);
	return manifest;
}

static void require_output(Shop *shop, const Manifest *manifest, const char *code,
			   const char *expected)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Lease) leased = pool_lease(shop->pool, manifest, &error);

	g_assert_no_error(error);

	g_autofree char *output = run(shop, leased, code);
	g_assert_cmpstr(output, ==, expected);
}

static void test_url_and_index_take_turns(void)
{
	const char *came_by_url =
		"import lib, os\n"
		"print(os.path.exists(lib.__file__[:-3] + '-1.dist-info/direct_url.json'))";
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autoptr(Manifest) by_url = pin_by_url(shop, "lib");
	g_autoptr(Manifest) from_index = pins_parse("lib==1");

	require_output(shop, from_index, came_by_url, "False");
	require_output(shop, by_url, came_by_url, "True");
	require_output(shop, from_index, came_by_url, "False");
}

/* Asked for 2, uv installs 2+cpu. A URL pin has no version by which to notice that later. */
static void test_failure_after_an_install(void)
{
	const char *who = "import other; print(other.WHO)";
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autoptr(Manifest) by_url = pin_by_url(shop, "other");

	require_output(shop, by_url, who, "other-1");
	g_assert_null(try_lease(shop, "other==2", NULL));
	require_output(shop, by_url, who, "other-1");
}

static gboolean lease_changes(Shop *shop, const char *pins)
{
	g_autoptr(Lease) leased = lease(shop, pins);

	return leased->changed;
}

static void test_reuse(void)
{
	g_autoptr(Shop) shop = shop_open(CATALOGUE);

	g_assert_true(lease_changes(shop, "lib==1"));
	g_assert_false(lease_changes(shop, "lib==1"));
	shop_switch(shop, "json");
	g_assert_false(lease_changes(shop, "lib==1"));
	shop_switch(shop, "html");
	g_assert_true(lease_changes(shop, "lib==1"));
}

static void test_mending_downloads_nothing(void)
{
	g_autoptr(Shop) shop = shop_open(CATALOGUE);

	shop_switch(shop, "rationed");
	for (int round = 0; round < 2; round++) {
		g_assert_true(lease_changes(shop, "first==1 second==1"));
		g_assert_true(lease_changes(shop, "first==2 second==1"));
	}
}

static void test_side_by_side(void)
{
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	Lease *one = lease(shop, "lib==1");
	Lease *other = lease(shop, "lib==2");

	g_assert_cmpstr(one->prefix, !=, other->prefix);
	lease_free(one);
	lease_free(other);
	g_assert_false(lease_changes(shop, "lib==2"));
	g_assert_false(lease_changes(shop, "lib==1"));
}

static void test_large_ones_are_kept(void)
{
	g_autoptr(Shop) shop = shop_open("big 1 1 +large\nbig 2 2 +large\n");

	g_assert_true(lease_changes(shop, "big==1"));
	g_assert_true(lease_changes(shop, "big==2"));
	g_assert_false(lease_changes(shop, "big==1"));
	g_assert_false(lease_changes(shop, "big==2"));
}

static void test_meddling(const void *code)
{
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	Lease *meddled = lease(shop, "lib==1");

	g_free(run(shop, meddled, code));
	lease_free(meddled);

	g_autoptr(Lease) leased = lease(shop, "lib==1");
	g_autofree char *who = run(shop, leased, "import lib; print(lib.WHO)");
	g_assert_cmpstr(who, ==, "lib-1");
}

static const struct failure_case {
	const char *label, *manner, *pins, *says;
	enum lastgood_error code;
} failure_cases[] = {
	{ "failed-build", "json", "native==2", "no compiler", LASTGOOD_ERROR_UNAVAILABLE },
	{ "foreign-wheel", "json", "native==3", "has no wheel", LASTGOOD_ERROR_UNAVAILABLE },
	{ "no-such-release", "json", "lib==9", "no lib 9", LASTGOOD_ERROR_UNAVAILABLE },
	{ "401", "401", "lib==1", "credentials", LASTGOOD_ERROR_INFRASTRUCTURE },
	{ "403", "403", "lib==1", "credentials", LASTGOOD_ERROR_INFRASTRUCTURE },
	{ "503", "503", "lib==1", "503", LASTGOOD_ERROR_INFRASTRUCTURE },
	{ "cut-short", "cut", "lib==1", "lib==1", LASTGOOD_ERROR_INFRASTRUCTURE },
};

static void test_failure(const void *data)
{
	const struct failure_case *c = data;
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autoptr(GError) error = NULL;

	shop_switch(shop, c->manner);
	g_assert_null(try_lease(shop, c->pins, &error));
	g_assert_error(error, LASTGOOD_ERROR, (int)c->code);
	if (!strstr(error->message, c->says))
		g_error("'%s' is not in: %s", c->says, error->message);
}

static void count_installs(G_GNUC_UNUSED ProgressLevel level, const char *message, void *count)
{
	*(guint *)count += g_str_has_prefix(message, "installing");
}

static void test_failure_costs_nothing_more(void)
{
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	guint installs = 0;

	g_assert_true(lease_changes(shop, "lib==1"));
	shop->context.progress = count_installs;
	shop->context.progress_data = &installs;
	g_assert_null(try_lease(shop, "lib==2 native==2", NULL));
	g_assert_null(try_lease(shop, "lib==1 native==2", NULL));
	g_assert_cmpuint(installs, ==, 1);
	g_assert_false(lease_changes(shop, "lib==1"));
}

static void test_describe(void)
{
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autoptr(Manifest) manifest = pins_parse("app==1 lib==1");
	g_autoptr(Manifest) described = resolver_describe(shop->resolver, manifest, NULL);
	const Package *app = manifest_find(described, KIND_PYPI, "app");

	g_assert_cmpuint(app->dependencies->len, ==, 1);
	g_assert_cmpstrv(app->modules, ((const char *[]){ "app", NULL }));
}

int main(int argc, char **argv)
{
	shop_init(&argc, &argv);
	ADD_TABLE("/lease/history", history_cases, test_history);
	ADD_TABLE("/lease/failure", failure_cases, test_failure);
	g_test_add_func("/lease/reuse", test_reuse);
	g_test_add_func("/lease/large-ones-are-kept", test_large_ones_are_kept);
	g_test_add_func("/lease/mending-downloads-nothing", test_mending_downloads_nothing);
	g_test_add_func("/lease/side-by-side", test_side_by_side);
	g_test_add_func("/lease/failure-costs-nothing-more", test_failure_costs_nothing_more);
	g_test_add_func("/lease/url-and-index-take-turns", test_url_and_index_take_turns);
	g_test_add_func("/lease/failure-after-an-install", test_failure_after_an_install);
	g_test_add_data_func("/lease/case-uninstalls",
			     "import lib, os, shutil; os.remove(lib.__file__)\n"
			     "shutil.rmtree(lib.__file__[:-3] + '-1.dist-info')",
			     test_meddling);
	g_test_add_data_func("/lease/half-built",
			     "import lib, os, sys; os.remove(lib.__file__)\n"
			     "os.remove(sys.prefix + '/../contents.json')",
			     test_meddling);
	g_test_add_func("/describe", test_describe);
	return g_test_run();
}
