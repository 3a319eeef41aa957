#include "base/error.h"
#include "model/version.h"
#include "shop.h"

#define CATALOGUE                     \
	"front 1 1 back==1\n"         \
	"front 2 2 back==2\n"         \
	"front 3 3 back==3 +yanked\n" \
	"front 4 4 back==4\n"         \
	"back 1 1\n"                  \
	"back 2 2\n"                  \
	"back 3 3 +yanked\n"          \
	"back 4 4\n"                  \
	"lib 1 1\n"                   \
	"lib 2 5\n"                   \
	"lib 3rc1 6\n"                \
	"lib 3 7\n"                   \
	"lib 4 20\n"                  \
	"app 1 1 lib\n"               \
	"app 2 6 lib>=2\n"            \
	"app 3 8 extra\n"             \
	"app 4 9 withdrawn\n"         \
	"app 5 10 native\n"           \
	"app 6 21 lib\n"              \
	"app 7 6 extra anextra\n"     \
	"anextra 1 1\n"               \
	"anextra 2 7\n"               \
	"extra 1 1\n"                 \
	"extra 2 7\n"                 \
	"extra 3 25\n"                \
	"strict 1 1 lib<2\n"          \
	"plugin 1 1 strict\n"         \
	"picky 1 1 lib<3\n"           \
	"picky 2 2 lib>=3\n"          \
	"native 1 1\n"                \
	"native 2 2 +source\n"        \
	"native 2 2 +tag=cp27-none-any\n"

static const struct move_case {
	const char *label, *from, *towards, *pins;
	const char *moved; /* NULL: it is UNAVAILABLE */
} move_cases[] = {
	{ "alone", "app==1 lib==1", "app==6 lib==4", "lib==2", "app==1 lib==2" },
	{ "pre-release", "app==1 lib==1", "app==6 lib==4", "lib==3rc1", "app==1 lib==3rc1" },
	{ "lockstep", "back==1 front==1", "back==4 front==4", "back==2", "back==2 front==2" },
	{ "lockstep-down", "back==4 front==4", "back==1 front==1", "front==2", "back==2 front==2" },
	{ "yanked-together", "back==1 front==1", "back==4 front==4", "back==3",
	  "back==3 front==3" },
	{ "yanked-stays", "back==3 front==3 lib==1", "back==4 front==4 lib==4", "lib==2",
	  "back==3 front==3 lib==2" },
	{ "inside-by-date", "app==1 lib==1", "app==6 lib==3", "app==2", "app==2 lib==2" },
	{ "outside-by-date", "app==1 lib==1", "app==6 lib==1", "app==2", "app==2 lib==2" },
	{ "no-towards", "app==1 lib==1", NULL, "app==2", "app==2 lib==2" },
	{ "new-by-date", "app==1 lib==1", "app==6 lib==1", "app==3", "app==3 extra==2* lib==1" },
	{ "one-name-ends-another", "app==1 lib==1", "app==6 lib==1", "app==7",
	  "anextra==1* app==7 extra==1* lib==1" },
	{ "new-from-towards", "app==1 lib==1", "app==6 extra==3 lib==1", "app==3",
	  "app==3 extra==3* lib==1" },
	{ "new-has-a-wheel", "app==1 lib==1", "app==6 lib==1", "app==5",
	  "app==5 lib==1 native==1*" },
	{ "drops-what-conflicts", "extra==1 lib==1 plugin==1 strict==1", "lib==4", "lib==2",
	  "extra==1 lib==2" },
	{ "towards-waives", "lib==1 strict==1", "lib==4 strict==1", "lib==2", "lib==2 strict==1" },
	{ "waives-only-that-one", "lib==1 picky==1 strict==1", "lib==4 picky==2 strict==1",
	  "lib==3", "lib==3 picky==2 strict==1" },
	{ "waives-only-that-release", "lib==1 picky==2", "lib==2 picky==1", "lib==2",
	  "lib==2 picky==2" },
	{ "from-lacks-it", "app==1 extra==1", "app==1 extra==3", "extra==2", "app==1 extra==2" },
	{ "conflict", "lib==1 strict==1", "lib==1 strict==1", "lib==2", NULL },
	{ "withdrawn-dependency", "app==1 lib==1", "app==6 lib==1", "app==4", NULL },
	{ "no-wheel", "native==1", NULL, "native==2", NULL },
	{ "no-such-release", "lib==1", NULL, "lib==9", NULL },
};

static void test_move(const void *data)
{
	const struct move_case *c = data;
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autoptr(Manifest) from = pins_parse(c->from);
	g_autoptr(Manifest) towards = c->towards ? pins_parse(c->towards) : NULL;
	g_autoptr(Manifest) pins = pins_parse(c->pins);
	g_autoptr(GError) error = NULL;

	manifest_put(from, package_new(KIND_VARIABLE, "XLA_FLAGS", "--fast"));

	g_autoptr(Manifest) moved = resolver_move(
		shop->resolver, &(Move){ MOVE_NEARBY, from, towards, pins->packages }, &error);
	if (!c->moved) {
		g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE);
		return;
	}
	g_assert_no_error(error);

	g_autofree char *text = pins_format(moved);
	g_assert_cmpstr(text, ==, c->moved);
	g_assert_nonnull(manifest_find(moved, KIND_VARIABLE, "XLA_FLAGS"));
}

static void test_another_python(void)
{
	g_autoptr(Shop) survey = shop_open("");

	g_assert_true(tools_start(survey->tools, NULL));

	Interpreters *interpreters = tools_interpreters(survey->tools);
	const Interpreter *usual = interpreters_default(interpreters, NULL);
	g_auto(GStrv) others = interpreters_alternatives(interpreters, usual->version);
	const Interpreter *other = interpreters_find(interpreters, others[0]);
	if (!other) {
		g_test_skip("only one minor version of Python is installed");
		return;
	}

	g_autofree char *catalogue = g_strdup_printf(
		"pure 1 1\npure 2 2\nnative 1 1 +tag=cp3%u-none-any\nnative 2 2\nnative 3 3\n",
		(guint)version_release_part(usual->version, 1));
	g_autoptr(Shop) shop = shop_open(catalogue);
	g_autofree char *pin = g_strconcat("python==", others[0], NULL);
	g_autoptr(Manifest) pins = pins_parse(pin);
	g_autoptr(Manifest) from = pins_parse("native==1 pure==1");
	g_autoptr(Manifest) moved = resolver_move(
		shop->resolver, &(Move){ MOVE_NEARBY, from, NULL, pins->packages }, NULL);
	g_autofree char *text = pins_format(moved);

	g_assert_cmpstr(text, ==, "native==2 pure==1");
	g_assert_cmpstr(manifest_python(moved), ==, other->version);
}

int main(int argc, char **argv)
{
	shop_init(&argc, &argv);
	ADD_TABLE("/move", move_cases, test_move);
	g_test_add_func("/move/another-python", test_another_python);
	return g_test_run();
}
